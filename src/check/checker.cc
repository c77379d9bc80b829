#include "check/checker.h"

#include <fmt/format.h>

#include <future>
#include <tuple>

#include "check/baseline.h"
#include "check/novelty.h"
#include "check/screening.h"
#include "project/encoding.h"
#include "project/places.h"
#include "rules/catalog.h"
#include "support/git.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

std::string Digest(const Snapshot& snapshot, std::string salt) {
  salt.reserve(snapshot.files.size() * 80);
  for (const SnapshotFile& file : snapshot.files)
    salt.append(file.path).append(file.id.begin(), file.id.end());
  return ToHex(IdOf(salt));
}

std::vector<Finding> Screened(const Project& project, const Settings& settings, Tally& tally) {
  std::vector<Finding> findings = RunRules(project);
  tally.accepted += Screen(project, settings, true, findings);
  return findings;
}

std::string KnownName(const Project& project, std::string_view settings) {
  return "known-" + Digest(project.GetSnapshot(), std::string(settings));
}

// What the old tree would draw under the new tree's settings.
std::vector<KnownFinding> KnownBefore(const Project& before, const Project& after,
                                      const Settings& settings) {
  const Cache& cache = before.GetWorkspace().GetCache();
  const std::string name = KnownName(before, after.Text(kSettingsFile));
  std::vector<KnownFinding> known;
  if (const auto bytes = cache.Load(name)) {
    Decode(*bytes, known);
  } else {
    Tally ignored;
    known = Map(Screened(before, settings, ignored), Known);
    cache.Store(name, Encode(known));
  }
  // An edit of a file that cannot be read is unchecked, however long the file has been so.
  std::erase_if(known, [&](const KnownFinding& item) {
    if (item.rule != kUnreadableRule) return false;
    const SnapshotFile* now = after.GetSnapshot().Find(item.path);
    return now == nullptr || now->id != before.GetSnapshot().Find(item.path)->id;
  });
  return known;
}

std::vector<Finding> Collect(const Project& project, const Project* before,
                             const CheckRequest& request, Tally& tally) {
  const Settings settings = ParseSettings(project.Text(kSettingsFile));
  std::vector<Finding> findings = Screened(project, settings, tally);
  if (before != nullptr) {
    // Once committed, this tree is the next one's base.
    project.GetWorkspace().GetCache().Store(KnownName(project, project.Text(kSettingsFile)),
                                            Encode(Map(findings, Known)));
    RemoveKnown(findings, KnownBefore(*before, project, settings));
    for (Finding& finding : findings) {
      if (finding.warns_if_new) finding.severity = std::max(finding.severity, Severity::kWarning);
    }
    std::vector<Finding> breaking = RunChangeRules(*before, project);
    tally.accepted = Screen(project, settings, false, breaking);
    Append(findings, breaking);
  }
  if (request.use_baseline && project.GetSnapshot().Find(kBaselineFile) != nullptr) {
    const size_t count = findings.size();
    const size_t unmet = RemoveKnown(
        findings, Filter(ParseBaseline(project.Text(kBaselineFile)),
                         [](const KnownFinding& item) { return item.rule != kUnreadableRule; }));
    tally.baselined = count - findings.size();
    tally.outgrown = before == nullptr ? unmet : 0;
  }
  auto wanted = [&](const Location& where) {
    return std::ranges::any_of(request.paths, [&](const std::string& path) {
      return path == "." || where.path == path || where.path.starts_with(path + "/");
    });
  };
  std::erase_if(findings, [&](const Finding& finding) {
    return !request.paths.empty() && finding.rule != kUnreadableRule && !wanted(finding.where) &&
           std::ranges::none_of(finding.related, wanted, &Word::where);
  });
  if (!request.notes)
    tally.hidden_notes = std::erase_if(
        findings, [](const Finding& finding) { return finding.severity == Severity::kNote; });
  std::ranges::stable_sort(findings, {}, &Finding::where);
  tally.operators = std::ranges::count(project.Operators(), false,
                                       [](const auto& item) { return item.second.is_gradient; });
  return findings;
}

std::vector<Diagnostic> Placed(const std::vector<Finding>& findings, const Project& project,
                               const Project& before) {
  std::vector<const SnapshotFile*> files;
  auto want = [&](const Project& tree, const Location& where) {
    if (const SnapshotFile* file = tree.GetSnapshot().Find(where.path)) files.push_back(file);
  };
  for (const Finding& finding : findings) {
    want(finding.in_earlier_tree ? before : project, finding.where);
    for (const Word& other : finding.related) want(project, other.where);
    for (const Word& other : finding.earlier) want(before, other.where);
  }
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  project.GetWorkspace().Fetch(files);

  Places now(project);
  Places then(before);
  auto earlier = [&](const Location& where) {
    Place place = then.Of(where);
    place.earlier = true;
    return place;
  };
  return Map(findings, [&](const Finding& finding) {
    std::vector<Remark> related = Map(finding.related, [&](const Word& other) {
      return Remark{other.text, now.Of(other.where)};
    });
    for (const Word& other : finding.earlier) related.push_back({other.text, earlier(other.where)});
    return Diagnostic{finding.rule,
                      finding.severity,
                      finding.op,
                      finding.message,
                      finding.in_earlier_tree ? earlier(finding.where) : now.Of(finding.where),
                      std::move(related),
                      finding.help,
                      !finding.fix.empty()};
  });
}

// Nothing before the first commit, or before the commit that brought Paddle's files.
std::optional<Snapshot> BaseOf(Workspace& workspace, const CheckRequest& request) {
  const Git git(workspace.Root());
  const std::optional<std::string> commit =
      request.since ? git.MergeBase(*request.since) : git.Head();
  if (!commit) return std::nullopt;
  Snapshot base = workspace.Commit(*commit);
  return FindLayout(base) != nullptr ? std::optional(std::move(base)) : std::nullopt;
}

}  // namespace

Verdict Check(Workspace& workspace, const CheckRequest& request) {
  const bool compares = request.staged || request.since;
  auto pending = std::async(compares ? std::launch::async : std::launch::deferred,
                            [&] { return compares ? BaseOf(workspace, request) : std::nullopt; });
  Snapshot snapshot = request.staged ? workspace.Index() : workspace.WorkTree();
  std::optional<Snapshot> base = pending.get();
  if (request.since && base) workspace.AddSkipped(snapshot, *base);

  const Cache& cache = workspace.GetCache();
  const std::string options =
      fmt::format("{} {} {}", request.use_baseline, request.notes, Join(request.paths, "\n"));
  const std::string name =
      cache.Enabled() ? "verdict-" + Digest(snapshot, base ? Digest(*base, options) : options) : "";
  Verdict verdict;
  if (const auto bytes = cache.Load(name)) {
    Decode(*bytes, verdict);
    return verdict;
  }
  const Project& project = workspace.Load(std::move(snapshot));
  const Project* before = base ? &workspace.Load(*std::move(base)) : nullptr;
  verdict.diagnostics = Placed(Collect(project, before, request, verdict.tally), project,
                               before != nullptr ? *before : project);
  if (cache.Enabled()) cache.Store(name, Encode(verdict));
  return verdict;
}

std::vector<Finding> FindingsOf(const Project& project, const CheckRequest& request, Tally& tally) {
  Workspace& workspace = project.GetWorkspace();
  std::optional<Snapshot> base = request.since ? BaseOf(workspace, request) : std::nullopt;
  return Collect(project, base ? &workspace.Load(*std::move(base)) : nullptr, request, tally);
}

}  // namespace opmigrate
