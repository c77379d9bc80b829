#pragma once

#include <map>
#include <string>

#include "model/value.h"
#include "verify/runtime/plan.h"

namespace opmigrate::verify {

// What an operator sees when it runs: the variable in each slot, and its attributes.
struct Frame {
  std::map<std::string, harness::Output> inputs;
  std::map<std::string, harness::Output> outputs;
  std::map<std::string, harness::Attribute> attributes;
  bool for_infer_meta = false;  // The sig function is asked for InferMeta's arguments.
};

// An expression of a sig function, with its questions to the context answered as at run time.
// What cannot be answered stays a term.
Value Evaluate(const Value& expression, const Frame& frame);

}  // namespace opmigrate::verify
