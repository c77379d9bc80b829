#include "verify/verifier.h"

#include <fmt/format.h>

#include "project/workspace.h"
#include "rewriters/migration.h"
#include "support/error.h"
#include "support/files.h"
#include "support/git.h"
#include "support/lists.h"
#include "verify/backends.h"
#include "verify/cases_file.h"
#include "verify/definitions.h"

namespace opmigrate::verify {
namespace {

std::optional<std::string> CommitOf(const std::filesystem::path& root,
                                    const std::string& revision) {
  const Git git(root);
  if (revision != "HEAD") return git.Commit(revision);
  // A tree outside git has nothing to be compared with but itself.
  return git.Tracked({"paddle/phi"}).empty() ? std::nullopt : git.Head();
}

// What `migrate --accept-losses` would make of the tree, if the operator is hand-written.
struct Proposal {
  Proposal(const Project& work_tree, const Operator& op) {
    if (op.hand_written == nullptr) return;
    const Migration migration = PlanMigration(work_tree, {&op});
    for (const Blocker& blocker : migration.operators.at(0).blockers) {
      obstacles.push_back("it cannot be migrated: " + blocker.message);
    }
    if (!obstacles.empty()) return;
    Workspace& workspace = work_tree.GetWorkspace();
    project = &workspace.Load(workspace.Edited(work_tree.GetSnapshot(), migration.edits));
    for (const Edit& edit : migration.edits) {
      if (!edit.removes_file)
        changed_files.emplace(edit.where.path, project->Text(edit.where.path));
    }
  }

  const Project* project = nullptr;
  std::map<std::string, std::string> changed_files;
  std::vector<std::string> obstacles;
};

}  // namespace

Verifier::Verifier(const Project& work_tree, Sdk sdk, Options options)
    : work_tree_(work_tree),
      sdk_(std::move(sdk)),
      options_(std::move(options)),
      cache_(options_.cache, work_tree.GetWorkspace().Root(), options_.progress) {
  Workspace& workspace = work_tree.GetWorkspace();
  if (const auto commit = CommitOf(workspace.Root(), options_.against)) {
    before_ = &workspace.Load(workspace.Commit(*commit));
  }
  sdk_sources_.emplace(sdk_, work_tree, before_);
}

std::vector<NamedUsage> Verifier::UserCases(const Subject& subject) const {
  const bool chosen = !options_.cases.empty();
  const std::filesystem::path name =
      chosen ? options_.cases : std::filesystem::path(CasesPath(subject.name));
  const std::filesystem::path path = chosen ? name : work_tree_.GetWorkspace().Root() / name;
  if (!chosen && !std::filesystem::exists(path)) return {};
  const std::vector<std::string> dtypes = DtypesToRun(subject, options_);
  return ReadCases(ReadFile(path), name, subject.Reference()[0],
                   dtypes.empty() ? Dtypes()[0] : dtypes[0]);
}

Result Verifier::Verify(const Operator& op) {
  const std::string& name = op.legacy_name;
  Result result{.name = op.name, .legacy_name = name};
  const Proposal proposal(work_tree_, op);
  const Project& project = proposal.project ? *proposal.project : work_tree_;
  const bool is_hand_written = project.OperatorNamed(name)->hand_written != nullptr;
  Chain new_chain = ChainOf(project, name);

  Chain old_chain = before_ ? ChainOf(*before_, name) : Chain{};
  const bool was_hand_written =
      !old_chain.empty() && before_->OperatorNamed(name)->hand_written != nullptr;
  const std::string_view now = proposal.project ? "the proposed migration" : "the work tree";
  if (proposal.project && !was_hand_written) {
    result.compared = fmt::format("{}, against the hand-written operator", now);
    old_chain = ChainOf(work_tree_, name);
  } else if (old_chain.empty()) {
    result.compared = "the work tree alone: there is no earlier definition";
  } else if (was_hand_written == is_hand_written && SameDefinition(old_chain, new_chain)) {
    result.compared =
        fmt::format("the work tree alone: its definition is as at {}", options_.against);
    old_chain.clear();
  } else {
    result.compared =
        fmt::format("{}, against the {} operator at {}", now,
                    was_hand_written ? "hand-written" : "generated", options_.against);
  }
  result.generate =
      CompareDefinitions(project, old_chain, new_chain, {sdk_.python, "python3"}, options_);
  Append(result.generate.notes, proposal.obstacles);
  Subject subject = MakeSubject(project, std::move(old_chain), std::move(new_chain));
  subject.changed_files = proposal.changed_files;
  BuildAndRun(subject, UserCases(subject), {sdk_, *sdk_sources_, cache_}, options_, result);
  return result;
}

}  // namespace opmigrate::verify
