#include "check/checker.h"

#include <fmt/format.h>

#include <future>
#include <tuple>

#include "check/baseline.h"
#include "check/known_tree.h"
#include "check/novelty.h"
#include "check/screening.h"
#include "model/compare.h"
#include "project/encoding.h"
#include "project/places.h"
#include "rules/catalog.h"
#include "support/git.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

std::vector<Finding> Screened(const Project& project, const Settings& settings, Tally& tally) {
  std::vector<Finding> findings = RunRules(project);
  tally.accepted += Screen(project, settings, true, findings);
  return findings;
}

std::string_view SettingsText(Workspace& workspace, const Snapshot& snapshot) {
  const SnapshotFile* file = snapshot.Find(kSettingsFile);
  return file != nullptr ? workspace.Read(*file) : "";
}

struct KeyedTree {
  Snapshot snapshot;
  std::string key;  // Of its findings in the cache.
};

struct Trees {
  KeyedTree now;
  std::optional<KeyedTree> base;
  std::optional<KnownTree> known;  // Of the base.
  std::string_view settings;       // The new tree's hold for both.
};

// The tree that a change starts from, and what it would draw under the new tree's settings.
struct Base {
  const Project* project = nullptr;
  std::vector<KnownFinding> known;
};

Base LoadBase(Workspace& workspace, KeyedTree tree, const Settings& settings,
              std::optional<KnownTree> known) {
  const Project& project = workspace.Load(std::move(tree.snapshot));
  if (!known) {
    Tally ignored;
    known = Summarize(project, Screened(project, settings, ignored));
    Remember(workspace.GetCache(), tree.key, *known);
  }
  return {&project, std::move(known->findings)};
}

bool MigratesWithItsSlots(const Project& before, const Project& after, const std::string& name) {
  const Operator* old = before.OperatorNamed(name);
  const Operator* now = after.OperatorNamed(name);
  return old != nullptr && old->hand_written != nullptr && now != nullptr &&
         now->hand_written == nullptr && now->generated != nullptr &&
         std::ranges::none_of(
             Compare(*old->Schema(), *now->Schema()), [](const Difference& difference) {
               return Has(std::array{Aspect::kList, Aspect::kOptional, Aspect::kType,
                                     Aspect::kSupportTensor, Aspect::kSignature, Aspect::kUnknown},
                          difference.aspect);
             });
}

