#include "rewriters/handover.h"

#include <fmt/format.h>

#include "rewriters/kernel_call.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Role = Parameter::Role;

// `dout`, `d_out`, `out_grad`, `grad_out` and `Out@GRAD` are one name.
std::string Essential(std::string_view name) {
  std::string folded = Folded(name);
  std::erase(folded, '@');
  size_t order = 0;
  for (size_t at = folded.find("grad"); at != std::string::npos && folded != "grad";
       at = folded.find("grad")) {
    folded.erase(at, 4);
    ++order;
  }
  for (const std::string_view stem : {"x", "y", "out"}) {
    const std::string_view prefix = WithoutSuffix(folded, stem);
    if (prefix.size() == folded.size() || prefix.find_first_not_of('d') != std::string::npos)
      continue;
    order += prefix.size();
    folded = stem;
    break;
  }
  if (name.starts_with("d_") && folded.starts_with('d') && order == 0)
    return folded.substr(1) + "'";
  return folded + std::string(order, '\'');
}

bool SameName(const Passed& passed, const Parameter& parameter) {
  const std::string& name = parameter.name.text;
  return passed.name.text == name || passed.alias == name ||
         Essential(passed.name.text) == Essential(name);
}

bool Accepts(const std::string& parameter, const std::string& given, bool converts) {
  if (given.empty() || parameter == given || !Types().attributes.contains(parameter)) return true;
  const bool scalar = given.starts_with("Scalar") && given != "Scalar[]";
  if (parameter == "Scalar" && scalar) return true;
  if (IsOneOf(parameter, {"long", "size_t", "int64_t"}) &&
      IsOneOf(given, {"long", "size_t", "int64_t"}))
    return true;
  if (!converts) return false;
  const std::string& stored = Lookup(Types().attributes, given);
  if (parameter == "Scalar") return !stored.ends_with("[]");
  if (parameter == "Scalar[]") return stored.ends_with("[]");
  if (parameter == "IntArray") return stored.starts_with("int");
  if (given == "IntArray" || scalar) return false;
  if (parameter == "DataLayout") return IsOneOf(stored, {"int", "str"});
  return Lookup(Types().attributes, parameter) == stored ||
         (parameter == "int64_t" && stored == "int") ||
         (parameter == "int64_t[]" && stored == "int[]");
}

class Fitting {
 public:
  Fitting(const Handover& call, const std::string& callee, bool by_name,
          std::vector<Misfit>& misfits)
      : call_(call), callee_(callee), by_name_(by_name), misfits_(misfits) {}

  void Compare(std::string_view sort, const std::vector<Passed>& passed,
               const std::vector<const Parameter*>& parameters, const Location& function) const {
    const size_t needed =
        Filter(parameters, [](const Parameter* item) { return !item->has_default; }).size();
    if (passed.size() < needed || passed.size() > parameters.size())
      return Count(sort, passed, parameters, function);
    if (by_name_ && Order(passed, parameters)) return;
    for (size_t i = 0; i < passed.size(); ++i) One(sort, passed[i], *parameters[i]);
  }

 private:
  void Count(std::string_view sort, const std::vector<Passed>& passed,
             const std::vector<const Parameter*>& parameters, const Location& function) const {
    const bool surplus = passed.size() > parameters.size();
    std::vector<Word> odd;
    for (size_t i = 0; i < std::max(passed.size(), parameters.size()); ++i) {
      const bool matched =
          surplus
              ? std::ranges::any_of(
                    parameters, [&](const Parameter* item) { return SameName(passed[i], *item); })
              : std::ranges::any_of(
                    passed, [&](const Passed& item) { return SameName(item, *parameters[i]); });
      if (!matched) odd.push_back(surplus ? passed[i].name : parameters[i]->name);
    }
    std::string message = fmt::format("{} takes {}, but gets {}", callee_,
                                      Counted(parameters.size(), sort), passed.size());
    if (!odd.empty())
      message +=
          fmt::format(": {} {}", surplus ? "it has no" : "nothing is named", Listed(Texts(odd)));
    const Location first = odd.empty() ? Location() : odd[0].where;
    misfits_.push_back({Misfit::Kind::kCount, message,
                        surplus ? first.Or(call_.callee.where) : call_.callee.where,
                        surplus ? function : first.Or(function)});
  }

  // Names that both sides use, but in other places.
  bool Order(const std::vector<Passed>& passed,
             const std::vector<const Parameter*>& parameters) const {
    std::vector<size_t> astray;
    for (size_t i = 0; i < passed.size(); ++i) {
      if (!SameName(passed[i], *parameters[i])) astray.push_back(i);
    }
    const std::vector<size_t> moved = Filter(astray, [&](size_t i) {
      return std::ranges::any_of(astray,
                                 [&](size_t j) { return SameName(passed[i], *parameters[j]); });
    });
    const bool takes_anothers_place = std::ranges::any_of(moved, [&](size_t i) {
      return std::ranges::any_of(moved,
                                 [&](size_t j) { return SameName(passed[j], *parameters[i]); });
    });
    if (!takes_anothers_place) return false;
    misfits_.push_back(
        {Misfit::Kind::kOrder,
         fmt::format("{} gets `{}` where it takes `{}`", callee_,
                     Join(Map(moved, [&](size_t i) { return passed[i].name.text; })),
                     Join(Map(moved, [&](size_t i) { return parameters[i]->name.text; }))),
         passed[moved[0]].name.where, parameters[moved[0]]->name.where});
    return true;
  }

