#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

enum Sort : uint8_t { kInputs = 1, kAttributes = 2, kOutputs = 4 };

class NameChecker {
 public:
  NameChecker(const Definition& definition, bool static_only, Report& report)
      : definition_(definition), op_(*definition.op), static_only_(static_only), report_(report) {}

  void Run() const {
    for (const std::string_view key : {"infer_meta.param", "kernel.param"}) {
      // Under `manual_signature` the list only mirrors the sig function.
      if (key == "kernel.param" && static_only_ &&
          definition_.schema.signature_source != SignatureSource::kYaml)
        continue;
      const YamlNode* list = op_.entry.NodeAt(key);
      for (size_t i = 0; list != nullptr && i < list->children.size(); ++i) {
        // Quotes on some items mark them as literals; on all, they are a matter of style.
        if (!list->children[i].flow || !Has(list->children, false, &YamlNode::flow))
          Check(key, list->children[i].value, kInputs | kAttributes);
      }
    }
    for (const Word& candidate : op_.data_type) {
      const bool complex = candidate.text.starts_with("complex(");
      Check("data_type",
            {std::string(complex ? Words(candidate.text).back() : candidate.text), candidate.where},
            kInputs | kAttributes);
    }
    Check("backend", op_.backend, kInputs | kAttributes);
    Check("layout", op_.layout, kInputs | kAttributes);
    Check("force_backend", op_.force_backend, kAttributes);
    Check("optional", op_.optional, kInputs | kAttributes | kOutputs);
    Check("intermediate", op_.intermediate, kOutputs);
    Check("no_need_buffer", op_.no_need_buffer, kInputs);
    Check("skip_transform", op_.skip_transform, kInputs);
    Check("support_trans_dtype", op_.support_trans_dtype, kInputs);
    Check("invoke", op_.invoke.arguments, kInputs | kAttributes | kOutputs);
    Check("composite", op_.composite.arguments, kInputs | kAttributes | kOutputs);
    CheckPairs("inplace", op_.inplace);
    CheckPairs("view", op_.view);
    for (const Argument& output : op_.interface.outputs) {
      if (definition_.is_backward) break;  // Its caller makes the outputs.
      const Word& size = output.default_value;
      Check("output", {std::string(WithoutSuffix(size.text, ".size()")), size.where},
            kInputs | kAttributes);
    }
  }

 private:
  void CheckPairs(std::string_view key, const std::vector<WordPair>& pairs) const {
    for (const WordPair& pair : pairs) {
      Check(key, pair.from, kInputs);
      Check(key, pair.to, kOutputs);
    }
  }

  void Check(std::string_view key, const std::vector<Word>& names, unsigned sorts) const {
    for (const Word& name : names) Check(key, name, sorts);
  }

  void Check(std::string_view key, const Word& name, unsigned sorts) const {
    const Interface& interface = op_.interface;
    auto is = [&](Sort sort, const std::vector<Argument>& arguments) {
      return (sorts & sort) != 0 && FindArgument(arguments, name.text) != nullptr;
    };
    if (!IsIdentifier(name.text) || is(kInputs, interface.inputs) ||
        is(kAttributes, interface.attributes) || is(kOutputs, interface.outputs) ||
        IsOneOf(Folded(name.text), {"true", "false", "nullptr"}))
      return;
    const Argument* other = definition_.FindArgument(name.text);
    const std::string_view wanted = other == nullptr       ? "argument"
                                    : sorts == kInputs     ? "input"
                                    : sorts == kOutputs    ? "output"
                                    : sorts == kAttributes ? "attribute"
                                                           : "input or attribute";
    // The static generator reads no `infer_meta.param`, and a capital may begin a function's name.
    const bool certain =
        !(static_only_ && key == "infer_meta.param") &&
        !(key == "data_type" && name.text[0] <= 'Z' && definition_.family->feeds == kPir);
    const Draft draft = report_.Add(ErrorIf(certain), definition_.Name(), name.where,
                                    "`{}` names `{}`, which is no {} of `{}`", key, name.text,
                                    wanted, definition_.Name());
    if (other == nullptr)
      draft.Suggest(name.text, NamesOf(interface),
                    "its arguments are " + Listed(NamesOf(interface)));
  }

  const Definition& definition_;
  const OpEntry& op_;
  bool static_only_;
  Report& report_;
};

}  // namespace

void UnknownName(const Project& project, Report& report) {
  for (const Definition& definition : project.Definitions()) {
    if (definition.op->interface.readable)
      NameChecker(definition, IsStaticOnly(project, definition), report).Run();
  }
}

}  // namespace opmigrate::rules
