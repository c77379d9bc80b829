#include "judge.h"

#include <algorithm>

#include "execute.h"

namespace opmigrate::harness {
namespace {

using Outcomes = std::vector<StepOutcome>;

struct Failure {
  std::string message;
};

void AddOnce(std::vector<std::string>& list, const std::string& item) {
  if (std::find(list.begin(), list.end(), item) == list.end()) {
    list.push_back(item);
  }
}

class Trial {
 public:
  Trial(const Plan& plan, const Case& test, size_t step_limit, const Checkpoint& checkpoint)
      : plan_(plan), test_(test), checkpoint_(checkpoint), valid_(step_limit) {
    setting_.input_seed = plan.seed;
  }

  Result Run(bool gpu) {
    try {
      const Outcomes reference = FindValidSteps();
      if (valid_ == 0) return result_;
      const Outcomes own = Execute(ReferenceSteps(), setting_, plan_.same_source);
      if (!CompareWithSdk(reference, own)) return result_;
      const Outcomes current = HasOld() ? CompareMappings(own) : own;
      CheckInferMeta(reference, current);
      if (gpu) {
        if (!CompareWithGpu(current)) return result_;
      } else {
        for (const StepOutcome& step : current) Record(step);
      }
      result_.verdict = kPassed;
    } catch (const Failure& failure) {
      result_.verdict = kFailed;
      result_.message = failure.message;
    }
    return result_;
  }

 private:
  bool HasOld() const { return !test_.old_steps.empty(); }

  const std::vector<Step>& ReferenceSteps() const {
    return HasOld() ? test_.old_steps : test_.new_steps;
  }

  Outcomes Execute(std::vector<Step> steps, const Setting& setting, bool trusted = false) {
    steps.resize(std::min(steps.size(), valid_));
    const auto announce = [&](size_t step, Code code, const std::string& what) {
      // Derived input may be unfit in ways that only a crash shows. That excuse holds for code that
      // is known to work, and for InferMeta, whose job it is to turn such input away; never for a
      // kernel that the checkout has changed.
      const bool excused =
          (trusted || (setting.released && code != Code::kCheckoutKernel)) && !test_.must_run;
      Result pending = result_;
      pending.index = static_cast<int64_t>(step);
      pending.verdict = excused ? kRejected : kFailed;
      pending.message = (code == Code::kReleasedKernel ? "the SDK's " : "") + what +
                        (setting.gpu ? " on the GPU" : "");
      checkpoint_(pending);
    };
    return harness::Execute(test_.variables, steps, setting, announce);
  }

  // Valid input is what the old mapping accepts, with the SDK's code wherever
  // there is any: a fault in the checkout cannot then make a case vanish.
  Outcomes FindValidSteps() {
    Setting released = setting_;
    released.released = true;
    Outcomes reference = Execute(ReferenceSteps(), released);
    const StepOutcome last = reference.back();
    if (last.error.empty()) return reference;
    valid_ = reference.size() - 1;
    reference.pop_back();
    if (last.defect || (valid_ == 0 && test_.must_run)) {
      throw Failure{last.error};
    }
    if (valid_ == 0) {
      result_.verdict = kRejected;
      result_.message = last.error;
    } else {
      result_.notes.push_back(ReferenceSteps()[valid_].op + " did not run: " + last.error);
    }
    return reference;
  }

  static void RequireFinished(const Outcomes& outcomes, const char* side) {
    if (outcomes.back().error.empty()) return;
    throw Failure{std::string(side) + ": " + outcomes.back().error};
  }

  static void Compare(const StepOutcome& expected, const char* expected_side,
                      const StepOutcome& actual, const char* actual_side, Tolerance tolerance,
                      const StepOutcome* repeat = nullptr) {
    for (const auto& [name, value] : expected.outputs) {
      const auto other = actual.outputs.find(name);
      if (other == actual.outputs.end()) {
        throw Failure{name + " is produced " + expected_side + " but not " + actual_side};
      }
      const std::string difference =
          Difference(value, expected_side, other->second, actual_side, tolerance,
                     repeat ? &repeat->outputs.at(name) : nullptr);
      if (!difference.empty()) {
        throw Failure{name + " of " + actual.kernel + ": " + difference};
      }
    }
  }

