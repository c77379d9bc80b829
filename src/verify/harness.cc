#include "verify/harness.h"

#include <fmt/format.h>

#include <sstream>

#include "support/error.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/process.h"
#include "support/resources.h"
#include "support/strings.h"
#include "verify/usage.h"

namespace opmigrate::verify {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

constexpr std::string_view kRuntime = "src/verify/runtime/";

struct Unit {
  fs::path source;
  Strings flags;
};

bool IsKernelCode(std::string_view path) {
  return path.starts_with("paddle/phi/kernels/") || path.starts_with("paddle/phi/infermeta/");
}

std::map<std::string, std::string> RuntimeFiles() {
  std::map<std::string, std::string> files;
  for (const Resource& resource : Resources()) {
    if (!resource.path.starts_with(kRuntime)) continue;
    files.emplace(resource.path.substr(kRuntime.size()), resource.text);
  }
  return files;
}

std::string InferMetaTable(const Subject& subject) {
  std::string text = "#include \"registry.h\"\n";
  for (const auto& [name, source] : subject.infer_metas) {
    text += fmt::format(
        "#include \"{}\"\nstatic const bool added_{} = opmigrate::harness::AddInferMeta(\"{}\", "
        "&{});\n",
        source.header, name, name, source.qualified_name);
  }
  return text;
}

// The SDK has functions of the same names as the checkout's. Were the checkout's not private to
// the harness, the SDK's would run in their place and a broken kernel would pass. Only
// singletons are shared. InferMeta functions are named so that their twins can be looked up.
std::string VersionScript(const Subject& subject) {
  std::string text;
  for (const auto& [name, source] : subject.infer_metas)
    text += fmt::format(" _ZN*{}{}E*;", name.size(), name);
  return fmt::format(
      "{{ global: OpmigrateRun; _ZZ*Instance*; _ZGVZ*Instance*; *5kTypeE;{} local: *; }};\n", text);
}

std::string HintFor(std::string_view errors) {
  if (Contains(errors, "Eigen/") && Contains(errors, "No such file")) {
    return "\nInstall Eigen (libeigen3-dev), or check out the submodule third_party/eigen3.";
  }
  if (Contains(errors, "cblas.h")) return "\nInstall the CBLAS header (libblas-dev).";
  if (Contains(errors, "cudnn")) {
    return "\nPut the headers of the cuDNN that the SDK was built with in CPATH, and name an nvcc "
           "of its time in CUDACXX.";
  }
  return "";
}

class Builder {
 public:
  Builder(const Subject& subject, const Toolchain& tools, Device device)
      : subject_(subject),
        sdk_(tools.sdk),
        sdk_sources_(tools.sdk_sources),
        gpu_(device == Device::kGpu),
        cache_(tools.cache),
        runtime_(cache_.Keep(RuntimeFiles())) {
    std::map<std::string, std::string> kernel_files = subject.changed_files;
    std::erase_if(kernel_files, [](const auto& file) { return !IsKernelCode(file.first); });
    if (!kernel_files.empty()) changed_ = cache_.Keep(kernel_files);
  }

  Harness Build(const Strings& dtypes) {
    // The likeliest to fail and the slowest come first.
    AddKernels(dtypes);
    for (const auto& [name, source] : subject_.infer_metas) {
      if (!Has(units_, SourceOf(source.path), &Unit::source)) {
        units_.push_back({SourceOf(source.path), Selection({}, {}, {"CPU"})});
      }
    }
    units_.push_back({runtime_ / "execute.cc"});
    units_.push_back({cache_.Keep("infer_metas.cc", InferMetaTable(subject_))});
    for (const char* name : {"judge.cc", "driver.cc", "values.cc"})
      units_.push_back({runtime_ / name});
    if (gpu_) units_.push_back({runtime_ / "gpu.cu"});

    Harness harness;
    std::vector<Object> objects;
    std::set<std::string> read;
    while (objects.size() < units_.size()) {
      const size_t first = objects.size();
      objects.resize(units_.size());
      ParallelFor(units_.size() - first, [&](size_t i) {
        const Unit& unit = units_[first + i];
        objects[first + i] = cache_.Compile(CommandFor(unit), unit.source);
      });
      for (const Object& object : objects) read.insert(object.read.begin(), object.read.end());
      for (const std::string& header : read) AddHelpers(header, harness);
    }
    harness.library = Link(Map(objects, [](const Object& object) { return object.path.string(); }));
    harness.same_source =
        sdk_sources_.Known() && changed_.empty() &&
        std::ranges::none_of(read, [&](const auto& path) { return sdk_sources_.Changed(path); });
    return harness;
  }

