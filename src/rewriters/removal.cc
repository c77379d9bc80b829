#include "rewriters/removal.h"

#include <fmt/format.h>

#include "rewriters/cmake_edits.h"
#include "rewriters/includes.h"
#include "rewriters/lines.h"
#include "rewriters/yaml_edits.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

// The operators outside the draft that are made of the class.
Strings OtherUsers(const Draft& draft, const Class& type) {
  Strings names;
  for (const HandWritten& op : draft.project.HandWrittenOperators()) {
    const HandWritten* root = &op;
    while (root->forward != nullptr) root = root->forward;
    if (Has(op.classes, &type) && root != draft.links[0].op) AddOnce(names, root->schema.name);
  }
  return names;
}

// Two definitions under one name would be linked into one program.
void InspectClashes(Draft& draft, const Link& link, const DeadCode& dead) {
  const CppIndex& cpp = draft.project.Cpp();
  const std::string stem = PascalCase(StemOf(link.LegacyName()));
  const std::string_view home = draft.links[0].op->registration->extent.path;
  for (const std::string& name : {stem + "Op", stem + "OpMaker"}) {
    const Class* type = cpp.FindClass(name, home);
    if (type == nullptr || dead.Holds(type->extent) || (link.op == nullptr && name.ends_with("Op")))
      continue;
    const Strings others = OtherUsers(draft, *type);
    Word user = Lookup(dead.users, name);
    for (const std::string& op : others) {
      for (const Class* other : draft.project.OperatorNamed(op)->hand_written->classes) {
        if (Has(other->bases, name, [](const Word& base) { return LastName(base.text); }))
          user = other->name;
      }
    }
    const std::string by = !user.empty()    ? fmt::format("`{}`", user.text)
                           : others.empty() ? "other code"
                                            : Listed(others);
    draft.Block("shared class",
                fmt::format("`{}` must stay for {}, but the generator writes a class of that name",
                            name, by),
                user.where.Or(type->name.where),
                others.empty() ? "rename the class"
                               : fmt::format("rename the class, or migrate {} in the same command",
                                             Listed(others)));
  }
  const Function* mapping = link.op == nullptr || link.manual_signature
                                ? nullptr
                                : cpp.FindFunction(stem + "OpArgumentMapping", home);
  if (mapping != nullptr && !dead.Holds(mapping->extent)) {
    draft.Block(
        "shared sig function",
        fmt::format(
            "`{}` must stay for another operator, but the generator writes a function of that name",
            mapping->name.text),
        Lookup(dead.users, mapping->name.text).where.Or(mapping->name.where),
        "rename the function, or migrate that operator in the same command");
  }
}

// CMake builds `foo_op.cu`, `foo_op_xpu.cc` and the like only as parts of `foo_op.cc`'s library.
void InspectCompanions(Draft& draft, std::string_view removed) {
  const size_t slash = removed.rfind('/') + 1;
  const std::string folder(removed.substr(0, slash));
  const std::string stem(WithoutSuffix(removed.substr(slash), "_op.cc"));
  for (const std::string_view pattern :
       {"{}_op.cu", "{}_op.cu.cc", "{}_op.kps", "{}_op.part.cu", "{}_cudnn_op.cu",
        "{}_cudnn_op.cu.cc", "{}_op_xpu.cc", "{}_op_npu.cc", "{}_op_mlu.cc",
        "mkldnn/{}_mkldnn_op.cc", "onednn/{}_onednn_op.cc"}) {
    const std::string path = folder + fmt::format(fmt::runtime(pattern), stem);
    for (const Registration& registration : draft.project.Facts(path).cpp.registrations) {
      if (registration.kind > Registration::Kind::kFluidKernel) continue;
      draft.Lose("fluid kernel", draft.links[0].LegacyName(),
                 fmt::format("{} registers a kernel, but CMake builds it only along with {}",
                             path.substr(slash), removed.substr(slash)),
                 registration.Name().where);
      break;
    }
  }
}

// A file may have got other headers through a removed one.
void AddIncludesOf(const Project& project, const SourceFile& header, const DeadCode& dead,
                   std::vector<const SourceFile*>& seen, std::vector<Include>& includes) {
  if (Has(seen, &header)) return;
  seen.push_back(&header);
  for (const Include& include : header.facts->cpp.includes) {
    const SourceFile* file = project.Cpp().Included(header.path, include);
    if (file != nullptr && dead.files.contains(file->path)) {
      AddIncludesOf(project, *file, dead, seen, includes);
    } else if (include.path.text.starts_with("paddle/")) {
      includes.push_back(include);
    }
  }
}

