#include "rewriters/infer_meta.h"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "rewriters/backward_entry.h"
#include "rewriters/lines.h"
#include "rewriters/reflow.h"
#include "support/strings.h"

// A static operator feeds its InferMeta from the kernel's signature, by position. An entry's
// `infer_meta.param` counts for the dygraph API alone.
namespace opmigrate {
namespace {

using Role = Parameter::Role;

// Generated operators include only the headers of this folder.
const Prototype* InferMetaNamed(const Project& project, std::string_view name) {
  for (const Prototype* prototype : project.Cpp().Prototypes(name)) {
    const std::string_view path = prototype->name.where.path;
    if (path.ends_with(".h") && path.substr(0, path.rfind('/')).ends_with("/infermeta"))
      return prototype;
  }
  return nullptr;
}

class InferMetaDrafter {
 public:
  InferMetaDrafter(Draft& draft, size_t order)
      : draft_(draft),
        order_(order),
        link_(draft.links[order]),
        schema_(link_.op->schema),
        entry_(link_.entry) {
    for (const std::string& name : Lookup(entry_.keys, "kernel.param"))
      (Has(entry_.interface.inputs, name, &DraftArgument::name) ? inputs_ : attributes_)
          .push_back(name);
  }

  void Run() {
    if (!schema_.Knows(Part::kInferShape)) return;
    const std::string function =
        schema_.infer_meta.empty() ? Replacement() : schema_.infer_meta.text;
    if (function.empty()) return Block();
    const Prototype* prototype = InferMetaNamed(draft_.project, function);
    if (prototype == nullptr) {
      return draft_.Block("no InferMeta",
                          fmt::format("`{}` is declared in no header of phi/infermeta", function),
                          schema_.infer_meta.where.Or(schema_.where),
                          "declare it there, where generated operators look");
    }
    entry_.keys["infer_meta.func"] = {function};
    Strings& parameters = entry_.keys["infer_meta.param"] = Fed(*prototype);
    if (link_.base != nullptr && link_.base->op->infer_meta.text == function) {
      const Strings inherited = entry_.Inherited("infer_meta.param", *link_.base->op);
      if (inherited.size() == KeyOf(*link_.base->op, "infer_meta.param").size())
        parameters = inherited;
    }
    if (schema_.infer_meta.empty() && !link_.call.kernels.empty()) CheckReplacement(*prototype);
  }

 private:
  Strings Fed(const Prototype& prototype) const {
    Strings fed = inputs_;
    fed.resize(std::min(fed.size(), prototype.With(Role::kInput).size()));
    fed.insert(fed.end(), attributes_.begin(),
               attributes_.begin() +
                   std::min(attributes_.size(), prototype.With(Role::kAttribute).size()));
    return fed;
  }

  // Why the kernel's signature cannot feed it; empty if it can.
  std::string Misfit(const Prototype& prototype, const Kernel* called = nullptr) const {
    if (called == nullptr && !link_.call.kernels.empty()) called = link_.call.kernels[0];
    const Prototype* kernel = called != nullptr ? called->prototype : nullptr;
    for (const Role role : {Role::kInput, Role::kAttribute, Role::kOutput}) {
      if (kernel == nullptr) break;
      const std::vector<const Parameter*> given = kernel->With(role);
      const std::vector<const Parameter*> taken = prototype.With(role);
      for (size_t i = 0; i < taken.size(); ++i) {
        if (i >= given.size()) return fmt::format("nothing for `{}`", taken[i]->name.text);
        if (given[i]->list != taken[i]->list ||
            (role == Role::kAttribute && given[i]->type != taken[i]->type))
          return fmt::format("`{}` for `{}`, which is of another type", given[i]->name.text,
                             taken[i]->name.text);
      }
    }
    return "";
  }

  // A kernel allocates each output in the shape that it was given; empty if all get one.
  std::string Unshaped(const Prototype& prototype) const {
    const size_t shaped = prototype.With(Role::kOutput).size();
    return shaped < link_.call.outputs.size() ? link_.call.outputs[shaped] : "";
  }

  // For a hand-written InferShape: the InferMeta that the YAML names, else the kernel's namesake.
  std::string Replacement() const {
    const std::string kernel =
        link_.call.kernels.empty() ? schema_.name : link_.call.kernels[0]->name;
    std::vector<const Definition*> entries = draft_.project.DefinitionsNamed(kernel);
    if (link_.base != nullptr) entries.insert(entries.begin(), link_.base);
    Strings candidates;
    for (const Definition* entry : entries) {
      if (entry->family->space.empty() &&
          Has(Texts(Map(entry->op->kernels, &Dispatch::kernel)), kernel))
        candidates.push_back(entry->op->infer_meta.text);
    }
    candidates.push_back(boost::replace_all_copy(PascalCase(kernel), "Xshape", "XShape") +
                         "InferMeta");
    // An XShape has one dimension more than the tensor that it stands for.
    if (order_ == 1 && !link_.call.inputs.empty() && link_.call.inputs[0] == "XShape")
      candidates.emplace_back("KernelWithXShapeInferMeta");
    std::string named = link_.base != nullptr ? link_.base->op->infer_meta.text : "";
    candidates.push_back(named);
    candidates.push_back(CopyingInferMeta());
    for (const std::string& candidate : candidates) {
      const Prototype* prototype = InferMetaNamed(draft_.project, candidate);
      if (prototype != nullptr && Misfit(*prototype).empty() && Unshaped(*prototype).empty())
        return candidate;
    }
    return named;
  }

