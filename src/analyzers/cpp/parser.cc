#include "analyzers/cpp/parser.h"

#include <fmt/format.h>

#include <array>
#include <span>

#include "analyzers/cpp/libclang.h"
#include "analyzers/limits.h"
#include "support/error.h"
#include "support/lists.h"
#include "support/parallel.h"

namespace opmigrate {
namespace {

using Kind = Syntax::Kind;

uint32_t OffsetOf(CXSourceLocation location) {
  unsigned offset = 0;
  Clang().getFileLocation(location, nullptr, nullptr, nullptr, &offset);
  return offset;
}

std::vector<CXCursor> Children(CXCursor parent) {
  std::vector<CXCursor> children;
  Clang().visitChildren(
      parent,
      [](CXCursor child, CXCursor, CXClientData list) {
        if (child.kind != CXCursor_TypeRef)
          static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

// Turns the cursors of one slice into Syntax.
class Converter {
 public:
  Converter(const Slice& slice, uint32_t start) : slice_(slice), start_(start) {}

  const Slice::Piece& PieceAt(uint32_t offset, size_t ahead = 0) const {
    static const Slice::Piece kNone;
    const auto& pieces = slice_.pieces;
    const size_t after =
        std::ranges::upper_bound(pieces, offset - start_, {}, &Slice::Piece::offset) -
        pieces.begin();
    return offset >= start_ && after > 0 && after + ahead <= pieces.size()
               ? pieces[after - 1 + ahead]
               : kNone;
  }

  void Fail(std::string reason, Location where) const {
    if (slice_.body->failure.empty())
      slice_.body->failure = {std::move(reason), where.Or(slice_.where)};
  }

  Syntax Convert(CXCursor cursor, size_t depth = 0) {
    if (cursor.kind == CXCursor_DeclRefExpr) {
      const Slice::Piece& piece = Own(cursor);
      return {piece.kind, piece.text, piece.where};
    }
    const Slice::Piece& first = First(cursor);
    if (depth > kMostNesting) {
      Fail("it nests too deep", first.where);
      return {};
    }
    const std::vector<CXCursor> cursors = Children(cursor);
    Syntax node{Kind::kOpaque, "", first.where};
    if (cursor.kind == CXCursor_CXXForRangeStmt && cursors.size() == 3) {
      return {Kind::kForEach,
              Own(cursors[0]).text,
              first.where,
              {Convert(cursors[1], depth + 1), Convert(cursors[2], depth + 1)}};
    }
    node.children.reserve(cursors.size());
    for (const CXCursor child : cursors) {
      if (child.kind == CXCursor_NullStmt && cursor.kind == CXCursor_CompoundStmt) continue;
      node.children.push_back(Convert(child, depth + 1));
      if (cursor.kind == CXCursor_CompoundStmt) Guard(node.children.back(), First(child), first);
    }
    const size_t count = node.children.size();
    switch (cursor.kind) {
      case CXCursor_ParenExpr:
      case CXCursor_UnexposedExpr:
        return count == 1 ? std::move(node.children[0]) : node;
      case CXCursor_CompoundStmt:
      case CXCursor_DeclStmt:
      case CXCursor_NullStmt:
        return As(Kind::kBlock, node);
      case CXCursor_IfStmt:
        return As(count == 2 || count == 3 ? Kind::kIf : Kind::kRepeat, node);
      case CXCursor_ReturnStmt:
        return As(Kind::kReturn, node);
      case CXCursor_BreakStmt:
      case CXCursor_ContinueStmt:
        return As(Kind::kJump, node);
      case CXCursor_VarDecl:
        node.text = Own(cursor).text;
        return As(Kind::kDeclare, node);
      case CXCursor_MemberRefExpr:
        node.text = Last(cursor).text;
        node.where = Last(cursor).where;
        return As(count == 1 ? Kind::kMember : Kind::kOpaque, node);
      case CXCursor_CallExpr:
        if (count == 0) return node;
        node.where = node.children[0].where;
        DropProse(node);
        return As(Kind::kCall, node);
      case CXCursor_InitListExpr:
        return As(Kind::kList, node);
      case CXCursor_UnaryOperator:
        node.text = &First(cursors[0]) == &first ? Last(cursor).text : first.text;
        return As(Kind::kUnary, node);
      case CXCursor_BinaryOperator:
      case CXCursor_CompoundAssignOperator:
        node.text = Last(cursors[0], 1).text;
        return As(Kind::kBinary, node);
      case CXCursor_ArraySubscriptExpr:
        node.text = "[]";
        return As(Kind::kBinary, node);
      case CXCursor_ConditionalOperator:
        return As(Kind::kChoice, node);
      default:
        return As(cursor.kind >= CXCursor_FirstStmt ? Kind::kRepeat : Kind::kOpaque, node);
    }
  }

 private:
  static Syntax As(Kind kind, Syntax& node) {
    node.kind = kind;
    return std::move(node);
  }

  static void Guard(Syntax& statement, const Slice::Piece& piece, const Slice::Piece& block) {
    if (piece.condition.empty() || piece.condition == block.condition) return;
    Syntax guarded{Kind::kGuarded, piece.condition, piece.where};
    guarded.children.push_back(std::move(statement));
    statement = std::move(guarded);
  }

  // A Maker's comments are most of its bytes, and say nothing that is compared.
  static void DropProse(Syntax& call) {
    const std::string_view name = LastName(call.children[0].text);
    const size_t prose = IsOneOf(name, {"AddInput", "AddOutput", "AddAttr"}) ? 2
                         : name == "AddComment"                              ? 1
                                                                             : 0;
    if (prose > 0 && prose < call.children.size()) call.children.resize(prose);
  }

  const Slice::Piece& Own(CXCursor cursor) const {
    return PieceAt(OffsetOf(Clang().getCursorLocation(cursor)));
  }
  const Slice::Piece& First(CXCursor cursor) const {
    return PieceAt(OffsetOf(Clang().getRangeStart(Clang().getCursorExtent(cursor))));
  }
  const Slice::Piece& Last(CXCursor cursor, size_t ahead = 0) const {
    return PieceAt(OffsetOf(Clang().getRangeEnd(Clang().getCursorExtent(cursor))) - 1, ahead);
  }

  const Slice& slice_;
  uint32_t start_;
};

void ParseBatch(std::span<const Slice> slices) {
  std::string code;
  std::vector<uint32_t> heads;
  std::vector<Converter> converters;
  for (const Slice& slice : slices) {
    heads.push_back(code.size());
    code += fmt::format("template <class T> T f{}(T v) {{", heads.size());
    converters.emplace_back(slice, code.size());
    code += slice.code + "}\n";
  }
  auto index_at = [&](uint32_t offset) {
    return std::ranges::upper_bound(heads, offset) - heads.begin() - 1;
  };

  const LibClang& clang = Clang();
  static constexpr std::array kFlags = {"-xc++",     "-std=c++17",      "-w",
                                        "-nostdinc", "-ferror-limit=0", "-fno-spell-checking",
                                        "-undef",    "-fno-builtin"};
  CXUnsavedFile file{"slices.cc", code.data(), code.size()};
  const std::unique_ptr<void, decltype(clang.disposeIndex)> index(clang.createIndex(0, 0),
                                                                  clang.disposeIndex);
  CXTranslationUnit parsed = nullptr;
  if (clang.parseTranslationUnit2(index.get(), file.Filename, kFlags.data(), kFlags.size(), &file,
                                  1, CXTranslationUnit_KeepGoing, &parsed) != CXError_Success) {
    throw Error(fmt::format("libclang failed on code near {}", slices[0].where.path));
  }
  const std::unique_ptr<CXTranslationUnitImpl, decltype(clang.disposeTranslationUnit)> unit(
      parsed, clang.disposeTranslationUnit);

  bool clean = true;
  for (unsigned i = 0; i < clang.getNumDiagnostics(parsed); ++i) {
    clean = false;
    if (slices.size() > 1) break;
    CXDiagnostic diagnostic = clang.getDiagnostic(parsed, i);
    const CXString text = clang.getDiagnosticSpelling(diagnostic);
    converters[0].Fail(
        clang.getCString(text),
        converters[0].PieceAt(OffsetOf(clang.getDiagnosticLocation(diagnostic))).where);
    clang.disposeString(text);
    clang.disposeDiagnostic(diagnostic);
  }
  if (!clean) {
    // Recovery from an error can spill into the next slice, so each half is parsed anew.
    if (slices.size() == 1) return;
    ParseBatch(slices.first(slices.size() / 2));
    return ParseBatch(slices.subspan(slices.size() / 2));
  }
  for (const CXCursor function : Children(clang.getTranslationUnitCursor(parsed))) {
    const size_t i = index_at(OffsetOf(clang.getCursorLocation(function)));
    Syntax root = converters[i].Convert(Children(function).back());
    if (slices[i].body->failure.empty()) slices[i].body->root = std::move(root);
  }
}

}  // namespace

void ParseSlices(const std::vector<Slice>& slices) {
  // A translation unit costs a few milliseconds whatever it holds.
  constexpr size_t kBatch = 150;
  ParallelFor((slices.size() + kBatch - 1) / kBatch, [&](size_t batch) {
    const auto rest = std::span(slices).subspan(batch * kBatch);
    ParseBatch(rest.first(std::min(kBatch, rest.size())));
  });
}

}  // namespace opmigrate
