#include "check/known_tree.h"

#include "check/novelty.h"
#include "project/encoding.h"
#include "support/hash_map.h"
#include "support/lists.h"

namespace opmigrate {

KnownTree Summarize(const Project& project, const std::vector<Finding>& findings) {
  HashSet<std::string_view> texts = project.TextsRead();
  for (const SourceFile& file : project.Files()) {
    for (const Dependency& header : file.facts->dependencies) texts.insert(header.path);
  }
  return {Map(findings, Known), {texts.begin(), texts.end()}, project.ForwardOperatorCount()};
}

std::optional<KnownTree> Recall(const Cache& cache, const std::string& key) {
  std::optional<KnownTree> known;
  if (const auto blob = cache.Load("known/" + key)) Decode(blob->bytes, known.emplace());
  return known;
}

void Remember(const Cache& cache, const std::string& key, const KnownTree& known) {
  if (cache.Enabled()) cache.Store("known/" + key, Encode(known));
}

bool FindsTheSame(Workspace& workspace, const Snapshot& base, const KnownTree& known,
                  const Snapshot& now) {
  if (base.files.size() != now.files.size()) return false;
  std::vector<const SnapshotFile*> old_files;
  std::vector<const SnapshotFile*> new_files;
  for (size_t i = 0; i < now.files.size(); ++i) {
    const SnapshotFile& file = now.files[i];
    if (file.path != base.files[i].path) return false;
    if (file.id == base.files[i].id) continue;
    if (file.role == FileRole::kSettings || Has(known.texts, file.path)) return false;
    old_files.push_back(&base.files[i]);
    new_files.push_back(&file);
  }
  // Such a change seldom passes here, so other cores get ready for a whole check while it is read.
  if (Has(new_files, true, [](const SnapshotFile* file) {
        return file->role == FileRole::kOperator || IsYaml(file->role);
      }))
    workspace.Facts(now);
  // What a suppression covers depends on places.
  return std::ranges::equal(workspace.Facts(base, old_files), workspace.Facts(now, new_files),
                            [](const FileFacts* a, const FileFacts* b) {
                              return a->broken.empty() && a->suppressions.empty() &&
                                     SameButForLocations(*a, *b);
                            });
}

}  // namespace opmigrate
