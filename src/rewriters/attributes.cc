#include "rewriters/attributes.h"

#include <fmt/format.h>

#include "support/strings.h"

namespace opmigrate {
namespace {

// The generator cuts `args` at punctuation without regard to quotes.
std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += Contains(",={}()#:", {&c, 1}) ? fmt::format("\\{:03o}", c) : std::string(1, c);
  }
  return escaped;
}

const TensorAttribute* ConfigOf(const Draft& draft, std::string_view name) {
  if (draft.compat == nullptr) return nullptr;
  return Find(draft.compat->tensor_attributes, name,
              [](const TensorAttribute& item) { return std::string_view(item.name.text); });
}

bool TakesTensor(const Attribute& attribute, const PassedAttribute& passed) {
  return attribute.support_tensor || !passed.tensor.empty() || !passed.tensors.empty();
}

PassedAttribute AsPassed(const Draft& draft, const Attribute& attribute) {
  const PassedAttribute* found =
      Find(draft.links[0].call.attributes, attribute.name, &PassedAttribute::name);
  return found != nullptr ? *found : PassedAttribute();
}

void ConfigureTensors(Draft& draft, const Attribute& attribute, const PassedAttribute& passed,
                      const DraftArgument& argument) {
  const bool int_array = argument.type == "IntArray";
  const TensorAttribute* config = ConfigOf(draft, argument.name);
  const TensorAttribute old = config != nullptr ? *config : TensorAttribute();
  auto set = [&](std::string_view key, const std::string& value, std::string_view now) {
    if (value.empty() || value == now) return;
    draft.compat_settings.push_back(
        {fmt::format("{}.{}.{}", int_array ? "int_array" : "scalar", argument.name, key), value});
  };
  const std::string stored(WithoutSuffix(attribute.type, "[]"));
  const std::string implied = Lookup(Types().attributes, argument.type);
  if (config == nullptr || !old.data_type.empty() || implied != attribute.type)
    set("data_type", stored == "str" ? "std::string" : stored, old.data_type.text);
  const bool has_companion = !passed.tensor.empty() || !passed.tensors.empty();
  if (has_companion && old.support_tensor) set("support_tensor", "false", "");
  if (attribute.support_tensor && !has_companion && !old.support_tensor)
    set("support_tensor", "true", "");
  set("tensor_name", passed.tensor, old.tensor_name.text);
  if (int_array) set("tensors_name", passed.tensors, old.tensors_name.text);

  const bool was_operand =
      old.support_tensor || !old.tensor_name.empty() || !old.tensors_name.empty();
  draft.has_plain_scalar |= !int_array && !was_operand && !TakesTensor(attribute, passed);
  // PIR reads op_compat too.
  if ((has_companion || attribute.support_tensor) && !was_operand && !argument.base.empty() &&
      draft.project.GeneratorHas("pir")) {
    draft.Lose(
        "PIR", draft.links[0].LegacyName(),
        fmt::format(
            "PIR will take attribute `{}` as an operand, since op_compat now lets it be a tensor",
            argument.name),
        attribute.where);
  }
}

std::string TypeFor(const Draft& draft, const Attribute& attribute, const PassedAttribute& passed,
                    const DraftArgument& argument, const Attribute* base) {
  std::string old = base != nullptr ? base->yaml_type : "";
  const bool takes_tensor = TakesTensor(attribute, passed);
  const TensorAttribute* config = ConfigOf(draft, argument.name);
  if (config != nullptr ? config->int_array : IsOneOf(attribute.type, {"int[]", "int64_t[]"})) {
    // An IntArray can do without a companion input, which a Scalar cannot.
    if (takes_tensor || config != nullptr || old == "IntArray") return "IntArray";
  } else if (config != nullptr ||
             (!attribute.type.ends_with("[]") &&
              (takes_tensor || (draft.keeps_base && IsTensorAttribute(old))))) {
    return old.starts_with("Scalar") && old != "Scalar[]" ? old : "Scalar";
  }
  const Parameter* parameter =
      draft.links[0].call.ParameterFor(Parameter::Role::kAttribute, attribute.name);
  if (attribute.type == "int" &&
      (old == "DataType" || (parameter != nullptr && parameter->type == "DataType")) &&
      (!attribute.default_value || !DefaultText(*attribute.default_value, "DataType").empty()))
    return "DataType";
  const bool same_default =
      base != nullptr && base->default_value && attribute.default_value &&
      SameValue(*base->default_value, *attribute.default_value, "int") == true;
  if (attribute.type == "int" && IsOneOf(old, {"Place", "DataLayout"}) &&
      (!attribute.default_value || same_default))
    return old;
  return attribute.type;
}

}  // namespace

