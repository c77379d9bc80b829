#include "rewriters/chain.h"

#include <fmt/format.h>

#include <array>

#include "support/strings.h"

namespace opmigrate {
namespace {

constexpr std::array kOrderSuffixes = {"", "_grad", "_double_grad", "_triple_grad"};

bool CallsKernelOf(const OpSchema& schema, const Definition& definition) {
  return std::ranges::any_of(schema.signatures, [&](const Signature& branch) {
    return Has(Map(definition.op->kernels, &Dispatch::kernel), branch.kernel.text, &Word::text);
  });
}

bool IsModel(const Definition* definition) {
  return !definition->is_backward && definition->family->space.empty() &&
         !definition->family->overrides;
}

// The entry that already describes the operator best.
const Definition* BaseOf(const Project& project, const Operator& op) {
  if (op.generated != nullptr) return op.generated;
  const OpSchema& schema = op.hand_written->schema;
  std::vector<const Definition*> found = Filter(op.definitions, [&](const Definition* own) {
    // A base kernel name ties an entry to an operator even where another one bears its name.
    const Operator* namesake = project.OperatorNamed(own->Stem());
    const bool is_namesakes = namesake != nullptr && namesake != &op &&
                              namesake->Schema() != nullptr &&
                              CallsKernelOf(*namesake->Schema(), *own);
    return IsModel(own) && (!is_namesakes || (own->compat != nullptr &&
                                              StemOf(own->compat->legacy.text) == op.legacy_name));
  });
  if (found.empty()) {
    found = Filter(project.DefinitionsNamed(op.legacy_name), [&](const Definition* other) {
      return IsModel(other) && !other->generates && CallsKernelOf(schema, *other) &&
             (other->compat == nullptr || StemOf(other->compat->legacy.text) == op.legacy_name);
    });
  }
  // Until op_compat records a rename, only the kernel ties an entry to its operator.
  for (size_t i = 0; found.empty() && i < schema.signatures.size(); ++i) {
    found = Filter(project.DefinitionsNamed(schema.signatures[i].kernel.text),
                   [&](const Definition* other) {
                     return IsModel(other) && CallsKernelOf(schema, *other) &&
                            other->legacy_name == other->Stem() &&
                            project.OperatorNamed(other->legacy_name)->Schema() == nullptr;
                   });
  }
  std::ranges::stable_sort(found, {}, [&](const Definition* other) {
    return std::tuple(other->compat == nullptr, !CallsKernelOf(schema, *other),
                      (other->family->feeds & kDygraph) == 0);
  });
  return found.empty() ? nullptr : found[0];
}

class ChainCollector {
 public:
  explicit ChainCollector(Draft& draft) : draft_(draft), project_(draft.project) {}

  void Run() {
    const Operator& op = *draft_.plan.op;
    Add(op.hand_written, BaseOf(project_, op));
    while (AddGradient()) {
    }
    for (const Link& link : draft_.links) {
      if (link.op != nullptr) Inspect(link);
    }
    FindOrphan();
  }

 private:
  void Add(const HandWritten* op, const Definition* base) {
    Link link{op, base, op == nullptr};
    if (op != nullptr)
      link.call = ChooseCall(project_, op->schema, base != nullptr ? base->op : nullptr);
    link.entry.name = base != nullptr        ? base->Name()
                      : draft_.links.empty() ? ForwardName(op->schema.name)
                                             : BackwardName(op);
    if (draft_.links.empty()) draft_.compat = CompatOf(link);
    if (link.invokes) link.maker_name = MakerName(link);
    draft_.links.push_back(std::move(link));
  }

  // Extras may stand under the legacy name, in an entry that is about no YAML operator.
  const CompatEntry* CompatOf(const Link& link) const {
    const CompatEntry* own = project_.CompatFor(link.entry.name);
    if (own != nullptr || !project_.DefinitionsNamed(link.LegacyName()).empty()) return own;
    const CompatEntry* other = project_.CompatFor(link.LegacyName());
    return other != nullptr && other->legacy.text == link.LegacyName() ? other : nullptr;
  }

  // The entry's name may be that of another operator's class.
  std::string MakerName(const Link& link) const {
    const size_t order = draft_.links.size();
    if (draft_.compat != nullptr && order <= draft_.compat->backward.size() &&
        draft_.compat->backward[order - 1].name.text == link.entry.name)
      return draft_.compat->backward[order - 1].legacy.text;
    const Class* taken = project_.Cpp().FindClass(PascalCase(link.entry.name) + "OpMaker", "");
    if (taken == nullptr || Has(draft_.links.back().op->classes, taken)) return link.entry.name;
    return draft_.links[0].LegacyName() + kOrderSuffixes.at(order);
  }