  Outcomes CompareMappings(const Outcomes& old) {
    Outcomes current = Execute(test_.new_steps, setting_);
    for (size_t i = 0; i < std::min(old.size(), current.size()); ++i) {
      if (!current[i].kernel.empty() && old[i].kernel != current[i].kernel) {
        throw Failure{"the old mapping chooses the kernel " + old[i].kernel +
                      " but the new one chooses " + current[i].kernel};
      }
    }
    RequireFinished(current, "the new mapping fails where the old one works");
    if (current.size() < old.size()) {
      throw Failure{"the new operator has no gradient " + test_.old_steps[current.size()].op};
    }
    for (size_t i = 0; i < old.size(); ++i) {
      Compare(old[i], "with the old mapping", current[i], "with the new one", Tolerance::kExact);
    }
    AddOnce(result_.comparisons, "old with new");
    return current;
  }

  // False when the input has proved unfit.
  bool CompareWithSdk(const Outcomes& reference, const Outcomes& own) {
    for (size_t i = 0; i < reference.size(); ++i) {
      try {
        if (!own[i].error.empty()) {
          throw Failure{"the checkout refuses what the SDK accepts: " + own[i].error};
        }
        // Without the SDK's kernel this still compares with its InferMeta.
        Compare(reference[i], "in the SDK", own[i], "in the checkout", Tolerance::kDtype);
      } catch (const Failure& failure) {
        if (!plan_.same_source || test_.must_run) throw;
        result_.index = static_cast<int64_t>(i);
        result_.verdict = kRejected;
        result_.message = "two builds of the same source disagree: " + failure.message;
        return false;
      }
      if (reference[i].released) AddOnce(result_.comparisons, "checkout with SDK");
    }
    return true;
  }

  void CheckInferMeta(const Outcomes& reference, const Outcomes& current) {
    for (size_t i = 0; i < current.size(); ++i) {
      if (current[i].inferred) {
        AddOnce(result_.comparisons, "InferMeta with kernel");
      }
      const std::string& mismatch = current[i].infer_meta_mismatch;
      if (mismatch.empty()) continue;
      if (!plan_.sdk_is_release || i >= reference.size() || !reference[i].released ||
          reference[i].infer_meta_mismatch != mismatch) {
        throw Failure{mismatch};
      }
      result_.notes.push_back(mismatch + ", as in the release");
    }
  }

  // False when the case has no GPU kernel to run.
  bool CompareWithGpu(const Outcomes& cpu) {
    Setting other = setting_;
    other.fill = '\x35';
    other.kernel_seed = 2;
    const Outcomes repeat = Execute(test_.new_steps, other);
    RequireFinished(repeat, "a second run on the CPU");

    other = setting_;
    other.gpu = true;
    Outcomes gpu = Execute(test_.new_steps, other);
    if (gpu.back().no_kernel) {
      if (gpu.size() == 1) {
        result_.verdict = kRejected;
        result_.message = gpu.back().error;
        return false;
      }
      result_.notes.push_back(gpu.back().error);
      gpu.pop_back();
    }
    RequireFinished(gpu, "on the GPU");
    result_.comparisons.clear();
    for (size_t i = 0; i < gpu.size(); ++i) {
      Compare(cpu[i], "on the CPU", gpu[i], "on the GPU", Tolerance::kDtype, &repeat[i]);
      for (const auto& [name, value] : cpu[i].outputs) {
        if (value.bytes != repeat[i].outputs.at(name).bytes) {
          result_.notes.push_back(name +
                                  " has random or unwritten elements; those were not "
                                  "compared with the CPU");
        }
      }
      result_.kernels.push_back(gpu[i].kernel);
    }
    AddOnce(result_.comparisons, "GPU with CPU");
    return true;
  }

  void Record(const StepOutcome& step) {
    result_.kernels.push_back(step.kernel);
    for (const auto& [name, value] : step.outputs) {
      if (!value.bytes.empty() &&
          value.bytes.find_first_not_of(setting_.fill) == std::string::npos) {
        result_.notes.push_back("for some input " + step.kernel + " leaves " + name + " unwritten");
      }
    }
  }

  const Plan& plan_;
  const Case& test_;
  const Checkpoint& checkpoint_;
  size_t valid_;  // How many steps the input is valid for.
  Setting setting_;
  Result result_;
};

}  // namespace

Result Judge(const Plan& plan, const Case& test, size_t step_limit, bool gpu,
             const Checkpoint& checkpoint) {
  return Trial(plan, test, step_limit, checkpoint).Run(gpu);
}

}  // namespace opmigrate::harness
