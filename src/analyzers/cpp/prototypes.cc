#include "analyzers/cpp/prototypes.h"

#include "model/knowledge.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

bool IsContext(Tokens parameter) {
  return HasToken(parameter, "&") && std::ranges::any_of(parameter, [](const Token& token) {
           return Contains(token.text, "Context") && token.text != "ExecutionContext";
         });
}

Parameter ReadParameter(const Unit& unit, Tokens tokens) {
  Parameter parameter;
  const Token* name = ParameterName(tokens);
  const size_t equals = FindOutside(tokens, 0, '=');
  const Tokens type = tokens.first(name != nullptr ? name - tokens.data() : equals);
  parameter.has_default = equals < tokens.size();
  parameter.name = name != nullptr ? unit.WordOf({name, 1}) : Word{"", unit.Where(type)};
  for (size_t i = 0; i < type.size(); ++i) {
    const std::string& kind = Lookup(Types().tensors, type[i].text);
    if (kind.empty()) continue;
    parameter.type = kind;
    parameter.list = HasToken(type, "vector");
    parameter.optional = HasToken(type, "optional");
    const bool writable = HasToken(type, "*") && !HasToken(type, "const");
    parameter.role = writable ? Parameter::Role::kOutput : Parameter::Role::kInput;
    return parameter;
  }
  parameter.type = YamlType(Spell(type));
  return parameter;
}

// `Alloc<int64_t>(out)` and `out->mutable_data<int64_t>(place)`.
void ReadAllocations(const Unit& unit, Tokens body, Prototype& prototype) {
  for (size_t i = 0; i < body.size(); ++i) {
    if (!At(body, i + 1).Is('<')) continue;
    const bool method = body[i].text == "mutable_data";
    if (!method && body[i].text != "Alloc" && body[i].text != "HostAlloc") continue;
    const size_t end = SkipTemplateArguments(body, i + 1);
    const Token& target = At(body, method ? i - 2 : end + 1);
    const Parameter* output =
        Find(prototype.parameters, target.text,
             [](const Parameter& parameter) { return std::string_view(parameter.name.text); });
    if (end > i + 3 && output != nullptr && output->role == Parameter::Role::kOutput) {
      prototype.allocations.push_back(
          {output->name.text, unit.WordOf(Between(body, i + 2, end - 1))});
    }
  }
}

}  // namespace

const Token* ParameterName(Tokens parameter) {
  const size_t end = FindOutside(parameter, 0, '=');
  const Token& last = At(parameter, end - 1);
  const bool typed = end > 2 || (end == 2 && parameter[0].text != "const");
  return typed && last.IsName() && parameter[end - 2].text != "::" ? &last : nullptr;
}

std::optional<Prototype> ReadPrototype(const Unit& unit, const Token& name, Tokens parameters,
                                       Tokens body) {
  const bool is_kernel = IsContext(parameters.first(FindOutside(parameters, 0, ',')));
  if (!is_kernel && !HasToken(parameters, "MetaTensor") && !name.text.ends_with("InferMeta"))
    return std::nullopt;
  Prototype prototype{unit.WordOf({&name, 1})};
  prototype.readable =
      std::ranges::all_of(parameters, [&](const Token& token) { return token.arm == name.arm; });
  const std::vector<Tokens> parts = SplitArguments(parameters, true);
  prototype.parameters.reserve(parts.size());
  for (size_t i = is_kernel ? 1 : 0; i < parts.size(); ++i) {
    if (!HasToken(parts[i], "MetaConfig"))
      prototype.parameters.push_back(ReadParameter(unit, parts[i]));
  }
  ReadAllocations(unit, body, prototype);
  return prototype;
}

}  // namespace opmigrate
