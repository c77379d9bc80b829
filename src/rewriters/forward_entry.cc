#include "rewriters/forward_entry.h"

#include <fmt/format.h>

#include <cctype>

#include "rewriters/attributes.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Role = Parameter::Role;

std::string SnakeCase(std::string_view name) {
  auto upper = [&](size_t i) {
    return i < name.size() && std::isupper(static_cast<unsigned char>(name[i])) != 0;
  };
  auto lower = [&](size_t i) {
    return i < name.size() && std::islower(static_cast<unsigned char>(name[i])) != 0;
  };
  std::string snake;
  for (size_t i = 0; i < name.size(); ++i) {
    if (upper(i) && i > 0 && !snake.ends_with('_') && (!upper(i - 1) || (i > 1 && lower(i + 1))))
      snake += '_';
    snake += IsWordChar(name[i]) ? static_cast<char>(std::tolower(name[i])) : '_';
  }
  return snake.empty() || IsDigit(snake[0]) ? "_" + snake : snake;
}

// Inputs, attributes or outputs, wherever they are kept.
struct Section {
  Role role;
  std::string_view key;
  std::vector<DraftArgument> DraftInterface::*draft;
  std::vector<Argument> Interface::*entry;
  std::vector<WordPair> CompatEntry::*compat;
  std::vector<Alternatives> Signature::*signature;
};

constexpr std::array<Section, 3> kSections = {{
    {Role::kInput, "inputs", &DraftInterface::inputs, &Interface::inputs, &CompatEntry::inputs,
     &Signature::inputs},
    {Role::kOutput, "outputs", &DraftInterface::outputs, &Interface::outputs, &CompatEntry::outputs,
     &Signature::outputs},
    {Role::kAttribute, "attrs", &DraftInterface::attributes, &Interface::attributes,
     &CompatEntry::attributes, &Signature::attributes},
}};

class ForwardDrafter {
 public:
  explicit ForwardDrafter(Draft& draft)
      : draft_(draft),
        link_(draft.links[0]),
        schema_(link_.op->schema),
        interface_(link_.entry.interface) {}

  void Run() {
    ListArguments();
    for (const Section& section : kSections) {
      if (link_.base != nullptr) MatchBase(section);
    }
    for (const Section& section : kSections) Name(section);
    for (DraftArgument& argument : interface_.attributes) {
      if (const Attribute* attribute = AttributeNamed(argument.legacy))
        DraftAttribute(draft_, *attribute, argument);
    }
    for (const Section& section : kSections) {
      if (link_.base != nullptr) FollowBase(section);
    }
    OrderAttributes();
    FillDefaults(interface_.attributes, link_.base);
    Flag();
    if (interface_.inputs.empty() && interface_.attributes.empty()) {
      draft_.Block("no arguments",
                   "the generator cannot parse an entry with no input and no attribute",
                   schema_.where, "give the operator an attribute");
    }
  }

 private:
  const Attribute* AttributeNamed(std::string_view name) const {
    const Attribute* declared = schema_.Attr(name);
    return declared != nullptr ? declared : Find(schema_.extra_attributes, name, &Attribute::name);
  }

  Strings Passed(Role role) const {
    const KernelCall& call = link_.call;
    if (role == Role::kAttribute) return Map(call.attributes, &PassedAttribute::name);
    return role == Role::kInput ? call.inputs : call.outputs;
  }

  // The kernel's arguments in its order, then the rest of the Maker's.
  void ListArguments() {
    auto add = [](std::vector<DraftArgument>& list, const Slot* slot) {
      if (slot != nullptr && !Has(list, slot->name, &DraftArgument::legacy))
        list.push_back({.type = slot->list ? "Tensor[]" : "Tensor", .legacy = slot->name});
    };
    for (const std::string& name : link_.call.inputs) add(interface_.inputs, schema_.Input(name));
    for (const Slot& slot : schema_.inputs) {
      if (!IsCompanion(slot.name)) add(interface_.inputs, &slot);
    }
    for (const std::string& name : link_.call.outputs)
      add(interface_.outputs, schema_.Output(name));
    for (const Slot& slot : schema_.outputs) add(interface_.outputs, &slot);

    Strings names = Filter(Passed(Role::kAttribute), [&](const std::string& name) {
      return AttributeNamed(name) != nullptr;
    });
    for (const Attribute& attribute : schema_.attributes) {
      if (!Has(names, attribute.name) && !BecomesExtra(attribute)) names.push_back(attribute.name);
    }
    for (const std::string& name : names) {
      if (!Has(interface_.attributes, name, &DraftArgument::legacy))
        interface_.attributes.push_back({.legacy = name});
    }
  }

