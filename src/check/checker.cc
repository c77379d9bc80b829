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

std::string KnownName(const Snapshot& snapshot, std::string_view settings) {
  return "known/" + Digest(snapshot, std::string(settings));
}

std::string_view SettingsText(Workspace& workspace, const Snapshot& snapshot) {
  const SnapshotFile* file = snapshot.Find(kSettingsFile);
  return file != nullptr ? workspace.Read(*file) : "";
}

// The tree that a change starts from, and what it would draw under the new tree's settings.
struct Base {
  const Project* project = nullptr;  // Null where no operator can differ.
  std::vector<KnownFinding> known;
};

// Most changes touch only comments and the bodies of kernels, which define nothing.
bool DefinesTheSame(Workspace& workspace, const Snapshot& old,
                    const std::vector<const FileFacts*>& now, const Snapshot& new_tree) {
  if (!std::ranges::equal(old.files, new_tree.files, {}, &SnapshotFile::path, &SnapshotFile::path))
    return false;
  const std::vector<const FileFacts*> before = workspace.Facts(old);
  return std::ranges::equal(before, now, [](const FileFacts* a, const FileFacts* b) {
    return a == b || (a->broken.empty() && SameButForLocations(*a, *b));
  });
}

Base LoadBase(Workspace& workspace, Snapshot snapshot, std::string_view settings, bool same) {
  const Cache& cache = workspace.GetCache();
  const std::string name = KnownName(snapshot, settings);
  const std::optional<Cache::Blob> blob = cache.Load(name);
  Base base{blob && same ? nullptr : &workspace.Load(std::move(snapshot))};
  if (blob) {
    Decode(blob->bytes, base.known);
  } else {
    Tally ignored;
    base.known = Map(Screened(*base.project, ParseSettings(settings), ignored), Known);
    cache.Store(name, Encode(base.known));
  }
  return base;
}

void KeepWhatIsNew(const Project& project, Base base, const Settings& settings, Review& review) {
  // An edit of a file that cannot be read is unchecked, however long the file has been so.
  std::erase_if(base.known, [&](const KnownFinding& item) {
    if (item.rule != kUnreadableRule || base.project == nullptr) return false;
    const SnapshotFile* now = project.GetSnapshot().Find(item.path);
    return now == nullptr || now->id != base.project->GetSnapshot().Find(item.path)->id;
  });
  RemoveKnown(review.findings, base.known);
  for (Finding& finding : review.findings) {
    if (finding.warns_if_new) finding.severity = std::max(finding.severity, Severity::kWarning);
  }
  std::vector<Finding> breaking;
  if (base.project != nullptr) breaking = RunChangeRules(*base.project, project);
  review.tally.accepted = Screen(project, settings, false, breaking);
  Append(review.findings, breaking);
  review.before = base.project != nullptr ? base.project : &project;
}

void ApplyBaseline(Review& review) {
  const size_t count = review.findings.size();
  const auto known = Filter(ParseBaseline(review.project->Text(kBaselineFile)),
                            [](const KnownFinding& item) { return item.rule != kUnreadableRule; });
  const size_t unmet = RemoveKnown(review.findings, known);
  review.tally.baselined = count - review.findings.size();
  review.tally.outgrown = review.before == nullptr ? unmet : 0;
}

bool Touches(const Finding& finding, const std::vector<std::string>& paths) {
  auto wanted = [&](const Location& where) {
    return std::ranges::any_of(paths, [&](const std::string& path) {
      return path == "." || where.path == path || where.path.starts_with(path + "/");
    });
  };
  return paths.empty() || finding.rule == kUnreadableRule || wanted(finding.where) ||
         std::ranges::any_of(finding.related, wanted, &Word::where);
}

struct Trees {
  Snapshot now;
  std::optional<Snapshot> base;
};

Review ReviewTrees(Workspace& workspace, Trees trees, const CheckRequest& request) {
  const std::string_view settings_text = SettingsText(workspace, trees.now);
  const Settings settings = ParseSettings(settings_text);
  std::future<Base> base;
  if (trees.base) {
    const bool same = DefinesTheSame(workspace, *trees.base, workspace.Facts(trees.now), trees.now);
    base = std::async(std::launch::async, LoadBase, std::ref(workspace), *std::move(trees.base),
                      settings_text, same);
  }
  const Project& project = workspace.Load(std::move(trees.now));
  Review review{&project};
  review.findings = Screened(project, settings, review.tally);
  // Once committed, this tree is the next one's base.
  if (const Cache& cache = workspace.GetCache(); cache.Enabled())
    cache.Store(KnownName(project.GetSnapshot(), settings_text),
                Encode(Map(review.findings, Known)));
  if (base.valid()) KeepWhatIsNew(project, base.get(), settings, review);
  if (request.use_baseline && project.GetSnapshot().Find(kBaselineFile) != nullptr)
    ApplyBaseline(review);
  std::erase_if(review.findings,
                [&](const Finding& finding) { return !Touches(finding, request.paths); });
  if (!request.notes)
    review.tally.hidden_notes = std::erase_if(review.findings, [](const Finding& finding) {
      return finding.severity == Severity::kNote;
    });
  std::ranges::stable_sort(review.findings, {}, &Finding::where);
  review.tally.operators = std::ranges::count(
      project.Operators(), false, [](const auto& item) { return item.second.is_gradient; });
  return review;
}

std::vector<Diagnostic> Placed(const Review& review) {
  const std::vector<Finding>& findings = review.findings;
  const Project& project = *review.project;
  const Project& before = review.before != nullptr ? *review.before : project;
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
  files.erase(std::unique(files.begin(), files.end()), files.end());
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

Trees TreesFor(Workspace& workspace, const CheckRequest& request) {
  if (!request.staged && !request.since) return {workspace.WorkTree()};
  auto base = std::async(std::launch::async, BaseOf, std::ref(workspace), request);
  return {request.staged ? workspace.Index() : workspace.WorkTree(), base.get()};
}

}  // namespace

Verdict Check(Workspace& workspace, const CheckRequest& request) {
  Trees trees = TreesFor(workspace, request);
  const Cache& cache = workspace.GetCache();
  const std::string options =
      fmt::format("{} {} {}", request.use_baseline, request.notes, Join(request.paths, "\n"));
  const std::string name =
      cache.Enabled()
          ? "verdicts/" + Digest(trees.now, trees.base ? Digest(*trees.base, options) : options)
          : "";
  Verdict verdict;
  if (const auto blob = cache.Load(name)) {
    Decode(blob->bytes, verdict);
    return verdict;
  }
  const Review review = ReviewTrees(workspace, std::move(trees), request);
  verdict = {Placed(review), review.tally};
  if (cache.Enabled()) cache.Store(name, Encode(verdict));
  return verdict;
}

Review ReviewCheckout(Workspace& workspace, const CheckRequest& request) {
  return ReviewTrees(workspace, TreesFor(workspace, request), request);
}

}  // namespace opmigrate
