#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "project/cpp_index.h"
#include "project/definition.h"
#include "project/hand_written.h"
#include "project/kernels.h"
#include "project/snapshot.h"
#include "support/hash_map.h"

namespace opmigrate {

class Workspace;

// Everything that goes by one legacy name. Gradients are operators too.
struct Operator {
  std::string legacy_name;
  std::string name;  // The YAML name without a trailing `_`, else the legacy name.
  bool is_gradient = false;
  const HandWritten* hand_written = nullptr;
  const Definition* generated = nullptr;       // The entry that the static generator reads.
  std::vector<const Definition*> definitions;  // Those for the dynamic graph and PIR too.

  // What saved programs see. Null if only the dynamic graph or PIR has it.
  const OpSchema* Schema() const {
    return hand_written != nullptr ? &hand_written->schema
           : generated != nullptr  ? &generated->schema
                                   : nullptr;
  }
};

// One snapshot with its facts linked into operators. Immutable, and safe to share between threads.
// It must not outlive its workspace.
class Project {
 public:
  // Throws Error if the snapshot is no Paddle tree.
  Project(Workspace& workspace, Snapshot snapshot);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  Workspace& GetWorkspace() const { return workspace_; }
  const Snapshot& GetSnapshot() const { return snapshot_; }
  const Layout& GetLayout() const { return layout_; }
  const std::vector<SourceFile>& Files() const { return files_; }
  const CppIndex& Cpp() const { return cpp_; }
  // Empty for a file that is not there.
  std::string_view Text(std::string_view path) const;
  const FileFacts& Facts(std::string_view path) const;
  // The paths that Text has been asked for.
  HashSet<std::string_view> TextsRead() const;

  // `Make(project)`, worked out once for all who ask.
  template <auto Make>
  const auto& Shared() const {
    using Result = decltype(Make(*this));
    static constexpr char kKey = 0;
    Memo& memo = MemoFor(&kKey);
    std::call_once(memo.made, [&] { memo.value = std::make_shared<const Result>(Make(*this)); });
    return *static_cast<const Result*>(memo.value.get());
  }

  // Whether a C++ or a YAML file that could not all be read may define the name. If so, the name
  // is unknown rather than absent.
  bool UnreadCppMayDefine(std::string_view name) const { return UnreadMayDefine(name, IsCpp); }
  bool UnreadYamlMayDefine(std::string_view name) const { return UnreadMayDefine(name, IsYaml); }
  // See yaml/sources.yaml.
  bool GeneratorHas(std::string_view feature) const;

  const std::vector<Kernel>& Kernels() const { return kernels_; }
  const std::vector<const Kernel*>& KernelsNamed(std::string_view name) const;

  const std::vector<HandWritten>& HandWrittenOperators() const { return hand_written_; }

  const std::vector<Definition>& Definitions() const { return definitions_; }
  // In any family and namespace. A trailing `_` makes no difference.
  const std::vector<const Definition*>& DefinitionsNamed(std::string_view name) const;
  // Those that share a generator and a namespace with `from`: exact names first, then its family.
  std::vector<const Definition*> Visible(const Definition& from, std::string_view name) const;

  const std::vector<CompatEntry>& CompatEntries() const {
    return Facts(layout_.compat).yaml.compat;
  }
  const std::vector<VersionEntry>& VersionEntries() const {
    return Facts(layout_.version).yaml.versions;
  }
  // Repeated entries merged. Null if there is none.
  const CompatEntry* CompatFor(std::string_view name) const;

  const std::map<std::string, Operator, std::less<>>& Operators() const { return operators_; }
  size_t ForwardOperatorCount() const;
  const Operator* OperatorNamed(std::string_view legacy_name) const;
  // As users name them: by legacy name first, then by YAML name. Throws Error with the nearest
  // names if there is none.
  std::vector<const Operator*> Resolve(std::string_view name) const;

 private:
  struct Memo {
    std::once_flag made;
    std::shared_ptr<const void> value;
  };

  Memo& MemoFor(const void* key) const;
  bool UnreadMayDefine(std::string_view name, bool (*is_kind)(FileRole)) const;
  void IndexCompat();
  void CollectDefinitions();
  void LinkDefinitions();
  void NameDefinition(Definition& definition) const;
  void Complete(OpSchema& schema, const Definition* definition) const;
  void AddSignatures(OpSchema& schema, const Definition* definition) const;
  void AddPlacements(OpSchema& schema) const;
  void CollectOperators();

  mutable std::mutex mutex_;  // For the two below.
  mutable std::map<const void*, Memo> memos_;
  mutable HashSet<std::string_view> texts_read_;

  Workspace& workspace_;
  Snapshot snapshot_;
  const Layout& layout_;
  std::vector<SourceFile> files_;
  CppIndex cpp_;
  std::vector<const SourceFile*> unread_files_;
  std::vector<std::string> generator_features_;
  std::vector<std::string> retired_names_;
  std::vector<std::string> var_type_names_;
  std::vector<Kernel> kernels_;
  HashMap<std::string_view, std::vector<const Kernel*>> kernels_by_name_;
  std::vector<HandWritten> hand_written_;
  HashMap<std::string_view, const HandWritten*> hand_written_by_name_;
  HashMap<std::string_view, std::string_view> legacy_by_kernel_;
  std::deque<CompatEntry> merged_compat_;
  HashMap<std::string_view, const CompatEntry*> compat_by_name_;
  HashMap<std::string_view, const CompatEntry*> extras_by_legacy_name_;
  std::vector<Definition> definitions_;
  HashMap<std::string_view, std::vector<const Definition*>> definitions_by_stem_;
  std::map<std::string, Operator, std::less<>> operators_;
};

}  // namespace opmigrate
