#include "verify/subject.h"

#include "model/knowledge.h"
#include "model/syntax.h"
#include "support/lists.h"
#include "support/strings.h"
#include "verify/usage.h"

namespace opmigrate::verify {
namespace {

constexpr size_t kLongestChain = 4;

KernelInfo FindKernel(const Project& project, const std::string& name) {
  KernelInfo info{.registered = !project.KernelsNamed(name).empty()};
  for (const Kernel* kernel : project.KernelsNamed(name)) {
    const std::string path(kernel->registration->extent.path);
    const bool source = path.ends_with(".cc") || path.ends_with(".cu");
    if (!kernel->IsFunction() || !source || kernel->layout == "STRIDED") continue;
    std::vector<std::string> dtypes;
    for (const Word& type : kernel->dtypes) {
      const Dtype* dtype = DtypeOf(type.text);
      dtypes.push_back(dtype != nullptr ? DtypeFromEnumerator(dtype->name) : type.text);
    }
    for (const char* backend : {"CPU", "GPU", "KPS"}) {
      const bool all = kernel->backend == "ALL_BACKEND" && backend != std::string("KPS");
      if (kernel->backend != backend && !all) continue;
      info.sources.push_back({backend, path, dtypes});
      if (kernel->prototype != nullptr && kernel->prototype->readable) {
        info.prototype = *kernel->prototype;
      }
    }
  }
  return info;
}

bool AddInferMeta(const Project& project, std::string_view spelled, Subject& subject) {
  const std::string name(LastName(spelled));
  InferMetaSource source{.qualified_name = "phi::" + name};
  for (const Prototype* prototype : project.Cpp().Prototypes(name)) {
    if (prototype->scope != "phi") continue;
    const std::string_view path = prototype->name.where.path;
    if (path.ends_with(".h")) source.header = path;
    if (path.ends_with(".cc") && prototype->defined) source.path = path;
  }
  if (source.header.empty() || source.path.empty()) return false;
  subject.infer_metas[name] = source;
  return true;
}

// Nothing if the entry gives its InferMeta an argument that the kernel does not get.
std::optional<BorrowedInferMeta> Borrow(const OpEntry& entry) {
  std::vector<std::string> passed =
      Map(entry.interface.inputs, [](const Argument& a) { return a.name.text; });
  Append(passed, Map(entry.interface.attributes, [](const Argument& a) { return a.name.text; }));
  if (entry.kernel_parameters) passed = Texts(*entry.kernel_parameters);
  const auto is_tensor = [&](const std::string& name) {
    return FindArgument(entry.interface.inputs, name) != nullptr;
  };
  BorrowedInferMeta borrowed{.function = entry.infer_meta.text};
  for (const std::string& name :
       entry.infer_meta_parameters ? Texts(*entry.infer_meta_parameters) : passed) {
    const auto alike = Filter(
        passed, [&](const std::string& other) { return is_tensor(other) == is_tensor(name); });
    const auto found = std::ranges::find(alike, name);
    if (found == alike.end()) return std::nullopt;
    (is_tensor(name) ? borrowed.inputs : borrowed.attributes).push_back(found - alike.begin());
  }
  return borrowed;
}

void AddBorrowed(const Project& project, const OpSchema& schema, Subject& subject) {
  const Operator* op = project.OperatorNamed(schema.name);
  if (op == nullptr) return;
  for (const Definition* definition : op->definitions) {
    const OpEntry& entry = *definition->op;
    const std::optional<BorrowedInferMeta> borrowed = Borrow(entry);
    if (!borrowed || entry.infer_meta.empty()) continue;
    for (const Dispatch& dispatch : entry.kernels) {
      const std::string& kernel = dispatch.kernel.text;
      if (subject.kernels.contains(kernel) && !subject.borrowed.contains(kernel) &&
          AddInferMeta(project, borrowed->function, subject)) {
        subject.borrowed[kernel] = *borrowed;
      }
    }
  }
}

}  // namespace

Chain ChainOf(const Project& project, const std::string& name) {
  Chain chain;
  for (const Operator* op = project.OperatorNamed(name);
       op != nullptr && op->Schema() != nullptr;) {
    const OpSchema& schema = chain.emplace_back(*op->Schema());
    // A gradient that invokes a forward operator ends the chain: the rest is that operator's.
    const bool invoked = chain.size() > 1 && !op->is_gradient;
    if (!schema.gradient || invoked || chain.size() == kLongestChain) break;
    op = project.OperatorNamed(schema.gradient->op.text);
  }
  return chain;
}

Subject MakeSubject(const Project& project, Chain old_chain, Chain new_chain) {
  Subject subject{.old_chain = std::move(old_chain), .new_chain = std::move(new_chain)};
  subject.name = subject.new_chain.at(0).name;
  for (const Chain* chain : {&subject.old_chain, &subject.new_chain}) {
    for (const OpSchema& schema : *chain) {
      for (const Signature& signature : schema.signatures) {
        if (signature.for_infer_meta) continue;
        subject.kernels.try_emplace(signature.kernel.text,
                                    FindKernel(project, signature.kernel.text));
      }
      if (!schema.infer_meta.empty()) AddInferMeta(project, schema.infer_meta.text, subject);
    }
  }
  for (const OpSchema& schema : subject.new_chain) {
    if (schema.infer_meta.empty()) AddBorrowed(project, schema, subject);
  }
  return subject;
}

}  // namespace opmigrate::verify