  std::string ForwardName(const std::string& legacy) const {
    for (const CompatEntry& entry : project_.CompatEntries()) {
      if (StemOf(entry.legacy.text) == legacy) return entry.entry.name.text;
    }
    for (const Registration* rename :
         project_.Cpp().Named(Registration::Kind::kBaseKernelName, legacy)) {
      const std::string& kernel = rename->arguments[1].text;
      if (project_.DefinitionsNamed(kernel).empty() && project_.CompatFor(kernel) == nullptr &&
          project_.OperatorNamed(kernel) == nullptr)
        return kernel;
    }
    return legacy;
  }

  std::string BackwardName(const HandWritten* op) const {
    if (op != nullptr && draft_.compat != nullptr) {
      for (const Alias& alias : draft_.compat->backward) {
        if (alias.legacy.text == op->schema.name) return alias.name.text;
      }
    }
    return std::string(StemOf(draft_.links[0].entry.name)) + kOrderSuffixes.at(draft_.links.size());
  }

  bool AddGradient() {
    const Link& parent = draft_.links.back();
    if (parent.op == nullptr || !parent.op->schema.gradient) return false;
    const Word& made = parent.op->schema.gradient->op;
    const Operator* gradient = project_.OperatorNamed(made.text);
    const bool invokes = gradient != nullptr && !gradient->is_gradient;
    const HandWritten* op = gradient != nullptr && !invokes ? gradient->hand_written : nullptr;
    if (draft_.links.size() == kOrderSuffixes.size()) {
      draft_.Block("gradient",
                   fmt::format("`{}` is a gradient of the fourth order, and op_compat names three",
                               made.text),
                   made.where, "remove that gradient");
    } else if (gradient == nullptr || gradient->Schema() == nullptr) {
      draft_.Block("gradient",
                   fmt::format("the grad maker makes `{}`, which nothing registers", made.text),
                   made.where, "register it, or give the operator an `EmptyGradOpMaker`");
    } else if (const std::string other = invokes ? "" : OtherMakerOf(*gradient, *parent.op);
               !other.empty()) {
      draft_.Block(
          "shared gradient",
          other == made.text
              ? fmt::format("`{}` is its own gradient, but `invoke` takes only forward operators",
                            other)
              : fmt::format("`{}` is the gradient of `{}` too", made.text, other),
          made.where, "give each grad maker a gradient operator of its own");
    } else {
      const bool modelled = parent.base != nullptr && !parent.base->backwards.empty();
      Add(op, modelled ? parent.base->backwards[0] : nullptr);
      return true;
    }
    return false;
  }

  std::string OtherMakerOf(const Operator& gradient, const HandWritten& parent) const {
    if (gradient.hand_written == nullptr) return gradient.generated->Root().legacy_name;
    for (const HandWritten& other : project_.HandWrittenOperators()) {
      if (other.schema.name != parent.schema.name && other.schema.gradient &&
          other.schema.gradient->op.text == gradient.legacy_name)
        return other.schema.name;
    }
    return "";
  }

  // One with no kernel of any kind cannot run, and would only keep the operator's classes alive.
  void FindOrphan() {
    const HandWritten& root = *draft_.links[0].op;
    const Operator* gradient = project_.OperatorNamed(root.schema.name + "_grad");
    const HandWritten* op = gradient != nullptr ? gradient->hand_written : nullptr;
    if (op == nullptr || op->forward != nullptr || !op->schema.signatures.empty() ||
        !project_.KernelsNamed(op->schema.name).empty() || op->schema.runs_itself ||
        op->registration->extent.path != root.registration->extent.path)
      return;
    draft_.orphan = op;
    draft_.Lose(
        "gradient", root.schema.name,
        fmt::format("the operator `{}`, which no grad maker makes and no kernel runs, is dropped",
                    op->schema.name),
        op->schema.where);
  }

  void Inspect(const Link& link) {
    const OpSchema& schema = link.op->schema;
    if (schema.runs_itself) {
      return draft_.Block(
          "OperatorBase",
          fmt::format("`{}` is an `OperatorBase`, which runs itself and has no kernel",
                      schema.name),
          schema.where, "move its `RunImpl` into a phi kernel and an InferMeta");
    }
    for (const Unknown& unknown : schema.unknown) {
      // One fault often leaves several parts unknown.
      if (Has(draft_.plan.blockers, unknown.reason.where, &Blocker::where)) continue;
      draft_.Block("unread",
                   fmt::format("the {} of `{}` could not be read: {}", NameOf(unknown.part),
                               schema.name, unknown.reason.text),
                   unknown.reason.where.Or(schema.where),
                   "say it there with constants and plain calls, or migrate by hand");
    }
    for (const Word& fault : project_.Facts(link.op->registration->extent.path).broken)
      draft_.Block("unread", "its file does not parse: " + fault.text, fault.where,
                   "repair the file");
    if (link.call.kernels.empty() && schema.Knows(Part::kSignatures) &&
        project_.Facts(schema.where.path).broken.empty())
      MissKernel(schema);
    const auto& registrations = project_.Cpp().Named(Registration::Kind::kOperator, schema.name);
    if (registrations.size() > 1) {
      draft_.Block("registered twice",
                   fmt::format("`{}` is registered more than once", schema.name),
                   registrations[1]->Name().where, "keep one registration");
    }
    InspectName(link);
    if (&link == draft_.links.data()) InspectAlias(link);
  }

