#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/location.h"
#include "model/schema.h"

namespace opmigrate {

enum class Aspect : uint8_t {
  kSlotRemoved,
  kSlotAdded,
  kList,
  kOptional,
  kIntermediate,
  kExtra,
  kAttributeRemoved,
  kAttributeAdded,
  kType,
  kDefault,
  kSupportTensor,
  kChecker,
  kKernelDtype,
  kKernelBackend,
  kKernelDetail,
  kPlacement,
  kSignature,
  kInferShape,
  kVarType,
  kInplace,
  kNoNeedBuffer,
  kGradient,
  kComposite,
  kVersion,
  kUnknown,  // One side could not be read, so they may or may not differ.
};

// The side of a difference that lacks the thing.
inline constexpr const char* kAbsent = "absent";

struct Difference {
  Aspect aspect;
  std::string subject;  // The legacy name of the slot or attribute, where it concerns one.
  std::string what;     // "input `X`"
  Word first;           // "optional"
  Word second;          // "required"

  bool of_input = false;  // For a slot: it is no output.
  bool custom = false;    // A side is code of its own, which may come to the same.

  bool IsGain() const { return first.text == kAbsent; }
  bool IsLoss() const { return second.text == kAbsent; }
  // "input `X` is optional in the Maker but required in the YAML"
  std::string Describe(std::string_view first_side, std::string_view second_side) const;
};

// Every way in which two definitions of one operator differ. "Removed" is in `first` alone.
std::vector<Difference> Compare(const OpSchema& first, const OpSchema& second);

}  // namespace opmigrate
