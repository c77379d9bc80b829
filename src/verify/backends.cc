#include "verify/backends.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/lists.h"
#include "support/strings.h"
#include "verify/cases_file.h"
#include "verify/derive.h"
#include "verify/mapping.h"

namespace opmigrate::verify {
namespace {

constexpr char kPlain[] = "plain";

std::vector<std::string> SourcesFor(const Subject& subject, Device device) {
  std::vector<std::string> paths;
  for (const auto& [name, kernel] : subject.kernels) {
    for (const KernelSource& source : kernel.sources) {
      if ((source.backend == "CPU") == (device == Device::kCpu)) AddOnce(paths, source.path);
    }
  }
  return paths;
}

// The forward kernel's dtype, as far as the usage shows it.
std::string KernelDtype(const harness::Step& step, const Usage& usage) {
  return step.dtype_from.empty() ? step.dtype : usage.inputs.at(step.dtype_from).at(0).dtype;
}

class Session {
 public:
  Session(const Subject& subject, const std::vector<NamedUsage>& cases, const Toolchain& tools,
          const Options& options, Result& result)
      : subject_(subject),
        cases_(cases),
        tools_(tools),
        sdk_(tools.sdk),
        options_(options),

        result_(result),
        dtypes_(DtypesToRun(subject, options)),
        valid_{.seed = options.seed,
               .timeout_seconds = options.timeout_seconds,
               .sdk_is_release = sdk_.is_release} {}

  void Run() {
    if (const auto library = Build(result_.cpu)) {
      RunOnCpu(*library);
      result_.bundle.push_back({subject_.name, Device::kCpu, *library, valid_});
    }
    if (!options_.gpu || !sdk_.no_gpu.empty()) {
      result_.gpu.reason = options_.gpu ? sdk_.no_gpu : "--no-gpu was given";
    } else if (const auto library = Build(result_.gpu)) {
      RunOnGpu(*library);
      result_.bundle.push_back({subject_.name, Device::kGpu, *library, valid_});
    }
  }

 private:
  std::optional<std::filesystem::path> Build(BackendResult& backend) {
    backend.sources = SourcesFor(subject_, backend.device);
    if (backend.sources.empty() || dtypes_.empty()) {
      const Unknown* unknown =
          Find(subject_.new_chain[0].unknown, Part::kSignatures, &Unknown::part);
      backend.reason = unknown != nullptr
                           ? "its kernel signature is unknown: " + unknown->reason.text
                           : fmt::format("{} has no phi function kernel for the {}", subject_.name,
                                         backend.device == Device::kCpu ? "CPU" : "GPU");
      backend.sources.clear();
      return std::nullopt;
    }
    for (const auto& [name, source] : subject_.infer_metas) AddOnce(backend.sources, source.path);
    std::vector<std::string> dtypes = dtypes_;
    for (const NamedUsage& named : cases_) {
      const harness::Step forward = MapUsage(subject_, subject_.Reference(), named.usage).steps[0];
      if (forward.error.empty()) AddOnce(dtypes, KernelDtype(forward, named.usage));
    }
    try {
      const Harness built = BuildHarness(subject_, tools_, backend.device, dtypes);
      Append(backend.sources, built.helpers);

      valid_.same_source = built.same_source;
      backend.status = Status::kBuiltNotRun;
      return built.library;
    } catch (const BuildFailure& failure) {
      backend.reason = failure.what();
      return std::nullopt;
    }
  }

  // A tensor attribute that decides the dtype picks a kernel that cannot read the real input.
  void CheckDecider(const Usage& usage, harness::Case& test) const {
    harness::Step& step = test.old_steps.empty() ? test.new_steps[0] : test.old_steps[0];
    if (!step.error.empty() || step.dtype_from.empty() || Has(step.inputs, step.dtype_from)) return;
    const auto data =
        std::ranges::find_if(step.inputs, [](const auto& name) { return !name.empty(); });
    const bool is_attribute = Has(step.attributes, step.dtype_from, &harness::Attribute::name);
    if (!is_attribute || data == step.inputs.end() ||
        KernelDtype(step, usage) == usage.inputs.at(*data).at(0).dtype)
      return;
    step.error =
        fmt::format("{} takes its kernel's dtype from the tensor attribute {}, not from {}",
                    step.op, step.dtype_from, *data);
    // A migration that keeps the fault is faithful, so it is only noted then.
    test.must_run = test.must_run || test.old_steps.empty();
  }

  // No input could make such a branch work.
  void CheckRegistered(harness::Case& test) const {
    harness::Step& step = test.new_steps[0];
    if (!step.error.empty() || Lookup(subject_.kernels, step.kernel).registered) return;
    step.error = fmt::format("{} maps this input to the kernel {}, which nothing registers",
                             step.op, step.kernel);
    test.old_steps.clear();
    test.must_run = true;
  }

