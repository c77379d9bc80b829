#include "report/operator.h"

#include "rules/shared/entries.h"
#include "support/lists.h"

namespace opmigrate {

std::string_view OriginOf(const Operator& op) {
  return op.hand_written != nullptr ? "hand-written"
         : op.generated != nullptr  ? "generated"
                                    : "yaml-only";
}

std::vector<std::string> GraphsOf(const Project& project, const Definition& definition) {
  std::vector<std::string> graphs;
  for (const auto& [feed, name] :
       {std::pair{kStatic, "static"}, {kDygraph, "dygraph"}, {kPir, "pir"}}) {
    if (rules::Feeds(project, definition, feed)) graphs.emplace_back(name);
  }
  return graphs;
}

std::vector<const Kernel*> KernelsOf(const Project& project, const Operator& op) {
  std::vector<std::string> names;
  if (op.Schema() != nullptr) {
    for (const Signature& signature : op.Schema()->signatures)
      AddOnce(names, signature.kernel.text);
  }
  for (const Definition* definition : op.definitions) {
    for (const Dispatch& dispatch : definition->op->kernels) AddOnce(names, dispatch.kernel.text);
  }
  std::vector<const Kernel*> kernels;
  for (const std::string& name : names) Append(kernels, project.KernelsNamed(name));
  for (const Kernel* own : project.KernelsNamed(op.legacy_name)) {
    if (!own->IsFunction()) AddOnce(kernels, own);
  }
  return kernels;
}

std::vector<std::string> DtypesOf(const Kernel& kernel) {
  if (kernel.dtypes.empty() && kernel.IsFunction()) return {"all"};
  return Map(kernel.dtypes, [](const Word& type) {
    const Dtype* dtype = DtypeOf(type.text);
    return dtype != nullptr ? dtype->cpp : BareType(type.text);
  });
}

}  // namespace opmigrate
