#include <fmt/format.h>

#include <map>

#include "report/operator.h"
#include "rules/shared/pairing.h"
#include "support/lists.h"
#include "support/strings.h"
#include "support/unicode.h"

namespace opmigrate {
namespace {

struct SideBySide {
  std::string heading;
  std::string left;
  std::string right;
  bool differs = false;
};

std::string Spelled(const Slot& slot, bool yaml) {
  std::string text = yaml && !slot.yaml_name.empty() ? slot.yaml_name : slot.name;
  const std::vector<std::pair<bool, std::string>> flags = {{slot.list, "list"},
                                                           {slot.optional, "optional"},
                                                           {slot.intermediate, "intermediate"},
                                                           {slot.extra, "extra"}};
  std::vector<std::string> set;
  for (const auto& [on, word] : flags) {
    if (on) set.push_back(word);
  }
  return set.empty() ? text : fmt::format("{} ({})", text, Join(set));
}

std::string Spelled(const Attribute& attribute, bool yaml) {
  std::string text = yaml ? attribute.yaml_type + " " + attribute.yaml_name
                          : attribute.type + " " + attribute.name;
  if (attribute.default_value) text += " = " + ToString(*attribute.default_value);
  std::vector<std::string> notes = Texts(attribute.checkers);
  if (attribute.support_tensor) notes.emplace_back("or a tensor");
  if (attribute.extra) notes.emplace_back("extra");
  return notes.empty() ? text : fmt::format("{} ({})", text, Join(notes));
}

// Either side may be missing.
class Rows {
 public:
  Rows(const OpSchema* left, const OpSchema* right, std::vector<Difference> differences)
      : left_(left), right_(right), differences_(std::move(differences)) {
    Arguments("inputs", &OpSchema::inputs);
    Arguments("attributes", &OpSchema::attributes);
    Arguments("outputs", &OpSchema::outputs);
    Part("dtype", Aspect::kKernelDtype,
         [](const OpSchema& schema) { return schema.runs_itself ? "" : DescribeDtype(schema); });
    Part("backend", Aspect::kKernelBackend, [](const OpSchema& schema) {
      return schema.runs_itself ? "" : DescribeBackend(schema.kernel_key);
    });
    Part("shapes", Aspect::kInferShape, [](const OpSchema& schema) {
      return schema.infer_meta.empty() && schema.infer_shape.Known() ? "a hand-written InferShape"
                                                                     : schema.infer_meta.text;
    });
    Part("in place", Aspect::kInplace, [](const OpSchema& schema) {
      return Join(Map(schema.inplace,
                      [](const WordPair& pair) { return pair.from.text + " -> " + pair.to.text; }));
    });
    Part("no buffer", Aspect::kNoNeedBuffer,
         [](const OpSchema& schema) { return Join(Texts(schema.no_need_buffer)); });
    Part("gradient", Aspect::kComposite, [](const OpSchema& schema) {
      const std::string own = schema.gradient ? schema.gradient->op.text : "";
      return schema.composite.empty() ? own : own + (own.empty() ? "composite" : ", composite");
    });
  }

  const std::vector<SideBySide>& All() const { return rows_; }

 private:
  template <typename Item>
  void Arguments(std::string heading, std::vector<Item> OpSchema::*list) {
    std::vector<std::string> names;
    for (const OpSchema* side : {left_, right_}) {
      for (size_t i = 0; side != nullptr && i < (side->*list).size(); ++i)
        AddOnce(names, (side->*list)[i].name);
    }
    for (const std::string& name : names) {
      auto cell = [&](const OpSchema* side, bool yaml) {
        const Item* item = side != nullptr ? Find(side->*list, name, &Item::name) : nullptr;
        return item != nullptr ? Spelled(*item, yaml) : "";
      };
      const bool differs = std::ranges::any_of(differences_, [&](const Difference& item) {
        return item.subject == name && item.aspect <= Aspect::kChecker;
      });
      rows_.push_back(
          {std::exchange(heading, ""), cell(left_, false), cell(right_, true), differs});
    }
  }

  template <typename Describe>
  void Part(std::string heading, Aspect aspect, Describe describe) {
    SideBySide row{std::move(heading), left_ != nullptr ? describe(*left_) : "",
                   right_ != nullptr ? describe(*right_) : "",
                   Has(differences_, aspect, &Difference::aspect)};
    if (!row.left.empty() || !row.right.empty()) rows_.push_back(std::move(row));
  }