  // Runs alternatives and records what came of them. Returns the usage that passed last, if any.
  const Usage* Try(const std::filesystem::path& library, const std::vector<NamedUsage>& usages,
                   const std::string& dtype) {
    refusals_.assign(usages.size(), "");
    if (usages.empty()) return nullptr;
    harness::Plan plan = valid_;
    plan.cases.clear();
    for (const NamedUsage& named : usages) {
      harness::Case& test = plan.cases.emplace_back(MakeCase(subject_, named));
      CheckDecider(named.usage, test);
      CheckRegistered(test);
      if (dtypes_.size() > 1) test.name += " (" + dtype + ")";
    }
    const Usage* passed = nullptr;
    for (const harness::Result& outcome : RunHarness(library, sdk_, Device::kCpu, plan).results) {
      const harness::Case& test = plan.cases.at(outcome.index);
      const NamedUsage& named = usages[outcome.index];
      if (outcome.verdict == harness::kRejected) {
        refusals_[outcome.index] = outcome.message;
        if (!named.incidental) rejections_.try_emplace(test.name, outcome.message);
        continue;
      }
      rejections_.erase(test.name);
      valid_.cases.push_back(test);
      names_.push_back({named.name, test.description, dtype});
      Record(outcome, names_.back(), result_.cpu);
      if (outcome.verdict == harness::kFailed) return nullptr;
      passed = &named.usage;
      const std::vector<int> branches =
          MapUsage(subject_, subject_.Reference(), named.usage).branches;
      for (size_t i = 0; i < outcome.kernels.size() && i < branches.size(); ++i)
        taken_.emplace(i, branches[i]);
    }
    return passed;
  }

  static void Record(const harness::Result& outcome, CaseResult test, BackendResult& backend) {
    test.kernels = outcome.kernels;
    if (outcome.verdict == harness::kFailed) {
      backend.status = Status::kFailed;
      backend.reason = outcome.message;
      backend.failed = std::move(test);
      return;
    }
    backend.passed.push_back(std::move(test));
    for (const std::string& comparison : outcome.comparisons)
      AddOnce(backend.comparisons, comparison);
    for (const std::string& note : outcome.notes) AddOnce(backend.notes, note);
  }

  std::optional<Usage> FindPlain(const std::filesystem::path& library, const std::string& dtype) {
    std::optional<Usage> found;
    size_t batches = 0;
    SearchPlainUsage(subject_, dtype, [&](const std::vector<Usage>& usages) {
      if (++batches == 2) options_.progress("trying more shapes and values");
      std::optional<std::vector<std::string>> reasons(std::in_place, usages.size());
      std::vector<NamedUsage> guesses;
      std::vector<size_t> positions;
      for (size_t i = 0; i < usages.size(); ++i) {
        const harness::Step step = MapUsage(subject_, subject_.Reference(), usages[i]).steps[0];
        (*reasons)[i] = step.error;
        // One that is sure to be turned away gives the reason, should no other be valid.
        const bool first = batches == 1 && i == 0;
        if (!first && (!step.error.empty() || KernelDtype(step, usages[i]) != dtype)) continue;
        guesses.push_back({kPlain, usages[i]});
        positions.push_back(i);
      }
      if (const Usage* plain = Try(library, guesses, dtype)) found = *plain;
      for (size_t i = 0; i < positions.size(); ++i) (*reasons)[positions[i]] = refusals_[i];
      return found || result_.cpu.failed ? std::nullopt : reasons;
    });
    return found;
  }

  std::vector<NamedUsage> Chosen(std::vector<NamedUsage> usages) const {
    if (options_.only_case.empty()) return usages;
    return Filter(usages,
                  [&](const NamedUsage& named) { return named.name == options_.only_case; });
  }

  void RunOnCpu(const std::filesystem::path& library) {
    BackendResult& cpu = result_.cpu;
    options_.progress("running on the CPU");
    for (const std::string& dtype : cases_.empty() ? dtypes_ : std::vector{dtypes_[0]}) {
      std::optional<Usage> plain;
      if (cases_.empty()) {
        plain = FindPlain(library, dtype);
      } else {
        Try(library, Chosen(cases_), dtype);
        plain = cases_[0].usage;
      }
      if (plain && !cpu.failed) {
        std::vector<NamedUsage> variations = Chosen(Variations(subject_, *plain, dtype));
        std::erase_if(variations, [&](const NamedUsage& named) {
          return Has(cases_, named.name, &NamedUsage::name);
        });
        Try(library, variations, dtype);
      }
      if (cpu.failed) return;
    }
    if (!options_.only_case.empty() && !Has(cpu.passed, options_.only_case, &CaseResult::name)) {
      cpu.reason = fmt::format("no valid case is named `{}`", options_.only_case);
    } else if (cpu.passed.empty()) {
      cpu.reason =
          "no derived input is valid; the first was refused because " + rejections_.begin()->second;
      cpu.starting_cases =
          CasesFileText(subject_.Reference()[0], PlainUsages(subject_, dtypes_[0], 1)[0]);
    } else {
      Conclude();
    }
  }

