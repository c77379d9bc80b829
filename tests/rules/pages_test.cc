#include <gmock/gmock.h>

#include "rules/catalog.h"
#include "support/lists.h"
#include "support/resources.h"
#include "support/strings.h"
#include "tests/findings.h"

// Runs the examples on the rules' pages.
namespace opmigrate {
namespace {

// An example names its file in its first line, and briefly where the folder goes without saying.
std::string PathOfExample(const std::string& name) {
  if (name.ends_with(".yaml")) return "paddle/phi/ops/yaml/" + name;
  if (Contains(name, "/") || name.ends_with(".py")) return name;
  if (name.ends_with("_sig.cc")) return "paddle/fluid/operators/ops_signature/" + name;
  return (name.ends_with("_kernel.cc") ? "paddle/phi/kernels/" : "paddle/fluid/operators/") + name;
}

Files ExampleUnder(std::string_view page, std::string_view heading) {
  Files files;
  bool wanted = false;
  bool in_code = false;
  std::string path;
  for (const std::string_view line : Split(page, '\n')) {
    if (line.starts_with("```")) {
      in_code = !in_code;
      path.clear();
    } else if (!in_code) {
      if (line.starts_with("## ")) wanted = line.substr(3) == heading;
    } else if (wanted && path.empty()) {
      path = PathOfExample(std::string(line.substr(line.find(' ') + 1)));
    } else if (wanted) {
      files[path].append(line).append("\n");
    }
  }
  return files;
}

class Page : public testing::TestWithParam<std::string> {};

TEST_P(Page, TheWrongExampleDrawsTheRuleAndTheRightOneDoesNot) {
  const Rule& rule = *std::ranges::find(AllRules(), GetParam(), &Rule::id);
  ASSERT_THAT(std::string(rule.Page()), testing::StartsWith("# " + GetParam() + "\n\n"));
  const Tree tree(Files{{"paddle/phi/ops/yaml/ops.yaml", ""}});
  std::vector<std::string> arguments;
  if (rule.compare != nullptr) {
    tree.Write(ExampleUnder(rule.Page(), "Before"));
    tree.Commit();
    arguments = {"--since", "HEAD"};
  }
  auto drawn_by = [&](std::string_view heading) {
    tree.Write(ExampleUnder(rule.Page(), heading));
    return Map(CheckAsJson(tree, arguments),
               [](const Json& finding) { return finding["rule"].get<std::string>(); });
  };
  EXPECT_THAT(drawn_by("Wrong"), testing::Contains(GetParam()));
  EXPECT_THAT(drawn_by("Right"),
              testing::Not(testing::Contains(testing::AnyOf(GetParam(), "source/unreadable"))));
}

INSTANTIATE_TEST_SUITE_P(Rules, Page, testing::ValuesIn(RuleIds()), [](const auto& info) {
  return Join(Map(Words(info.param), PascalCase), "");
});

TEST(Pages, EachBelongsToARule) {
  for (const Resource& resource : Resources()) {
    if (!resource.path.starts_with("rules/")) continue;
    EXPECT_THAT(RuleIds(),
                testing::Contains(WithoutSuffix(WithoutPrefix(resource.path, "rules/"), ".md")));
  }
}

TEST(Pages, TheManualIsMadeFromThem) {
  EXPECT_EQ(Tree().Tool({"explain", "--format", "markdown"}).output,
            ReadFile(OPMIGRATE_SOURCE_DIR "/docs/rules.md"))
      << "run ./dev docs";
}

}  // namespace
}  // namespace opmigrate