 private:
  // What a header declares is defined beside it, or in the backend's folder there.
  void AddHelpers(const fs::path& header, Harness& harness) {
    if (header.extension() != ".h" || !IsKernelCode(header.native())) return;
    for (const std::string_view folder : {"", "cpu", "gpu", "kps"}) {
      for (const std::string_view suffix : {".cc", ".cu"}) {
        if (!gpu_ && (suffix == ".cu" || folder == "gpu")) continue;
        const std::string path = (header.parent_path() / folder / header.stem()) += suffix;
        if (!sdk_sources_.Changed(path) || Has(units_, SourceOf(path), &Unit::source)) continue;
        harness.helpers.push_back(path);
        units_.push_back({SourceOf(path), Selection({"*"}, {"*"}, {gpu_ ? "*" : "CPU"})});
      }
    }
  }

  fs::path SourceOf(const std::string& path) const {
    return subject_.changed_files.contains(path) && IsKernelCode(path) ? changed_ / path
                                                                       : fs::path(path);
  }

  static Strings Selection(const Strings& kernels, const Strings& dtypes, const Strings& backends) {
    return {"-include", "register.h", "-DOPMIGRATE_KERNELS=:" + Join(kernels, ":"),
            "-DOPMIGRATE_DTYPES=:" + Join(dtypes, ":"),
            "-DOPMIGRATE_BACKENDS=:" + Join(backends, ":")};
  }

  void AddKernels(const Strings& wanted) {
    struct Wanted {
      Strings kernels;
      Strings dtypes;
      Strings backends;
    };
    std::map<std::string, Wanted, std::greater<>> files;
    for (const auto& [name, kernel] : subject_.kernels) {
      const Strings all = DtypesOf(kernel);
      Strings dtypes = Filter(wanted, [&](const std::string& dtype) { return Has(all, dtype); });
      if (dtypes.empty() && !all.empty()) dtypes = {all[0]};
      for (const KernelSource& source : kernel.sources) {
        if (source.backend != "CPU" && !gpu_) continue;
        Wanted& file = files[source.path];
        AddOnce(file.kernels, name);
        AddOnce(file.backends, source.backend);
        for (const std::string& dtype : dtypes) AddOnce(file.dtypes, dtype);
      }
    }
    for (const auto& [path, file] : files) {
      units_.push_back({SourceOf(path), Selection(file.kernels, file.dtypes, file.backends)});
    }
  }

  Strings CommandFor(const Unit& unit) const {
    const bool cuda = unit.source.extension() == ".cu";
    // A wheel's flags do not say where CUDA's headers are, and nvcc knows.
    const bool nvcc = cuda || (gpu_ && !sdk_.gpu_flags.empty());
    Strings command = {nvcc ? sdk_.nvcc : sdk_.compiler, "-w", "-I" + runtime_.string()};
    const Strings& own = nvcc ? sdk_.nvcc_flags : sdk_.host_flags;
    if (std::ranges::none_of(own,
                             [](const std::string& flag) { return flag.starts_with("-std="); })) {
      command.emplace_back("-std=c++17");
    }
    if (nvcc) command.emplace_back("-Xcompiler=-fPIC,-ffunction-sections");
    // Paddle's headers take this macro to mean that device code may be written.
    if (nvcc && !cuda) command.emplace_back("-U__NVCC__");
    if (!nvcc) Append(command, Strings{"-fPIC", "-ffunction-sections"});
    if (!changed_.empty()) command.push_back("-I" + changed_.string());
    command.emplace_back("-I.");
    if (sdk_.needs_stand_ins) command.push_back("-I" + (runtime_ / "wheel").string());
    Append(command, own);
    Append(command, sdk_.flags);
    if (gpu_) Append(command, sdk_.gpu_flags);
    Append(command, unit.flags);
    return command;
  }