  // A gradient has the shape of what it is the gradient of.
  std::string CopyingInferMeta() const {
    static constexpr std::array kByCount = {"", "UnchangedInferMeta", "GeneralBinaryGradInferMeta",
                                            "GeneralTernaryGradInferMeta"};
    const std::vector<DraftArgument>& outputs = entry_.interface.outputs;
    if (order_ == 0 || outputs.size() >= kByCount.size() || outputs.size() > inputs_.size())
      return "";
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i].name != inputs_[i] + "_grad") return "";
    }
    return kByCount.at(outputs.size());
  }

  void Block() {
    draft_.Block("no InferMeta", fmt::format("`{}` has no InferMeta", schema_.name),
                 schema_.infer_shape.Or(schema_.where),
                 fmt::format("write its InferShape as `{}InferMeta` in phi/infermeta",
                             PascalCase(link_.call.kernels.empty() ? StemOf(entry_.name)
                                                                   : link_.call.kernels[0]->name)));
  }

  void CheckReplacement(const Prototype& prototype) {
    const std::string& function = prototype.name.text;
    const Location where = schema_.infer_shape.Or(schema_.where);
    if (const std::string misfit = Misfit(prototype); !misfit.empty()) {
      return draft_.Block("InferMeta does not fit",
                          fmt::format("`{}` would get the arguments of kernel `{}` by position: {}",
                                      function, link_.call.kernels[0]->name, misfit),
                          where, "write an InferMeta whose parameters are the kernel's first ones");
    }
    if (const std::string output = Unshaped(prototype); !output.empty()) {
      return draft_.Block("InferMeta does not fit",
                          fmt::format("`{}` gives no shape to `{}`, which kernel `{}` writes",
                                      function, output, link_.call.kernels[0]->name),
                          where, "write an InferMeta with an output for each of the kernel's");
    }
    CheckFeeding(prototype);
    CheckOtherKernels(prototype);
    for (const Slot& output : schema_.outputs) {
      if (order_ == 0 && !Has(link_.call.outputs, output.name)) CheckUnshaped(output, function);
    }
  }

  // An output's gradient has its shape, and under UnchangedInferMeta the input has that too.
  bool SameShape(std::string_view a, std::string_view b) const {
    const EntryDraft& forward = draft_.links[0].entry;
    return WithoutSuffix(a, "_grad") == WithoutSuffix(b, "_grad") ||
           (order_ > 0 && forward.interface.inputs.size() == 1 &&
            forward.interface.outputs.size() == 1 &&
            Has(Lookup(forward.keys, "infer_meta.func"), "UnchangedInferMeta"));
  }

  // The dygraph entry knows which arguments the InferMeta is meant for.
  void CheckFeeding(const Prototype& prototype) {
    const std::string& function = prototype.name.text;
    const Location where = schema_.infer_shape.Or(schema_.where);
    const Strings fed = Fed(prototype);
    Strings meant = Lookup(entry_.keys, "infer_meta.param");
    if (link_.base != nullptr && link_.base->op->infer_meta.text == function) {
      meant = Map(KeyOf(*link_.base->op, "infer_meta.param"), [&](const std::string& name) {
        return entry_.Renamed(name, *link_.base->op).value_or(name);
      });
    }
    for (size_t i = 0; i < std::min(fed.size(), meant.size()); ++i) {
      if (SameShape(fed[i], meant[i])) continue;
      if (order_ < 2 && AddShapeBranch(prototype, fed, meant)) return;
      const std::string message =
          fmt::format("the static graph would give `{}` the kernel's `{}`, where it needs `{}`",
                      function, fed[i], meant[i]);
      // Paddle's own entries rely on these tensors having one shape in higher gradients, and did so
      // in all before a sig function could be kept.
      if (order_ >= 2 || !draft_.dialect.Reads("manual_signature"))
        return draft_.Lose("InferShape", schema_.name, message, where);
      return draft_.Block("InferMeta does not fit", message, where,
                          "write an InferMeta whose parameters are the kernel's first ones");
    }
  }

  // Otherwise the sig function may put a tensor, or another attribute, in its place.
  bool IsAlwaysPassed(const std::string& attribute) const {
    return std::ranges::all_of(schema_.signatures, [&](const Signature& branch) {
      return Has(Map(branch.attributes, Texts), Strings{attribute});
    });
  }

  // Keeps the sig function, and has it answer shape inference with the tensors that are meant.
  bool AddShapeBranch(const Prototype& prototype, const Strings& fed, const Strings& meant) {
    const Project& project = draft_.project;
    const auto& mappings = project.Cpp().Named(Registration::Kind::kMapping, schema_.name);
    const size_t tensors = prototype.With(Role::kInput).size();
    if (mappings.empty() || !draft_.dialect.Reads("manual_signature") || has_shape_branch_ ||
        fed.size() != meant.size() || tensors > fed.size() ||
        !std::equal(fed.begin() + tensors, fed.end(), meant.begin() + tensors))
      return false;
    const Function& function =
        *project.Cpp().FindFunction(mappings[0]->arguments[1].text, mappings[0]->extent.path);
    const std::string_view text = project.Text(function.extent.path);
    const size_t open = text.find('{', function.name.where.end);
    const auto users = std::ranges::count(
        project.Cpp().All(Registration::Kind::kMapping), mappings[0]->arguments[1].text,
        [](const Registration* mapping) { return mapping->arguments[1].text; });
    if (users > 1 || !function.extent.Holds(function.name.where) ||
        function.parameters.size() != 1 || function.parameters[0].empty() ||
        EndOfLine(text, open) != open + 1)
      return false;
    std::array<Strings, 3> lists = {Strings(), {}, link_.call.outputs};
    for (size_t i = 0; i < meant.size(); ++i) {
      const DraftArgument* argument = entry_.interface.With(&DraftArgument::name, meant[i]);
      if (argument == nullptr) return false;
      const std::string name =
          argument->legacy.empty() ? GeneratedName(draft_, argument->name) : argument->legacy;
      if (i >= tensors && !IsAlwaysPassed(name)) return false;
      lists[i < tensors ? 0 : 1].push_back(name);
    }
    const Strings spelled = Map(lists, [](const Strings& names) {
      return names.empty() ? "{}" : "{\"" + Join(names, "\", \"") + "\"}";
    });
    const std::string branch = Reflow(
        fmt::format(
            "\n  if ({}.IsForInferShape()) {{\n    return KernelSignature(\"{}\", {});\n  }}\n",
            function.parameters[0], link_.call.kernels[0]->name, Join(spelled)),
        {}, 0);
    const size_t at = PastLine(text, open);
    draft_.cpp_edits.push_back(
        {Span(function.extent.path, at, at), WithNewlines(branch, NewlineOf(text))});
    draft_.plan.steps.push_back(
        {fmt::format("`{}` stays, and gives `{}` the shape of {}", function.name.text,
                     prototype.name.text, Listed(lists[0])),
         function.extent.path});
    link_.manual_signature = has_shape_branch_ = true;
    return true;
  }

  // A sig function that stays may name other kernels, whose arguments then feed the InferMeta.
  void CheckOtherKernels(const Prototype& prototype) {
    if (!link_.manual_signature || has_shape_branch_) return;
    for (const Signature& branch : schema_.signatures) {
      const Kernel* kernel = FunctionKernel(draft_.project, branch.kernel.text);
      const std::string misfit = kernel != nullptr ? Misfit(prototype, kernel) : "";
      if (misfit.empty() && branch.attributes.size() > link_.call.attributes.size()) {
        return draft_.Lose(
            "InferShape", schema_.name,
            fmt::format("where the sig function picks kernel `{}`, `{}` does not see its further "
                        "attributes, such as `{}`",
                        branch.kernel.text, prototype.name.text, branch.attributes.back()[0].text),
            branch.where);
      }
      if (misfit.empty()) continue;
      // With other arguments, a kernel's outputs may well have other shapes.
      const bool only_shorter = branch.inputs.size() == link_.call.inputs.size() &&
                                branch.attributes.size() == link_.call.attributes.size() &&
                                branch.outputs.size() < link_.call.outputs.size();
      if (only_shorter && AddShapeBranch(prototype, Fed(prototype), Fed(prototype))) return;
      return draft_.Block("InferMeta does not fit",
                          fmt::format("where the sig function picks kernel `{}`, `{}` would get {}",
                                      kernel->name, prototype.name.text, misfit),
                          branch.where,
                          "give the sig function a branch for `ctx.IsForInferShape()` with the "
                          "InferMeta's arguments");
    }
  }

  void CheckUnshaped(const Slot& output, const std::string& function) {
    const std::string message =
        fmt::format("neither kernel `{}` nor `{}` has an output for `{}`, so it would get no shape",
                    link_.call.kernels[0]->name, function, output.name);
    if (!schema_.gradient || !Has(schema_.gradient->inputs, output.name, &Binding::forward_slot))
      return draft_.Lose("InferShape", schema_.name, message, output.where);
    draft_.Block(output.name, message + ", and the gradient reads it", output.where,
                 fmt::format("write a kernel and an InferMeta that also produce `{}`, and name "
                             "that kernel in the sig function",
                             output.name));
  }

  Draft& draft_;
  size_t order_;
  Link& link_;
  const OpSchema& schema_;
  EntryDraft& entry_;
  Strings inputs_;
  Strings attributes_;
  bool has_shape_branch_ = Has(schema_.signatures, true, &Signature::for_infer_meta);
};

}  // namespace

void DraftInferMeta(Draft& draft, size_t order) { InferMetaDrafter(draft, order).Run(); }

}  // namespace opmigrate
