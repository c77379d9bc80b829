#include "rewriters/dead_code.h"

#include <deque>

#include "rewriters/includes.h"
#include "rewriters/lines.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

bool IsHeader(const SourceFile& file) { return file.path.ends_with(".h"); }

// What can only be removed as a whole: a declaration, or all that one macro call declares.
struct Piece {
  enum class Fate : uint8_t { kLives, kSuspect, kDies };

  const SourceFile* file;
  Location extent;
  std::vector<const Declaration*> declarations;
  std::vector<const Registration*> effects;  // The registrations that act without being named.
  bool rooted = false;                       // It does something even if nothing names it.
  bool inert = true;  // No reason to keep a file: aliases, macros, forward declarations.
  Fate fate = Fate::kLives;
};

class Sweep {
 public:
  Sweep(const Project& project, const DeadCodeFinder& finder)
      : project_(project), finder_(finder) {}

  DeadCode Run(const std::vector<const Registration*>& gone) {
    for (const Registration* registration : gone) {
      for (const SourceFile* file : OperatorFilesSeenBy(project_, registration->extent.path)) {
        if (!Has(files_, file)) Load(*file);
      }
    }
    Suspect(Kill(gone));
    Acquit();
    for (const Piece& piece : pieces_) {
      if (piece.fate != Piece::Fate::kLives)
        dead_.declarations[piece.file->path].push_back(piece.extent);
    }
    while (std::ranges::any_of(files_, [&](const SourceFile* file) {
      return IsDead(*file) && dead_.files.insert(file->path).second;
    })) {
    }
    for (const std::string_view file : dead_.files) dead_.declarations.erase(file);
    return std::move(dead_);
  }

 private:
  void Load(const SourceFile& file) {
    using Kind = Registration::Kind;
    files_.push_back(&file);
    const size_t first = pieces_.size();
    for (const Declaration& declaration : file.facts->cpp.declarations) {
      if (pieces_.size() == first || declaration.extent.begin >= pieces_.back().extent.end)
        pieces_.push_back({&file, WithAttribute(declaration.extent)});
      Piece& piece = pieces_.back();
      piece.extent.end = std::max(piece.extent.end, declaration.extent.end);
      piece.declarations.push_back(&declaration);
      const bool inert = IsInert(declaration);
      piece.inert = piece.inert && inert;
      piece.rooted = piece.rooted || (!inert && declaration.name.empty());
    }
    for (const Registration& registration : file.facts->cpp.registrations) {
      if (Has(std::array{Kind::kInferShape, Kind::kInplace, Kind::kNoNeedBuffer, Kind::kUse,
                         Kind::kKernelUse},
              registration.kind))
        continue;
      for (size_t i = first; i < pieces_.size(); ++i) {
        if (!pieces_[i].extent.Holds(registration.extent)) continue;
        pieces_[i].effects.push_back(&registration);
        pieces_[i].rooted = true;
      }
    }
  }

  std::string_view Code(const Location& extent) const {
    auto [found, is_new] = texts_.try_emplace(extent.path);
    if (is_new) found->second = project_.Text(extent.path);
    return TextAt(found->second, extent);
  }

  // Extents leave out words such as UNUSED.
  Location WithAttribute(Location extent) const {
    const std::string_view before = Code(Span(extent.path, 0, extent.begin));
    const std::string_view word = Trim(before.substr(StartOfLine(before, before.size())));
    if (Has(Macros().attributes, word)) extent.begin = word.data() - before.data();
    return extent;
  }

  bool IsInert(const Declaration& declaration) const {
    using Kind = Declaration::Kind;
    if (declaration.kind == Kind::kAlias || declaration.kind == Kind::kMacro) return true;
    if (declaration.kind != Kind::kRegistration && !declaration.name.empty()) return false;
    const std::string_view code = Code(declaration.extent);
    const std::string_view head = code.substr(0, code.find('('));
    if (head.size() < code.size())
      return head.starts_with("USE_") ||
             (Contains(head, "DECLARE_") && (declaration.name.empty() || Contains(head, "KERNEL")));
    return !Contains(code, "{") && !code.starts_with("template class") &&
           !code.starts_with("template struct") &&
           (ContainsWord(code, "class") || ContainsWord(code, "struct") ||
            code.starts_with("typedef"));
  }