  bool IsCompanion(const std::string& input) const {
    const Slot* generated =
        draft_.plan.op->generated != nullptr ? link_.base->schema.Input(input) : nullptr;
    if (generated != nullptr && !generated->supplies.empty()) return true;
    return !Has(link_.call.inputs, input) &&
           std::ranges::any_of(link_.call.attributes, [&](const PassedAttribute& passed) {
             const Attribute* attribute = AttributeNamed(passed.name);
             if (attribute == nullptr) return false;
             if (IsOneOf(attribute->type, {"int[]", "int64_t[]"}) && passed.tensors == input)
               return true;
             return passed.tensor == input &&
                    (!attribute->type.ends_with("[]") || attribute->type.starts_with("int"));
           });
  }

  bool BecomesExtra(const Attribute& attribute) {
    const std::string value =
        attribute.default_value ? DefaultText(*attribute.default_value, attribute.type) : "";
    if (!attribute.extra || value.empty() || !IsPlainType(attribute.type) ||
        !IsIdentifier(attribute.name))
      return false;
    if (!Has(schema_.extra_attributes, attribute.name, &Attribute::name)) {
      draft_.compat_settings.push_back(
          {"extra.attrs",
           YamlScalar(fmt::format("{} {} = {}", attribute.type, attribute.name, value), true),
           true});
    }
    return true;
  }

  const std::vector<WordPair>& Aliases(const Section& section) const {
    static const std::vector<WordPair> kNone;
    return draft_.compat != nullptr ? draft_.compat->*section.compat : kNone;
  }

  bool IsForPir(std::string_view name, std::string_view legacy) const {
    const Attribute* attribute = AttributeNamed(legacy);
    return attribute != nullptr && !draft_.keeps_base && WouldGainTensor(draft_, *attribute, name);
  }

  // Finds each argument in the base entry, by the surest sign first.
  void MatchBase(const Section& section) {
    const OpEntry& base = *link_.base->op;
    const std::vector<Argument>& own = base.interface.*section.entry;
    std::vector<DraftArgument>& arguments = interface_.*section.draft;
    auto match = [&](std::string_view legacy, const std::string& name) {
      DraftArgument* argument = Find(arguments, legacy, &DraftArgument::legacy);
      const PassedAttribute* passed = Find(link_.call.attributes, legacy, &PassedAttribute::name);
      if ((passed != nullptr && passed->varies && name != legacy) ||
          (section.role == Role::kAttribute && IsForPir(name, legacy)))
        return;
      if (argument != nullptr && argument->base.empty() && FindArgument(own, name) != nullptr &&
          !Has(arguments, name, &DraftArgument::base))
        argument->name = argument->base = name;
    };
    // A sig function may pass its attributes in the wrong order, which renames none of them.
    auto match_by_position = [&](const std::string& legacy, const std::string& name) {
      if (section.role != Role::kAttribute || legacy == name ||
          FindArgument(own, legacy) == nullptr)
        match(legacy, name);
    };
    const Strings passed =
        Filter(section.role == Role::kOutput ? Texts(Map(own, &Argument::name))
                                             : KeyOf(base, "kernel.param"),
               [&](const std::string& name) { return FindArgument(own, name) != nullptr; });
    for (const Signature& branch : schema_.signatures) {
      const std::vector<Alternatives>& fed = branch.*section.signature;
      if (base.kernels.empty() || branch.kernel.text != base.kernels[0].kernel.text ||
          fed.size() != passed.size())
        continue;
      for (size_t i = 0; i < fed.size(); ++i) {
        const bool varies = section.role == Role::kAttribute && i < link_.call.attributes.size() &&
                            link_.call.attributes[i].varies;
        for (const Word& legacy : fed[i]) {
          if (!varies) match_by_position(legacy.text, passed[i]);
        }
      }
    }
    for (const WordPair& alias : Aliases(section)) match(alias.to.text, alias.from.text);
    for (const Argument& candidate : own) {
      for (const DraftArgument& argument : arguments) {
        const Parameter* parameter = link_.call.ParameterFor(section.role, argument.legacy);
        if (Folded(argument.legacy) == Folded(candidate.name.text))
          match(argument.legacy, candidate.name.text);
        if (parameter != nullptr && parameter->name.text == candidate.name.text)
          match_by_position(argument.legacy, candidate.name.text);
      }
    }
  }

  // Other entries of this name go by the same op_compat entry.
  bool IsFree(const std::string& name, const std::string& legacy) const {
    if (interface_.With(&DraftArgument::name, name) != nullptr || IsForPir(name, legacy))
      return false;
    if (link_.base != nullptr && link_.base->FindArgument(name) != nullptr) return false;
    return std::ranges::all_of(kSections, [&](const Section& section) {
      return std::ranges::none_of(Aliases(section), [&](const WordPair& alias) {
        return alias.from.text == name && alias.to.text != legacy;
      });
    });
  }