std::string DefaultText(const Value& value, std::string_view type) {
  if (!value.IsConstant()) return "";
  if (type == "DataType") {
    const Dtype* dtype = Find(Types().dtypes, value.number, [](const Dtype& item) {
      return static_cast<long double>(item.code);
    });
    return dtype != nullptr ? "DataType::" + dtype->name : "";
  }
  if (value.kind == Value::Kind::kString) return "\"" + Escaped(value.text) + "\"";
  if (value.kind == Value::Kind::kList) {
    return "{" +
           Join(Map(
               value.items,
               [&](const Value& item) { return DefaultText(item, WithoutSuffix(type, "[]")); })) +
           "}";
  }
  if (type == "bool") return value.number != 0 ? "true" : "false";
  Value number = value;
  if (Contains(number.text, "::") || Contains(number.text, "'")) number.text.clear();
  return ToString(number);
}

std::string NeutralDefault(std::string_view type) {
  if (type == "DataType") return "DataType::UNDEFINED";
  if (type == "DataLayout") return "DataLayout::ANY";
  if (type.ends_with("[]") || type == "IntArray" || type == "Place") return "{}";
  return type == "str" ? "\"\"" : type == "bool" ? "false" : "0";
}

bool IsPlainType(std::string_view type) {
  return !type.empty() && Lookup(Types().attributes, type) == type;
}

bool IsTensorAttribute(std::string_view type) {
  return type == "IntArray" || (type.starts_with("Scalar") && type != "Scalar[]");
}

bool WouldGainTensor(const Draft& draft, const Attribute& attribute, std::string_view name) {
  const TensorAttribute* config = ConfigOf(draft, name);
  return config != nullptr && !TakesTensor(attribute, AsPassed(draft, attribute)) &&
         (!config->int_array || config->support_tensor || !config->tensor_name.empty() ||
          !config->tensors_name.empty());
}

void DraftAttribute(Draft& draft, const Attribute& attribute, DraftArgument& argument) {
  const Link& link = draft.links[0];
  const PassedAttribute passed = AsPassed(draft, attribute);
  const Argument* spelled = link.base != nullptr ? link.base->FindArgument(argument.base) : nullptr;
  const Attribute* base =
      spelled != nullptr ? Find(link.base->schema.attributes, argument.base, &Attribute::yaml_name)
                         : nullptr;
  if (!IsPlainType(attribute.type)) {
    draft.Block(
        "attribute type",
        fmt::format("YAML has no type for attribute `{}`, a `{}`", attribute.name, attribute.type),
        attribute.where, "store it as a number, a string or a list of such");
  }
  argument.type = TypeFor(draft, attribute, passed, argument, base);
  if (IsTensorAttribute(argument.type)) ConfigureTensors(draft, attribute, passed, argument);

  const bool has_default =
      base != nullptr && base->default_value && base->yaml_type == argument.type;
  if (!attribute.default_value) {
    if (has_default && draft.keeps_base) argument.value = spelled->default_value.text;
    return;
  }
  const Value& value = *attribute.default_value;
  if (has_default && SameValue(value, *base->default_value, attribute.type) == true) {
    argument.value = spelled->default_value.text;
  } else if (argument.type == "Scalar(double)" && value.kind == Value::Kind::kString) {
    argument.value = value.text;  // The generator adds the quotes.
  } else {
    argument.value =
        DefaultText(value, argument.type == "DataType" ? argument.type : attribute.type);
  }
  if (argument.value.empty()) {
    draft.Block("unread",
                fmt::format("the default of attribute `{}`, `{}`, is not a constant",
                            attribute.name, ToString(value)),
                value.where.Or(attribute.where), "give `SetDefault` a literal");
  }
}

void FillDefaults(std::vector<DraftArgument>& attributes, const Definition* base) {
  bool needed = false;
  for (DraftArgument& attribute : attributes) {
    if (needed && attribute.value.empty()) {
      const Argument* old = base != nullptr ? base->FindArgument(attribute.base) : nullptr;
      const bool usable =
          old != nullptr && old->type.text == attribute.type && !old->default_value.empty();
      attribute.value = usable ? old->default_value.text : NeutralDefault(attribute.type);
    }
    needed = !attribute.value.empty();
  }
}

}  // namespace opmigrate
