#include "rewriters/handover.h"
#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

void CheckInferMeta(const Project& project, const Handover& call, bool own, bool certain,
                    Report& report) {
  const std::string name(LastName(call.callee.text));
  const auto& prototypes = project.Cpp().Prototypes(name);
  std::vector<Misfit> fewest;
  for (const Prototype* prototype : prototypes) {
    std::vector<Misfit> misfits = FindMisfits(call, *prototype, "`" + name + "`", own);
    const bool overload_fits = misfits.empty() && (prototype->defined || !own);
    if (overload_fits && !Has(fewest, Misfit::Kind::kOrder, &Misfit::kind)) return;
    if (fewest.empty() || (!misfits.empty() && misfits.size() <= fewest.size()))
      fewest = std::move(misfits);
  }
  for (const Misfit& misfit : fewest) {
    report
        .Add(ErrorIf(certain && misfit.kind == Misfit::Kind::kCount), call.op,
             misfit.where.Or(call.callee.where), "{}", misfit.message)
        .Also(misfit.parameter, "the function's side");
  }
}

std::vector<std::string> InferMetaNames(const Project& project) {
  std::vector<std::string> names;
  for (const SourceFile& file : project.Files()) {
    if (!Contains(file.path, "/infermeta/")) continue;
    for (const Prototype& prototype : file.facts->cpp.prototypes)
      names.push_back(prototype.name.text);
  }
  return names;
}

}  // namespace

void InferMetaMismatch(const Project& project, Report& report) {
  std::unordered_map<std::string_view, std::vector<std::string_view>> users;
  for (const Definition& definition : project.Definitions())
    AddOnce(users[LastName(definition.op->infer_meta.text)], definition.Stem());
  for (const Definition& definition : project.Definitions()) {
    const OpEntry& op = *definition.op;
    if (op.infer_meta.empty()) continue;
    const std::string_view function = LastName(op.infer_meta.text);
    const bool api = Feeds(project, definition, kDygraph);
    if (project.Cpp().Prototypes(function).empty()) {
      if (project.UnreadCppMayDefine(function)) continue;
      report
          .Add(ErrorIf(api || definition.generates), definition.Name(), op.infer_meta.where,
               "the InferMeta function `{}` is not defined", function)
          .Suggest(function, InferMetaNames(project));
    } else if (!IsStaticOnly(project, definition)) {
      // The static graph feeds its InferMeta from the kernel's signature, and ignores `param`.
      const auto& parameters =
          op.infer_meta_parameters || api ? op.infer_meta_parameters : op.kernel_parameters;
      Handover call = YamlHandover(definition, parameters, op.infer_meta);
      // The API is compiled against the function, so C++ has converted the types or refused them.
      call.converts = true;
      for (Passed& attribute : call.attributes) {
        if (attribute.type.starts_with("Scalar") || attribute.type == "IntArray" ||
            !attribute.type.ends_with("[]"))
          attribute.type = "";
      }
      // Parameter names mean something only in a function that was written for this operator.
      const bool own = Folded(function) == Folded(definition.Stem()) + "infermeta" ||
                       (users[function].size() == 1 &&
                        Folded(function).starts_with(Folded(Split(definition.Stem(), '_')[0])));
      CheckInferMeta(project, call, own, api, report);
    }
  }
}

}  // namespace opmigrate::rules