  // Mentions leave out macros, which they have expanded, and names with no capital.
  static bool ShowsOnlyInText(const Declaration& declaration) {
    return declaration.kind == Declaration::Kind::kMacro ||
           std::ranges::none_of(declaration.name, [](char c) { return c >= 'A' && c <= 'Z'; });
  }

  bool Uses(const Declaration& user, const Declaration& used) const {
    return ContainsWord(user.mentions, used.name) ||
           (ShowsOnlyInText(used) && ContainsWord(Code(user.extent), used.name));
  }

  // A class's own methods, and a macro's `#undef`, go with it.
  const Declaration* UserIn(const Piece& user, const Piece& used) const {
    for (const Declaration* name : used.declarations) {
      if (name->name.empty() ||
          (!used.effects.empty() && name->kind == Declaration::Kind::kRegistration))
        continue;
      for (const Declaration* declaration : user.declarations) {
        if (Uses(*declaration, *name)) return declaration;
      }
    }
    return nullptr;
  }

  bool Sees(const SourceFile* user, const SourceFile* file) const {
    return user == file || IsHeader(*file);
  }

  std::vector<Piece*> Kill(const std::vector<const Registration*>& gone) {
    std::vector<Piece*> killed;
    auto goes = [&](const Registration* effect) { return Has(gone, effect); };
    for (Piece& piece : pieces_) {
      const auto going = std::ranges::find_if(piece.effects, goes);
      const auto staying = std::ranges::find_if_not(piece.effects, goes);
      if (going == piece.effects.end()) continue;
      if (staying != piece.effects.end()) {
        dead_.entangled.emplace_back(*going, *staying);
      } else {
        piece.fate = Piece::Fate::kDies;
        killed.push_back(&piece);
      }
    }
    return killed;
  }

  bool HasRoot(const SourceFile& file) const {
    return std::ranges::any_of(pieces_, [&](const Piece& piece) {
      return piece.file == &file && piece.rooted && piece.fate == Piece::Fate::kLives;
    });
  }

  // Whatever the dead code names, and all of a source file that no longer registers anything.
  void Suspect(std::vector<Piece*> queue) {
    auto suspect = [&](Piece& piece) {
      piece.fate = Piece::Fate::kSuspect;
      queue.push_back(&piece);
    };
    for (const SourceFile* file : files_) {
      if (IsHeader(*file) || HasRoot(*file)) continue;
      for (Piece& piece : pieces_) {
        if (piece.file == file && piece.fate == Piece::Fate::kLives) suspect(piece);
      }
    }
    while (!queue.empty()) {
      const Piece& user = *queue.back();
      queue.pop_back();
      for (Piece& piece : pieces_) {
        if (piece.fate == Piece::Fate::kLives && !piece.rooted && Sees(user.file, piece.file) &&
            UserIn(user, piece) != nullptr)
          suspect(piece);
      }
    }
  }

  // A use in a file that is not loaded, but includes the header.
  Word OutsideUser(const Piece& piece) const {
    std::vector<const SourceFile*> viewers = {piece.file};
    for (size_t i = 0; i < viewers.size(); ++i) {
      const SourceFile& viewer = *viewers[i];
      for (const SourceFile* includer : finder_.Includers(viewer.path)) AddOnce(viewers, includer);
      if (Has(files_, &viewer)) continue;
      for (const Declaration* used : piece.declarations) {
        if (used->name.empty()) continue;
        for (const Declaration& user : viewer.facts->cpp.declarations) {
          if (ContainsWord(user.mentions, used->name)) return {user.name, user.extent};
        }
        // Declarations leave out the `#if` arms that repeat an earlier one's brackets.
        if (ContainsWord(project_.Text(viewer.path), used->name)) return {"", {viewer.path}};
      }
    }
    return {};
  }