std::vector<Edit> WithoutIncludes(const Project& project, const SourceFile& file,
                                  const DeadCode& dead) {
  std::vector<const Include*> removed;
  std::vector<Include> added;
  std::vector<const SourceFile*> seen;
  for (const Include& include : file.facts->cpp.includes) {
    const SourceFile* header = project.Cpp().Included(file.path, include);
    if (header == nullptr || !dead.files.contains(header->path)) continue;
    removed.push_back(&include);
    AddIncludesOf(project, *header, dead, seen, added);
  }
  return ChangeIncludes(project, file.path, added, removed);
}

}  // namespace

std::vector<const Registration*> ReplacedRegistrations(const Draft& draft) {
  using Kind = Registration::Kind;
  const CppIndex& cpp = draft.project.Cpp();
  std::vector<const Registration*> replaced;
  if (draft.orphan != nullptr) replaced.push_back(draft.orphan->registration);
  for (const Link& link : draft.links) {
    if (link.op == nullptr) continue;
    const std::string& name = link.LegacyName();
    Append(replaced, cpp.Named(Kind::kOperator, name));
    if (&link == draft.links.data() && MovesVersions(draft))
      Append(replaced, cpp.Named(Kind::kVersion, name));
    if (link.manual_signature) continue;
    Append(replaced, cpp.Named(Kind::kMapping, name));
    // The generator records a rename only where the entry has another name.
    for (const Registration* rename : cpp.Named(Kind::kBaseKernelName, name)) {
      if (StemOf(link.entry.name) != name || rename->arguments[1].text == name)
        replaced.push_back(rename);
    }
  }
  return replaced;
}

void InspectRemoval(Draft& draft, const DeadCode& dead) {
  const std::vector<const Registration*> replaced = ReplacedRegistrations(draft);
  for (const auto& [going, staying] : dead.entangled) {
    if (!Has(replaced, going)) continue;
    draft.Block("shared macro",
                fmt::format("the macro call that registers `{}` also makes a `{}` for `{}`",
                            going->Name().text, staying->macro.text, staying->Name().text),
                going->extent, "spell the registrations out, one call each");
  }
  Strings inspected;
  for (const Link& link : draft.links) {
    InspectClashes(draft, link, dead);
    if (link.op == nullptr) continue;
    const Registration& registration = *link.op->registration;
    if (!registration.condition.empty())
      draft.Lose("#if", link.LegacyName(),
                 fmt::format("it is registered only if `{}`, and will be registered always",
                             registration.condition),
                 registration.extent);
    const std::string_view path = registration.extent.path;
    if (dead.files.contains(path) && path.ends_with("_op.cc") && !Has(inspected, path))
      InspectCompanions(draft, inspected.emplace_back(path));
  }
}

void RemoveDeadCode(const Project& project, const DeadCodeFinder& finder, const DeadCode& dead,
                    std::string_view library, Migration& migration) {
  std::vector<Edit>& edits = migration.edits;
  std::erase_if(edits, [&](const Edit& edit) { return dead.files.contains(edit.where.path); });
  std::vector<const SourceFile*> includers;
  for (const std::string_view file : dead.files) {
    edits.push_back({{file}, "", true});
    migration.cleanup.push_back({"deleted", file});
    for (const SourceFile* includer : finder.Includers(file)) {
      if (!dead.files.contains(includer->path)) AddOnce(includers, includer);
    }
  }
  for (const auto& [file, extents] : dead.declarations) {
    Append(edits, Erase(project.Text(file), extents, Language::kCpp));
    migration.cleanup.push_back({Counted(extents.size(), "declaration") + " removed", file});
  }
  for (const SourceFile* includer : includers) {
    Append(edits, WithoutIncludes(project, *includer, dead));
    migration.cleanup.push_back({"no longer includes what was deleted", includer->path});
  }
  for (const SourceFile& file : project.Files()) {
    if (file.role != FileRole::kCMake) continue;
    const std::vector<Edit> changes = WithoutSources(project, file.path, dead.files, library);
    if (!changes.empty())
      migration.cleanup.push_back({"no longer names what was deleted", file.path});
    Append(edits, changes);
  }
}

}  // namespace opmigrate