  // op_compat may tie the operator to an entry that computes something else.
  void InspectAlias(const Link& link) {
    const OpSchema& schema = link.op->schema;
    if (link.base == nullptr || link.base->compat == nullptr || link.base->op->kernels.empty() ||
        link.call.kernels.empty() ||
        Contains(link.call.kernels[0]->name, link.base->op->kernels[0].kernel.text) ||
        CallsKernelOf(schema, *link.base))
      return;
    for (const Signature& branch : schema.signatures) {
      for (const Definition* other : project_.DefinitionsNamed(branch.kernel.text)) {
        if (!IsModel(other) || !CallsKernelOf(schema, *other) || other->Stem() == link.base->Stem())
          continue;
        draft_.Block(
            "wrong alias",
            fmt::format("op_compat makes `{}` the static `{}`, but it runs the kernel of `{}`",
                        schema.name, link.base->Name(), other->Name()),
            link.base->compat->legacy.where,
            fmt::format("write `{} ({})`", other->Name(), schema.name));
      }
    }
  }

  void MissKernel(const OpSchema& schema) {
    const std::vector<const Kernel*>& kernels = project_.KernelsNamed(schema.name);
    if (!kernels.empty() && !Has(kernels, false, &Kernel::IsFunction) &&
        schema.signatures.empty()) {
      return draft_.Block("no phi kernel",
                          fmt::format("nothing ties `{}` to a phi kernel", schema.name),
                          schema.where, "write a sig function that names its kernel and arguments");
    }
    const bool has_class = !kernels.empty() && !kernels[0]->IsFunction();
    draft_.Block("no phi kernel",
                 has_class
                     ? fmt::format("the kernel of `{}` is a class that fetches its own arguments",
                                   schema.name)
                     : fmt::format("`{}` has no phi kernel", schema.name),
                 has_class ? kernels[0]->Where() : schema.where,
                 "write the kernel as a function and register it with `PD_REGISTER_KERNEL`");
  }

  // Entries of one name share their op_compat entry, and so their legacy name.
  void InspectName(const Link& link) {
    const std::string& legacy = link.op->schema.name;
    std::string owner;
    Location where;
    if (&link == draft_.links.data() && draft_.compat != nullptr) {
      const std::string_view named = StemOf(draft_.compat->legacy.text);
      if (named != legacy && named != StemOf(link.entry.name)) owner = named;
      where = draft_.compat->legacy.where;
    }
    for (const Definition* other : project_.DefinitionsNamed(link.entry.name)) {
      const bool is_rival = other->generates || (link.base == nullptr && !other->is_backward);
      if (!owner.empty() || !is_rival || !other->family->space.empty() ||
          other->legacy_name == legacy)
        continue;
      owner = other->legacy_name;
      where = other->Where();
    }
    if (owner.empty()) return;
    draft_.Block("name taken",
                 fmt::format("the YAML name `{}` belongs to the static operator `{}`",
                             link.entry.name, owner),
                 where,
                 fmt::format("if you meant that one, migrate `{0}`; else give this one a name of "
                             "its own in op_compat, such as `legacy_{1} ({1})`",
                             owner, legacy));
  }

  Draft& draft_;
  const Project& project_;
};

}  // namespace

Draft CollectChain(const Project& project, const Dialect& dialect, const Operator& op) {
  Draft draft{project, dialect, {&op}};
  ChainCollector(draft).Run();
  if (dialect.Shared() == nullptr) {
    draft.Block("no generator", "this tree cannot generate static operators from YAML",
                op.hand_written->schema.where, "move to a Paddle of June 2022 or later");
  }
  for (const SourceFile& file : project.Files()) {
    if (!IsYaml(file.role) || file.facts->broken.empty()) continue;
    draft.Block("unread", "the YAML does not parse: " + file.facts->broken[0].text,
                file.facts->broken[0].where, "repair it; `opmigrate check` shows every fault");
  }
  return draft;
}

}  // namespace opmigrate