  void Acquit() {
    std::vector<const Piece*> queue;
    auto acquit = [&](Piece& piece, const Word& user) {
      piece.fate = Piece::Fate::kLives;
      queue.push_back(&piece);
      for (const Declaration* declaration : piece.declarations)
        dead_.users.try_emplace(declaration->name, user);
    };
    for (const Piece& piece : pieces_) {
      if (piece.fate == Piece::Fate::kLives) queue.push_back(&piece);
    }
    for (Piece& piece : pieces_) {
      if (piece.fate != Piece::Fate::kSuspect || !IsHeader(*piece.file)) continue;
      if (const Word user = OutsideUser(piece); user.where.Known()) acquit(piece, user);
    }
    std::vector<Piece*> suspects;
    for (Piece& piece : pieces_) {
      if (piece.fate == Piece::Fate::kSuspect) suspects.push_back(&piece);
    }
    while (!queue.empty()) {
      const Piece& live = *queue.back();
      queue.pop_back();
      for (Piece* piece : suspects) {
        // A header names the source file's definitions of what it declares.
        const bool related = Sees(live.file, piece->file) ||
                             (IsHeader(*live.file) && !piece->inert && SharesName(live, *piece));
        const Declaration* user =
            piece->fate == Piece::Fate::kSuspect && related ? UserIn(live, *piece) : nullptr;
        if (user != nullptr) acquit(*piece, {user->name, user->extent});
      }
    }
  }

  static bool SharesName(const Piece& a, const Piece& b) {
    return std::ranges::any_of(a.declarations, [&](const Declaration* item) {
      return Has(b.declarations, item->name, &Declaration::name);
    });
  }

  bool IsDead(const SourceFile& file) const {
    if (!file.facts->broken.empty() || !file.facts->unread.empty()) return false;
    const std::vector<const SourceFile*>& includers = finder_.Includers(file.path);
    const bool orphaned = std::ranges::all_of(includers, [&](const SourceFile* includer) {
      return dead_.files.contains(includer->path);
    });
    if (IsHeader(file) && orphaned) return !includers.empty() && !HasRoot(file);
    // Another file may lean on a header's aliases and macros.
    return dead_.declarations.contains(file.path) &&
           std::ranges::none_of(pieces_, [&](const Piece& piece) {
             if (piece.file != &file || piece.fate != Piece::Fate::kLives) return false;
             return !piece.inert || (IsHeader(file) &&
                                     (piece.declarations[0]->name.empty()
                                          ? piece.declarations[0]->kind == Declaration::Kind::kAlias
                                          : IsUsedElsewhere(piece)));
           });
  }

  bool IsUsedElsewhere(const Piece& piece) const {
    return OutsideUser(piece).where.Known() || std::ranges::any_of(pieces_, [&](const Piece& user) {
             return user.file != piece.file && user.fate == Piece::Fate::kLives &&
                    !dead_.files.contains(user.file->path) && UserIn(user, piece) != nullptr;
           });
  }

  const Project& project_;
  const DeadCodeFinder& finder_;
  std::vector<const SourceFile*> files_;
  std::deque<Piece> pieces_;
  mutable std::unordered_map<std::string_view, std::string_view> texts_;
  DeadCode dead_;
};

}  // namespace

bool DeadCode::Holds(const Location& where) const {
  return files.contains(where.path) ||
         std::ranges::any_of(Lookup(declarations, where.path),
                             [&](const Location& extent) { return extent.Holds(where); });
}

DeadCodeFinder::DeadCodeFinder(const Project& project) : project_(project) {
  for (const SourceFile& file : project.Files()) {
    for (const Include& include : file.facts->cpp.includes) {
      if (file.role != FileRole::kOperator && !Contains(include.path.text, "/op")) continue;
      const SourceFile* header = project.Cpp().Included(file.path, include);
      if (header != nullptr && header->role == FileRole::kOperator)
        includers_[header->path].push_back(&file);
    }
  }
}

DeadCode DeadCodeFinder::Find(const std::vector<const Registration*>& gone) const {
  return Sweep(project_, *this).Run(gone);
}

const std::vector<const SourceFile*>& DeadCodeFinder::Includers(std::string_view header) const {
  return Lookup(includers_, header);
}

}  // namespace opmigrate