  fs::path Link(const Strings& objects) {
    Strings command = {gpu_ ? sdk_.nvcc : sdk_.compiler, "-shared"};
    if (gpu_) Append(command, sdk_.nvcc_flags);
    Append(command, objects);
    Strings options = {
        "--version-script=" + cache_.Keep("exports.map", VersionScript(subject_)).string(),
        "-Bsymbolic-functions", "--gc-sections", "--no-undefined"};
    for (const fs::path& library : sdk_.libraries) options.push_back(library);
    options.emplace_back("--as-needed");
    for (const fs::path& library : sdk_.blas) options.push_back(library);
    options.emplace_back("-ldl");
    for (const std::string& option : options) Append(command, Strings{"-Xlinker", option});
    return cache_.Link(command, sdk_.libraries);
  }

  const Subject& subject_;
  const Sdk& sdk_;
  const SdkSources& sdk_sources_;
  bool gpu_;
  ObjectCache& cache_;
  fs::path runtime_;
  fs::path changed_;  // Holds the kernel files that a proposed migration edits.
  std::vector<Unit> units_;
};

}  // namespace

std::vector<std::string> DtypesOf(const KernelInfo& kernel) {
  const bool on_cpu = Has(kernel.sources, "CPU", &KernelSource::backend);
  return Filter(Dtypes(), [&](const std::string& dtype) {
    return std::ranges::any_of(kernel.sources, [&](const KernelSource& source) {
      return (source.backend == "CPU" || !on_cpu) &&
             (source.dtypes.empty() || Has(source.dtypes, dtype));
    });
  });
}

Harness BuildHarness(const Subject& subject, const Toolchain& tools, Device device,
                     const std::vector<std::string>& dtypes) {
  try {
    return Builder(subject, tools, device).Build(dtypes);
  } catch (const BuildFailure& failure) {
    throw BuildFailure(failure.what() + HintFor(failure.what()));
  }
}

std::string PlanText(const harness::Plan& plan) {
  std::ostringstream text;
  harness::Writer writer(text);
  writer(plan);
  return text.str();
}

harness::Results RunHarness(const fs::path& library, const Sdk& sdk, Device device,
                            const harness::Plan& plan) {
  const ScratchFolder scratch;
  WriteFile(scratch.Path() / "host.py", ResourceText(fmt::format("{}host.py", kRuntime)));
  WriteFile(scratch.Path() / "plan", PlanText(plan));
  Command command{.arguments = {sdk.python, "-I", "host.py", "--results", "results"},
                  .folder = scratch.Path()};
  Strings folders;
  for (const fs::path& path : sdk.libraries) {
    Append(command.arguments, Strings{"--library", path});
    AddOnce(folders, path.parent_path());
  }
  Append(command.arguments, Strings{library, "plan", NameOf(device)});
  // Paddle opens its mathematical libraries by name.
  if (const std::string more = ProgramFrom("LD_LIBRARY_PATH", ""); !more.empty())
    folders.push_back(more);
  command.environment = {{"LD_LIBRARY_PATH", Join(folders, ":")}, {"OMP_NUM_THREADS", "1"}};
  // Unfit input can make the SDK's own kernel overrun the heap. Checked at once, that turns the
  // input away; unchecked, the checkout's kernel would crash on the damage and be blamed.
  if (device == Device::kCpu) {
    command.environment["LD_PRELOAD"] = "libc_malloc_debug.so.0 " + ProgramFrom("LD_PRELOAD", "");
    command.environment["MALLOC_CHECK_"] = "3";
  }
  // The harness limits each case itself. This is for code that hangs while it is being loaded.
  command.time_limit =
      std::chrono::seconds((plan.timeout_seconds + 60) * (std::ssize(plan.cases) + 2));
  const Outcome outcome = Run(command);

  std::istringstream text(TryReadFile(scratch.Path() / "results").value_or(""));
  harness::Results results;
  harness::Reader reader(text);
  reader(results);
  if (outcome.status != 0 || !text) {
    throw Error(fmt::format("the harness did not start (status {}): {}", outcome.status,
                            Trim(outcome.errors).substr(0, 1000)));
  }
  return results;
}

}  // namespace opmigrate::verify