  void Name(const Section& section) {
    for (DraftArgument& argument : interface_.*section.draft) {
      if (argument.name.empty()) {
        const WordPair* alias = Find(Aliases(section), argument.legacy,
                                     [](const WordPair& pair) { return pair.to.text; });
        const bool keeps = section.role == Role::kAttribute && IsIdentifier(argument.legacy);
        std::string name = alias != nullptr && IsFree(alias->from.text, argument.legacy)
                               ? alias->from.text
                           : keeps ? argument.legacy
                                   : SnakeCase(argument.legacy);
        while (!IsFree(name, argument.legacy))
          name += section.role == Role::kInput    ? "_in"
                  : section.role == Role::kOutput ? "_out"
                                                  : "_attr";
        argument.name = name;
      }
      const WordPair* alias = Find(Aliases(section), argument.name,
                                   [](const WordPair& pair) { return pair.from.text; });
      if ((alias != nullptr ? alias->to.text : argument.name) != argument.legacy)
        draft_.compat_settings.push_back(
            {fmt::format("{}.{}", section.key, argument.name), YamlScalar(argument.legacy, true)});
    }
  }

  void FollowBase(const Section& section) {
    const std::vector<Argument>& own = link_.base->op->interface.*section.entry;
    std::vector<DraftArgument>& arguments = interface_.*section.draft;
    for (const Argument& old : own) {
      DraftArgument* argument = Find(arguments, old.name.text, &DraftArgument::base);
      if (argument == nullptr && draft_.keeps_base) {
        arguments.push_back(
            {old.type.text, old.name.text, old.default_value.text, "", old.name.text});
      } else if (argument != nullptr && section.role == Role::kOutput &&
                 argument->type == old.type.text) {
        argument->value = link_.entry.Renamed(old.default_value.text, *link_.base->op).value_or("");
      }
    }
    OrderLikeBase(arguments, own,
                  section.role == Role::kOutput ? Map(arguments, &DraftArgument::legacy)
                                                : Passed(section.role));
  }

  // An attribute that no kernel takes may stand anywhere, so it needs no invented default.
  void OrderAttributes() {
    std::vector<DraftArgument>& attributes = interface_.attributes;
    const Strings passed = Passed(Role::kAttribute);
    auto first = std::ranges::find_if(
        attributes, [](const DraftArgument& item) { return !item.value.empty(); });
    std::stable_partition(first, attributes.end(), [&](const DraftArgument& item) {
      return item.value.empty() && item.base.empty() && !Has(passed, item.legacy);
    });
  }

  void Flag() {
    Table<Strings>& keys = link_.entry.keys;
    for (const bool is_input : {true, false}) {
      for (const DraftArgument& argument : is_input ? interface_.inputs : interface_.outputs) {
        const Slot* slot =
            is_input ? schema_.Input(argument.legacy) : schema_.Output(argument.legacy);
        auto flag = [&](const std::string& key, bool Slot::*field) {
          const bool inherits = draft_.keeps_base && !argument.base.empty() &&
                                (slot == nullptr || key == "intermediate");
          if (inherits ? Has(KeyOf(*link_.base->op, key), argument.base) : slot->*field)
            keys[key].push_back(argument.name);
        };
        flag("optional", &Slot::optional);
        if (!is_input) flag("intermediate", &Slot::intermediate);
        const auto listed = is_input ? &CompatEntry::extra_inputs : &CompatEntry::extra_outputs;
        if (slot != nullptr && slot->extra &&
            (draft_.compat == nullptr || !Has(draft_.compat->*listed, argument.name, &Word::text)))
          draft_.compat_settings.push_back(
              {is_input ? "extra.inputs" : "extra.outputs", argument.name, true});
      }
    }
  }

  Draft& draft_;
  Link& link_;
  const OpSchema& schema_;
  DraftInterface& interface_;
};

}  // namespace

void DraftForward(Draft& draft) { ForwardDrafter(draft).Run(); }

void OrderLikeBase(std::vector<DraftArgument>& arguments, const std::vector<Argument>& base,
                   const Strings& passed) {
  if (Has(arguments, "", &DraftArgument::base)) return;
  std::vector<DraftArgument> sorted = arguments;
  std::ranges::stable_sort(
      sorted, {}, [&](const DraftArgument& item) { return FindArgument(base, item.base); });
  auto order = [&](const std::vector<DraftArgument>& list) {
    return Filter(Map(list, &DraftArgument::legacy),
                  [&](const std::string& name) { return !name.empty() && Has(passed, name); });
  };
  if (order(sorted) == order(arguments)) arguments = std::move(sorted);
}

}  // namespace opmigrate
