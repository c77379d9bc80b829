#pragma once

#include <string>
#include <vector>

#include "rewriters/dialect.h"
#include "rewriters/entry_draft.h"
#include "rewriters/kernel_call.h"
#include "rewriters/migration.h"
#include "support/lists.h"

namespace opmigrate {

// One entry in the making: the forward operator's, or that of a gradient of some order.
struct Link {
  const HandWritten* op = nullptr;   // Null for a gradient that registers no operator.
  const Definition* base = nullptr;  // The dygraph or PIR entry that it is modelled on.
  bool invokes = false;              // The grad maker makes a forward operator.
  KernelCall call;
  EntryDraft entry;
  bool manual_signature = false;
  std::string key_function;
  bool has_one_dtype = false;  // So it is all the same which input decides the kernel.
  std::string maker_name;  // For one that invokes: what the generator names its grad maker after.

  // The static operator has no such gradient, but it comes along with the entry above it.
  bool IsCarried() const { return op == nullptr && !invokes; }
  const std::string& LegacyName() const {
    return op != nullptr ? op->schema.name : invokes ? maker_name : entry.name;
  }
};

// A GetExpectedKernelType as a free function.
struct KeyFunction {
  std::string name;
  std::string context;  // The name of its ExecutionContext.
  std::string body;
  std::vector<std::pair<std::string, std::string>> helpers;  // What it uses: name and code.
  std::vector<Include> includes;
};

// One operator's migration, before it becomes edits.
struct Draft {
  const Project& project;
  const Dialect& dialect;
  OperatorPlan plan;
  std::vector<Link> links;              // By order: the forward operator first.
  const CompatEntry* compat = nullptr;  // As it is now.
  const Family* family = nullptr;       // Whose files get the entries.
  bool moves_base = false;              // The entries are the base's own, not copies.
  // The base must serve the static operator too, so what it says for the dygraph API stays.
  bool keeps_base = false;
  std::string why_not_shared;           // If the base could have been moved, but for this.
  const HandWritten* orphan = nullptr;  // A gradient beside the operator that nothing makes.
  std::vector<Setting> compat_settings;
  bool has_plain_scalar = false;  // Under `scalar` in op_compat, with no tensor that stands for it.
  std::vector<KeyFunction> key_functions;
  std::vector<Edit> cpp_edits;

  bool ListsAsManual(std::string_view name) const {
    return compat != nullptr && Has(compat->manual_signature, StemOf(name),
                                    [](const Word& word) { return StemOf(word.text); });
  }

  // The other forward operator that a gradient is, or null.
  const Operator* Invoked() const {
    for (size_t order = 1; order < links.size(); ++order) {
      const Operator* target =
          links[order].invokes
              ? project.OperatorNamed(links[order - 1].op->schema.gradient->op.text)
              : nullptr;
      if (target != nullptr && target != plan.op) return target;
    }
    return nullptr;
  }

  void Block(std::string label, std::string message, Location where, std::string remedy) {
    if (!Has(plan.blockers, message, &Blocker::message))
      plan.blockers.push_back({std::move(label), std::move(message), where, std::move(remedy)});
  }
  void Lose(std::string label, const std::string& op, std::string message, Location where) {
    plan.losses.push_back({op, std::move(message), where, std::move(label)});
  }
};

}  // namespace opmigrate