  // Says what the cases that passed leave out.
  void Conclude() {
    BackendResult& cpu = result_.cpu;
    cpu.status = Status::kPassed;
    const Chain& chain = subject_.Reference();
    const auto ran = [&](size_t step) { return Has(taken_, step, &std::pair<size_t, int>::first); };
    const bool whole = options_.only_case.empty();
    if (whole && chain.size() > 1 && !ran(1)) {
      cpu.status = Status::kBuiltNotRun;
      const auto why = std::ranges::find_if(cpu.notes, [&](const std::string& note) {
        return note.starts_with(chain[1].name + " did not run");
      });
      cpu.reason = "the forward kernel passed, but " +
                   (why != cpu.notes.end() ? *why : chain[1].name + " did not run");
      cpu.starting_cases = cases_.empty() ? "- " + cpu.passed[0].input + "\n" : "";
    }
    for (size_t i = 0; i < chain.size(); ++i) {
      // One reason is enough, and none is needed for a step that ran in another case.
      size_t kept = ran(i) || (i == 1 && cpu.status != Status::kPassed) ? 1 : 0;
      std::erase_if(cpu.notes, [&](const std::string& note) {
        return note.starts_with(chain[i].name + " did not run") && kept++ > 0;
      });
      if (ran(i) && !ChoiceIsKnown(chain[i])) {
        AddOnce(cpu.notes, chain[i].name +
                               " chooses its dtype by custom code, which was not run: its first "
                               "input, or else its attribute `dtype`, decided");
      }
      for (size_t j = 0; whole && ran(i) && j < chain[i].signatures.size(); ++j) {
        const Signature& signature = chain[i].signatures[j];
        if (signature.for_infer_meta || taken_.contains({i, static_cast<int>(j)})) continue;
        AddOnce(cpu.notes, "no valid case reaches " + ToString(signature));
      }
    }
    if (!tools_.sdk_sources.Known()) {
      cpu.notes.push_back(
          fmt::format("this repository lacks the wheel's commit, so other sources were built only "
                      "if they differ from {}",
                      options_.against));
    }
    for (const auto& [name, why] : rejections_)
      cpu.notes.push_back(fmt::format("`{}` was not run: {}", name, why));
  }

  void RunOnGpu(const std::filesystem::path& library) {
    BackendResult& gpu = result_.gpu;
    if (result_.cpu.status != Status::kPassed) {
      gpu.reason = "it is compared with the CPU, which did not pass";
      return;
    }
    const harness::Results outcomes = RunHarness(library, sdk_, Device::kGpu, valid_);
    if (!outcomes.unavailable.empty()) {
      gpu.reason = "no GPU can be used: " + outcomes.unavailable;
      return;
    }
    for (const harness::Result& outcome : outcomes.results) {
      const CaseResult& test = names_.at(outcome.index);
      if (outcome.verdict == harness::kRejected) {
        gpu.notes.push_back(fmt::format("`{}` was not run: {}", test.name, outcome.message));
      } else {
        Record(outcome, test, gpu);
      }
    }
    if (gpu.failed) return;
    if (gpu.passed.empty()) {
      gpu.reason = "no case has a GPU kernel";
    } else {
      gpu.status = Status::kPassed;
    }
  }

  const Subject& subject_;
  const std::vector<NamedUsage>& cases_;
  const Toolchain& tools_;
  const Sdk& sdk_;
  const Options& options_;
  Result& result_;
  std::vector<std::string> dtypes_;
  harness::Plan valid_;                            // The cases that were not turned away.
  std::vector<CaseResult> names_;                  // One for each of them.
  std::map<std::string, std::string> rejections_;  // The first reason, by the name of the case.
  std::vector<std::string> refusals_;              // By the usages last tried.
  std::set<std::pair<size_t, int>> taken_;         // Step and branch, on the reference side.
};

}  // namespace

std::vector<std::string> DtypesToRun(const Subject& subject, const Options& options) {
  const OpSchema& schema = subject.Reference()[0];
  std::vector<std::string> dtypes = Filter(Dtypes(), [&](const std::string& dtype) {
    return std::ranges::any_of(schema.signatures, [&](const Signature& signature) {
      return Has(DtypesOf(Lookup(subject.kernels, signature.kernel.text)), dtype);
    });
  });
  if (schema.kernel_key.dtype == KernelKey::Dtype::kConstant && !dtypes.empty()) {
    dtypes = {DtypeFromEnumerator(schema.kernel_key.first)};
  }
  if (options.dtype == "all" || dtypes.empty()) return dtypes;
  if (options.dtype.empty()) return {dtypes[0]};
  if (Has(dtypes, options.dtype)) return {options.dtype};
  throw Error(fmt::format("{} has no {} kernel", subject.name, options.dtype),
              "it has " + Listed(dtypes));
}

void BuildAndRun(const Subject& subject, const std::vector<NamedUsage>& cases,
                 const Toolchain& tools, const Options& options, Result& result) {
  Session(subject, cases, tools, options, result).Run();
}

}  // namespace opmigrate::verify
