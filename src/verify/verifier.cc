#include "verify/verifier.h"

#include <fmt/format.h>

#include "project/workspace.h"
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

}  // namespace

Verifier::Verifier(const Project& work_tree, Sdk sdk, Options options)
    : work_tree_(work_tree),
      sdk_(std::move(sdk)),
      options_(std::move(options)),
      cache_(options_.cache, work_tree.GetWorkspace().Root(), options_.progress) {
  Workspace& workspace = work_tree.GetWorkspace();
  if (const auto commit = CommitOf(workspace.Root(), options_.against)) {
    before_.emplace(workspace, workspace.Commit(*commit));
  }
  sdk_sources_.emplace(sdk_, work_tree, before_ ? &*before_ : nullptr);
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
  const Project* project = &work_tree_;
  Chain old_chain = before_ ? ChainOf(*before_, name) : Chain{};
  const bool was_hand_written =
      !old_chain.empty() && before_->OperatorNamed(name)->hand_written != nullptr;
  const std::string then = fmt::format(
      "the {} operator at {}", was_hand_written ? "hand-written" : "generated", options_.against);
  result.compared = "the work tree, against " + then;

  Chain new_chain = ChainOf(*project, name);
  const bool is_hand_written = project->OperatorNamed(name)->hand_written != nullptr;
  if (old_chain.empty()) {
    result.compared = "the work tree alone: there is no earlier definition";
  } else if (was_hand_written == is_hand_written && SameDefinition(old_chain, new_chain)) {
    result.compared =
        fmt::format("the work tree alone: its definition is as at {}", options_.against);
    old_chain.clear();
  }
  result.generate =
      CompareDefinitions(*project, old_chain, new_chain, {sdk_.python, "python3"}, options_);
  Subject subject = MakeSubject(*project, std::move(old_chain), std::move(new_chain));
  BuildAndRun(subject, UserCases(subject), {sdk_, *sdk_sources_, cache_}, options_, result);
  return result;
}

}  // namespace opmigrate::verify
