#include "rules/rule.h"

namespace opmigrate::rules {
namespace {

bool IsGpuPath(std::string_view path) {
  return path.ends_with(".cu") || path.ends_with(".cuh") || path.ends_with(".cu.h") ||
         path.ends_with(".cu.cc") || Contains(path, "/gpu/") || Contains(path, "/gpudnn/") ||
         Contains(path, "/cutlass/") || Contains(path, "/kps/");
}

// A header may have no code of its own, and yet include one that needs CUDA.
const Include* UnguardedToolkitInclude(const Project& project, const SourceFile& header,
                                       int depth) {
  constexpr int kDeepest = 6;
  for (const Include& include : header.facts->cpp.includes) {
    if (!include.condition.empty()) continue;
    const std::string& path = include.path.text;
    if (path.starts_with("cuda") || path.starts_with("hip/") || path.starts_with("cub/") ||
        path.starts_with("thrust/"))
      return &include;
    const SourceFile* inner = project.Cpp().Included(header.path, include);
    if (inner == nullptr || depth == kDeepest || !IsGpuPath(inner->path)) continue;
    if (const Include* found = UnguardedToolkitInclude(project, *inner, depth + 1)) return found;
  }
  return nullptr;
}

// A header that many CPU sources include as it is evidently compiles without a GPU.
bool IsWidelyUnguarded(const Project& project, const Include& include) {
  constexpr int kMany = 5;
  return std::ranges::count_if(project.Files(), [&](const SourceFile& file) {
           return file.role == FileRole::kKernel && file.path.ends_with(".cc") &&
                  !IsGpuPath(file.path) &&
                  std::ranges::any_of(file.facts->cpp.includes, [&](const Include& other) {
                    return other.condition.empty() && other.path.text == include.path.text;
                  });
         }) >= kMany;
}

constexpr const char* kGuardHelp =
    "put it under `#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP)`";

}  // namespace

void UnguardedGpu(const Project& project, Report& report) {
  for (const SourceFile& file : project.Files()) {
    // Whole folders of kernels are compiled, so a file's place says which builds have it.
    if (file.role != FileRole::kKernel || !file.path.ends_with(".cc") || IsGpuPath(file.path) ||
        !Contains(file.path, "/kernels/"))
      continue;
    for (const Registration& registration : file.facts->cpp.registrations) {
      if (registration.kind != Registration::Kind::kKernel || !registration.condition.empty() ||
          !IsOneOf(registration.arguments[1].text, {"GPU", "GPUDNN", "KPS"}))
        continue;
      report
          .Add(kError, registration.Name().text, registration.arguments[1].where,
               "CPU builds compile this {} registration of `{}`: nothing guards it with "
               "PADDLE_WITH_CUDA",
               registration.arguments[1].text, registration.Name().text)
          .Help(kGuardHelp);
    }
    if (Contains(file.path, "/funcs/")) continue;
    for (const Include& include : file.facts->cpp.includes) {
      const SourceFile* header = include.condition.empty() && IsGpuPath(include.path.text)
                                     ? project.Cpp().Included(file.path, include)
                                     : nullptr;
      if (header == nullptr) continue;
      const Include* toolkit = UnguardedToolkitInclude(project, *header, 0);
      if (header->facts->cpp.guards_itself && toolkit == nullptr) continue;
      report
          .Add(toolkit != nullptr                    ? kError
               : IsWidelyUnguarded(project, include) ? kNote
                                                     : kWarning,
               "", include.path.where,
               "CPU builds include `{}` here: neither side guards it with PADDLE_WITH_CUDA",
               include.path.text)
          .Also(toolkit != nullptr ? toolkit->path.where : Location(), "this needs a GPU toolkit")
          .Help(kGuardHelp)
          .WarnIfNew();
    }
  }
}

}  // namespace opmigrate::rules
