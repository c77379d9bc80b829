#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/cpp_facts.h"
#include "model/schema.h"
#include "project/project.h"
#include "support/lists.h"

namespace opmigrate::verify {

// A forward operator, then its gradient, then the gradient of that.
using Chain = std::vector<OpSchema>;

struct KernelSource {
  std::string backend;  // CPU, GPU, or KPS, which is the GPU too.
  std::string path;
  std::vector<std::string> dtypes;  // `float32`, ...; empty where it takes all.
};

struct KernelInfo {
  bool registered = false;  // For any backend, in any way.
  Prototype prototype;      // Empty where it could not be read.
  std::vector<KernelSource> sources;
};

struct InferMetaSource {
  std::string qualified_name;
  std::string header;
  std::string path;
};

// The InferMeta that a dygraph entry names for a kernel whose static operator has none, and the
// positions of the kernel's arguments that it takes.
struct BorrowedInferMeta {
  std::string function;
  std::vector<int64_t> inputs;
  std::vector<int64_t> attributes;
};

// All that building and running one operator needs to know.
struct Subject {
  std::string name;
  Chain old_chain;  // Empty when there is nothing to compare the operator with.
  Chain new_chain;
  std::map<std::string, KernelInfo> kernels;
  std::map<std::string, InferMetaSource> infer_metas;
  std::map<std::string, BorrowedInferMeta> borrowed;  // By kernel.
  // Files that a proposed migration changes, with their new content.
  std::map<std::string, std::string> changed_files;

  std::vector<const Parameter*> ParametersOf(const std::string& kernel,
                                             Parameter::Role role) const {
    return Lookup(kernels, kernel).prototype.With(role);
  }
  // The side that decides what input is valid.
  const Chain& Reference() const { return old_chain.empty() ? new_chain : old_chain; }
};

// Empty if the project has no static operator of this legacy name.
Chain ChainOf(const Project& project, const std::string& name);

// Looks up, in `project`, the kernels and InferMeta functions that either chain calls.
Subject MakeSubject(const Project& project, Chain old_chain, Chain new_chain);

}  // namespace opmigrate::verify
