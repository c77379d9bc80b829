#include "report/operator.h"
#include "support/lists.h"

namespace opmigrate {
namespace {

Json ValueAsJson(const Value& value, std::string_view type) {
  if (value.kind == Value::Kind::kString) return value.text;
  if (value.kind == Value::Kind::kList)
    return Map(value.items, [&](const Value& item) { return ValueAsJson(item, type); });
  if (type.starts_with("bool")) return value.number != 0;
  if (type.starts_with("int")) return static_cast<int64_t>(value.number);
  return static_cast<double>(value.number);
}

class SchemaWriter {
 public:
  explicit SchemaWriter(Places& places) : places_(places) {}

  Json At(Json json, const Location& where) const {
    if (!where.Known()) return json;
    const Place place = places_.Of(where);
    json["path"] = place.path;
    json["line"] = place.line;
    return json;
  }

  void Write(const OpSchema& schema, Json& json) const {
    auto slot = [&](const Slot& item) {
      return At({{"name", item.name},
                 {"yaml_name", item.yaml_name},
                 {"list", item.list},
                 {"optional", item.optional},
                 {"intermediate", item.intermediate},
                 {"extra", item.extra},
                 {"condition", item.condition}},
                item.where);
    };
    auto attribute = [&](const Attribute& item) { return OneAttribute(item); };
    json["inputs"] = Map(schema.inputs, slot);
    json["outputs"] = Map(schema.outputs, slot);
    json["attributes"] = Map(schema.attributes, attribute);
    json["extra_attributes"] = Map(schema.extra_attributes, attribute);
    json["kernel_dtype"] = DescribeDtype(schema);
    json["kernel_backend"] = DescribeBackend(schema.kernel_key);
    json["signatures"] = Map(schema.signatures, [&](const Signature& item) {
      return At({{"kernel", item.kernel.text},
                 {"call", ToString(item)},
                 {"when", Map(item.tests, [](const Value& test) { return ToString(test); })}},
                item.where);
    });
    json["infer_meta"] = schema.infer_meta.text;
    json["inplace"] = Map(schema.inplace, [](const WordPair& pair) {
      return Json{{"input", pair.from.text}, {"output", pair.to.text}};
    });
    json["no_need_buffer"] = Texts(schema.no_need_buffer);
    json["gradient"] = schema.gradient ? schema.gradient->op.text : "";
    json["versions"] = Map(schema.versions, [](const Checkpoint& item) { return item.note.text; });
    json["unknown"] = Map(schema.unknown, [&](const Unknown& item) {
      return At({{"part", NameOf(item.part)}, {"reason", item.reason.text}}, item.reason.where);
    });
  }

 private:
  // `default` is there only if its value is known; `default_text` spells any default.
  Json OneAttribute(const Attribute& item) const {
    Json json = {{"name", item.name}, {"yaml_name", item.yaml_name}, {"type", item.type}};
    if (item.default_value) {
      if (item.default_value->IsConstant())
        json["default"] = ValueAsJson(*item.default_value, item.type);
      if (ToString(*item.default_value) == "nullptr") json["default"] = nullptr;
      json["default_text"] = ToString(*item.default_value);
    }
    json.update({{"support_tensor", item.support_tensor},
                 {"extra", item.extra},
                 {"checkers", Texts(item.checkers)},
                 {"condition", item.condition}});
    return At(std::move(json), item.where);
  }

  Places& places_;
};

}  // namespace

Json KernelsAsJson(const std::vector<const Kernel*>& kernels, Places& places) {
  return Map(kernels, [&](const Kernel* kernel) {
    return SchemaWriter(places).At({{"name", kernel->name},
                                    {"backend", kernel->backend},
                                    {"layout", kernel->layout},
                                    {"function", kernel->function.text},
                                    {"dtypes", DtypesOf(*kernel)},
                                    {"condition", kernel->registration->condition}},
                                   kernel->Where());
  });
}

Json OperatorAsJson(const Project& project, const std::vector<const Operator*>& meanings,
                    Places& places) {
  const Operator& op = *meanings[0];
  const OpSchema& schema = op.Schema() != nullptr ? *op.Schema() : op.definitions[0]->schema;
  const SchemaWriter writer(places);
  Json json = writer.At({{"name", op.name},
                         {"legacy_name", op.legacy_name},
                         {"origin", OriginOf(op)},
                         {"is_gradient", op.is_gradient}},
                        schema.where);
  writer.Write(schema, json);
  json["entries"] = Map(op.definitions, [&](const Definition* definition) {
    Json entry =
        writer.At({{"name", definition->Name()}, {"graphs", GraphsOf(project, *definition)}},
                  definition->Where());
    writer.Write(definition->schema, entry);
    return entry;
  });
  json["kernels"] = KernelsAsJson(KernelsOf(project, op), places);
  json["also_means"] = Map(std::span(meanings).subspan(1), &Operator::legacy_name);
  return json;
}

}  // namespace opmigrate