void KeepWhatIsNew(const Project& project, Base base, const Settings& settings, Review& review) {
  // An edit of a file that cannot be read is unchecked, however long the file has been so.
  std::erase_if(base.known, [&](const KnownFinding& item) {
    if (item.rule != kUnreadableRule) return false;
    const SnapshotFile* now = project.GetSnapshot().Find(item.path);
    return now == nullptr || now->id != base.project->GetSnapshot().Find(item.path)->id;
  });
  RemoveKnown(review.findings, base.known);
  std::erase_if(review.findings, [&](const Finding& finding) {
    return finding.of_slots && MigratesWithItsSlots(*base.project, project, finding.legacy_op);
  });
  for (Finding& finding : review.findings) {
    if (finding.warns_if_new) finding.severity = std::max(finding.severity, Severity::kWarning);
  }
  std::vector<Finding> breaking = RunChangeRules(*base.project, project);
  review.tally.accepted = Screen(project, settings, false, breaking);
  Append(review.findings, breaking);
  review.before = base.project;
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

Review ReviewTrees(Workspace& workspace, Trees trees, const CheckRequest& request) {
  const Settings settings = ParseSettings(trees.settings);
  std::future<Base> base;
  if (trees.base) {
    base = std::async(std::launch::async, LoadBase, std::ref(workspace), *std::move(trees.base),
                      std::cref(settings), std::move(trees.known));
  }
  const Project& project = workspace.Load(std::move(trees.now.snapshot));
  Review review{&project};
  review.findings = Screened(project, settings, review.tally);
  // Once committed, this tree is the next one's base.
  Remember(workspace.GetCache(), trees.now.key, Summarize(project, review.findings));
  if (base.valid()) KeepWhatIsNew(project, base.get(), settings, review);
  if (request.use_baseline && project.GetSnapshot().Find(kBaselineFile) != nullptr)
    ApplyBaseline(review);
  std::erase_if(review.findings,
                [&](const Finding& finding) { return !Touches(finding, request.paths); });
  if (!request.notes)
    review.tally.hidden_notes = std::erase_if(review.findings, [](const Finding& finding) {
      return finding.severity == Severity::kNote;
    });
  std::ranges::stable_sort(review.findings, {}, [](const Finding& finding) {
    return std::tie(finding.where, finding.rule);
  });
  review.tally.operators = project.ForwardOperatorCount();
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

Trees ListTrees(Workspace& workspace, const CheckRequest& request) {
  const Git git(workspace.Root());
  if (request.since) {
    auto base = std::async(std::launch::async,
                           [&] { return workspace.Commit(git.MergeBase(*request.since)); });
    return {{workspace.WorkTree()}, KeyedTree{base.get()}};
  }
  if (!request.staged) return {{workspace.WorkTree()}};
  auto unstaging = std::async(std::launch::async, [&] {
    const std::optional<std::string> head = git.Head();
    return head ? std::optional(workspace.Unstaging(*head)) : std::nullopt;
  });
  Trees trees{{workspace.Index()}};
  if (auto changes = unstaging.get()) trees.base = {trees.now.snapshot.With(*std::move(changes))};
  return trees;
}

// There is no base before the first commit, or before the commit that brought Paddle's files.
Trees TreesFor(Workspace& workspace, const CheckRequest& request) {
  Trees trees = ListTrees(workspace, request);
  if (trees.base && FindLayout(trees.base->snapshot) == nullptr) trees.base.reset();
  trees.settings = SettingsText(workspace, trees.now.snapshot);
  if (!workspace.GetCache().Enabled()) return trees;
  ParallelFor(trees.base ? 2 : 1, [&](size_t i) {
    KeyedTree& tree = i == 0 ? trees.now : *trees.base;
    tree.key = ToHex(IdOf(tree.snapshot.Digest().append(trees.settings)));
  });
  if (trees.base) trees.known = Recall(workspace.GetCache(), trees.base->key);
  return trees;
}

Verdict Judge(Workspace& workspace, Trees trees, const CheckRequest& request) {
  const Snapshot& now = trees.now.snapshot;
  if (!trees.known || !FindsTheSame(workspace, trees.base->snapshot, *trees.known, now)) {
    const Review review = ReviewTrees(workspace, std::move(trees), request);
    return {Placed(review), review.tally};
  }
  // It has nothing to hide here, but one that cannot be read is an error all the same.
  if (const SnapshotFile* baseline = now.Find(kBaselineFile);
      baseline != nullptr && request.use_baseline)
    ParseBaseline(workspace.Read(*baseline));
  Remember(workspace.GetCache(), trees.now.key, *trees.known);
  return {.tally = {.operators = trees.known->operators}};
}

}  // namespace

Verdict Check(Workspace& workspace, const CheckRequest& request) {
  Trees trees = TreesFor(workspace, request);
  const Cache& cache = workspace.GetCache();
  if (!cache.Enabled()) return Judge(workspace, std::move(trees), request);
  const std::string name =
      "verdicts/" +
      ToHex(IdOf(fmt::format("{} {} {} {} {}", trees.now.key, trees.base ? trees.base->key : "",
                             request.use_baseline, request.notes, Join(request.paths, "\n"))));
  Verdict verdict;
  if (const auto blob = cache.Load(name)) {
    Decode(blob->bytes, verdict);
  } else {
    verdict = Judge(workspace, std::move(trees), request);
    cache.Store(name, Encode(verdict));
  }
  return verdict;
}

Review ReviewCheckout(Workspace& workspace, const CheckRequest& request) {
  return ReviewTrees(workspace, TreesFor(workspace, request), request);
}

}  // namespace opmigrate