  void One(std::string_view sort, const Passed& passed, const Parameter& parameter) const {
    auto misfit = [&](Misfit::Kind kind, std::string_view given, std::string_view taken) {
      misfits_.push_back({kind,
                          fmt::format("{} `{}` is {}, but {} takes {}", sort, passed.name.text,
                                      given, callee_, taken),
                          passed.name.where, parameter.name.where});
    };
    auto quoted = [](const std::string& type) { return "`" + type + "`"; };
    if (parameter.role == Role::kAttribute) {
      if (Accepts(parameter.type, passed.type, call_.converts)) return;
      // The stored value may fit, so that only the attribute's tensor form fails.
      const bool stored_fits =
          call_.converts && Accepts(parameter.type, Lookup(Types().attributes, passed.type), true);
      misfit(stored_fits ? Misfit::Kind::kTensorForm : Misfit::Kind::kType, quoted(passed.type),
             quoted(parameter.type));
      return;
    }
    // `Tensor[]` and `Tensor` may each stand for a tensor array.
    if (IsOneOf(parameter.type, {"any", "array"})) return;
    auto number = [](bool list) { return list ? "a list" : "a single tensor"; };
    if (passed.list && *passed.list != parameter.list && parameter.type != "meta") {
      // The static graph's executor hands over a list's first tensor.
      misfit(call_.converts && *passed.list ? Misfit::Kind::kFirstOnly : Misfit::Kind::kList,
             number(*passed.list), number(parameter.list));
    } else if (!passed.type.empty() && passed.type != parameter.type) {
      misfit(Misfit::Kind::kType, "dispatched as " + quoted(passed.type), quoted(parameter.type));
    } else if (passed.optional && !parameter.optional && !parameter.list &&
               parameter.role == Role::kInput && parameter.type != "meta") {
      misfit(Misfit::Kind::kOptional, "optional", "one that must be there");
    }
  }

  const Handover& call_;
  const std::string& callee_;
  bool by_name_;
  std::vector<Misfit>& misfits_;
};

}  // namespace

Handover YamlHandover(const Definition& definition,
                      const std::optional<std::vector<Word>>& parameters, const Word& callee) {
  const OpEntry& op = *definition.op;
  Handover call{definition.Name(), callee};
  call.converts = definition.family->feeds == kStatic;
  call.known = op.interface.readable;
  auto tensor = [&](const Argument& argument, const Word& name) {
    return Passed{name, "", argument.IsList(), Has(op.optional, name.text, &Word::text)};
  };
  auto add = [&](const Word& name) {
    if (const Argument* input = FindArgument(op.interface.inputs, name.text)) {
      call.inputs.push_back(tensor(*input, name));
    } else if (const Argument* attribute = FindArgument(op.interface.attributes, name.text)) {
      const std::string type = YamlType(attribute->type.text);
      call.attributes.push_back({name, Types().attributes.contains(type) ? type : ""});
      call.known = call.known && Types().attributes.contains(type);
    } else {
      // A name that refers to nothing could have been meant for either sort.
      call.known =
          call.known && (!IsIdentifier(name.text) || IsOneOf(Folded(name.text), {"true", "false"}));
      call.attributes.push_back({name});
    }
  };
  if (parameters) {
    for (const Word& name : *parameters) add(name);
  } else {
    for (const Argument& input : op.interface.inputs) add(input.name);
    for (const Argument& attribute : op.interface.attributes) add(attribute.name);
  }
  for (const Argument& output : op.interface.outputs)
    call.outputs.push_back(tensor(output, output.name));
  return call;
}

Handover SignatureHandover(const Operator& op, const Signature& signature) {
  const OpSchema& schema = *op.Schema();
  Handover call{op.name, {signature.kernel.text, signature.kernel.where.Or(schema.where)}};
  call.converts = true;
  // The new name, where op_compat gives one, is likelier to be the parameter's.
  auto alias = [&](const std::string& legacy) {
    for (const Definition* definition : op.definitions) {
      for (const Slot* slot :
           {definition->schema.Input(legacy), definition->schema.Output(legacy)}) {
        if (slot != nullptr) return slot->yaml_name;
      }
      if (const Attribute* attribute = definition->schema.Attr(legacy)) return attribute->yaml_name;
    }
    return std::string();
  };
  auto tensor = [&](const Alternatives& names) {
    return Passed{.name = names.back(), .alias = alias(names.back().text)};
  };
  call.inputs = Map(signature.inputs, tensor);
  call.outputs = Map(signature.outputs, tensor);
  call.attributes = Map(signature.attributes, [&](const Alternatives& names) {
    Passed passed = tensor(names);
    if (const Attribute* attribute = schema.Attr(passed.name.text);
        attribute != nullptr && Types().attributes.contains(attribute->type))
      passed.type = attribute->type;
    return passed;
  });
  return call;
}

const Prototype* KernelPrototype(const Project& project, std::string_view kernel) {
  const Kernel* registered = FunctionKernel(project, kernel);
  return registered != nullptr ? registered->prototype : nullptr;
}

std::vector<Misfit> FindMisfits(const Handover& call, const Prototype& prototype,
                                const std::string& callee, bool by_name) {
  std::vector<Misfit> misfits;
  if (!call.known || !prototype.readable) return misfits;
  const Fitting fitting(call, callee, by_name, misfits);
  fitting.Compare("input", call.inputs, prototype.With(Role::kInput), prototype.name.where);
  fitting.Compare("attribute", call.attributes, prototype.With(Role::kAttribute),
                  prototype.name.where);
  fitting.Compare("output", call.outputs, prototype.With(Role::kOutput), prototype.name.where);
  return misfits;
}

}  // namespace opmigrate