  const OpSchema* left_;
  const OpSchema* right_;
  std::vector<Difference> differences_;
  std::vector<SideBySide> rows_;
};

size_t WidthOf(std::string_view text) { return DisplayWidth(DecodeUtf8(text)); }

std::string Heading(std::string_view heading, const Painter& paint) {
  return "  " + paint(Ink::kFaint, fmt::format("{:<12}", heading));
}

std::string Comparison(const Project& project, const Operator& op, const Painter& paint) {
  const Definition* entry = op.generated != nullptr  ? op.generated
                            : op.definitions.empty() ? nullptr
                                                     : op.definitions[0];
  rules::Pairing pairing;
  if (entry != nullptr)
    pairing = op.hand_written != nullptr ? rules::Pair(project, op, *entry)
                                         : rules::Pairing{.yaml = entry->schema};
  const Rows rows(op.Schema(), entry != nullptr ? &pairing.yaml : nullptr, pairing.differences);
  const std::string left_title = op.hand_written != nullptr ? "C++"
                                 : op.generated != nullptr  ? "Generated C++"
                                                            : "";
  constexpr size_t kWidest = 52;
  size_t width = left_title.size();
  for (const SideBySide& row : rows.All())
    width = std::max(width, std::min(WidthOf(row.left), kWidest));
  auto line = [&](const SideBySide& row, Ink ink) {
    const std::string gap(width - std::min(width, WidthOf(row.left)), ' ');
    const std::string right = row.right.empty() && !row.differs
                                  ? ""
                                  : gap +
                                        (row.differs ? paint(Ink::kYellow, " ≠ ")
                                         : width > 0 ? "   "
                                                     : "") +
                                        paint(ink, row.right.empty() ? "none" : row.right);
    return Heading(row.heading, paint) + paint(ink, row.left) + right + '\n';
  };
  std::string text =
      line({"", left_title,
            entry != nullptr ? fmt::format("YAML ({})", Join(GraphsOf(project, *entry))) : ""},
           Ink::kBold);
  for (const SideBySide& row : rows.All()) text += line(row, Ink::kPlain);
  return text;
}

std::string Listing(std::string_view heading, const std::vector<std::string>& lines,
                    const Painter& paint) {
  std::string text;
  for (const std::string& line : lines)
    text += Heading(text.empty() ? heading : "", paint) + Printable(line) + '\n';
  return text;
}

std::vector<std::string> Calls(const OpSchema& schema) {
  constexpr size_t kMostShown = 4;
  std::vector<std::string> calls;
  for (const Signature& signature : schema.signatures)
    AddOnce(calls, ToString(signature) + (signature.for_infer_meta ? " (for the InferMeta)" : ""));
  if (const size_t count = calls.size(); count > kMostShown + 1) {
    calls.resize(kMostShown);
    calls.push_back(fmt::format("and {} more: see `--format json`", count - kMostShown));
  }
  return calls;
}

}  // namespace

std::vector<std::string> KernelsAsLines(const std::vector<const Kernel*>& kernels) {
  // The arms of an `#if` register one kernel several times.
  std::vector<std::pair<std::string, std::vector<std::string>>> merged;
  size_t width = 0;
  for (const Kernel* kernel : kernels) {
    const bool plain = IsOneOf(kernel->layout, {"", "ALL_LAYOUT", "ONEDNN"});
    const std::string label = kernel->name + " " + kernel->backend +
                              (plain ? "" : " " + kernel->layout) +
                              (kernel->IsFunction() ? "" : " (class)");
    width = std::max(width, label.size());
    auto* known = Find(merged, label, [](const auto& item) { return item.first; });
    if (known == nullptr) known = &merged.emplace_back(label, std::vector<std::string>());
    for (const std::string& dtype : DtypesOf(*kernel)) AddOnce(known->second, dtype);
  }
  return Map(merged, [&](const auto& item) {
    return std::string(Trim(fmt::format("{:<{}}  {}", item.first, width, Join(item.second, " "))));
  });
}

std::string OperatorAsText(const Project& project, const std::vector<const Operator*>& meanings,
                           Places& places, const Painter& paint) {
  const Operator& op = *meanings[0];
  auto label = [&](const Location& where) {
    const Place place = places.Of(where);
    return fmt::format("{}:{}", place.path, place.line);
  };
  std::string text =
      fmt::format("{}{}: {}\n\n", paint(Ink::kBold, op.legacy_name),
                  op.name != op.legacy_name ? Printable(" (`" + op.name + "` in YAML)") : "",
                  op.Schema() != nullptr ? OriginOf(op) : "in YAML only, with no static operator");
  text += Comparison(project, op, paint) + '\n';
  if (const OpSchema* schema = op.Schema()) {
    text += Listing("calls", Calls(*schema), paint);
    if (!schema->extra_attributes.empty())
      text += Listing("extras", {Join(Map(schema->extra_attributes, &Attribute::name))}, paint);
    if (!schema->versions.empty())
      text += Listing("versions", {Counted(schema->versions.size(), "checkpoint")}, paint);
    text += Listing("unknown",
                    Map(schema->unknown,
                        [](const Unknown& item) {
                          return fmt::format("{}: {}", NameOf(item.part), item.reason.text);
                        }),
                    paint);
  }
  text += Listing("kernels", KernelsAsLines(KernelsOf(project, op)), paint);
  std::vector<std::string> sources;
  if (op.hand_written != nullptr) sources.push_back(label(op.hand_written->schema.where));
  for (const Registration* mapping :
       project.Cpp().Named(Registration::Kind::kMapping, op.legacy_name))
    sources.push_back(label(mapping->Name().where));
  for (const Definition* definition : op.definitions)
    sources.push_back(
        fmt::format("{} ({})", label(definition->Where()), Join(GraphsOf(project, *definition))));
  if (!op.definitions.empty() && op.definitions[0]->compat != nullptr)
    sources.push_back(label(op.definitions[0]->compat->entry.name.where));
  text += Listing("defined in", sources, paint);
  for (const Operator* other : std::span(meanings).subspan(1)) {
    text += fmt::format(
        "\n{} {}\n", paint(Ink::kCyan, "note:"),
        Printable(fmt::format("in YAML, `{}` is another operator: see `opmigrate show {}`",
                              other->name, other->legacy_name)));
  }
  return text;
}

}  // namespace opmigrate
