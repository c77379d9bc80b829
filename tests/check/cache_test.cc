#include <gmock/gmock.h>

#include <fstream>
#include <future>
#include <random>
#include <set>
#include <thread>

#include "support/strings.h"
#include "tests/check/blur_tree.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;

std::string Report(const Tree& tree, bool cached, const std::string& threads = "2",
                   const std::string& option = "--no-baseline") {
  std::vector<std::string> arguments = {"check", "--notes", option};
  if (!cached) arguments.emplace_back("--no-cache");
  const Outcome outcome = tree.Tool(arguments, {{"OPMIGRATE_THREADS", threads}});
  return outcome.output + outcome.errors;
}

TEST(Cache, NeverChangesAnAnswerWhateverLinesAreEdited) {
  const Tree tree(Tree::Fixture("sample"));
  const std::vector<std::string> paths = {"paddle/phi/api/yaml/legacy_ops.yaml",
                                          "paddle/phi/api/yaml/op_compat.yaml",
                                          "paddle/fluid/operators/blend_op.cc"};
  const std::vector<std::string> insertions = {
      "",         "# note", "- op : stray", "  optional : y", "---", "  x : \"open", "  y : &a [1]",
      "  z : *a", "..."};
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const Files original = Tree::Fixture("sample");
  for (int round = 0; round < 40; ++round) {
    const std::string& path = paths[random() % paths.size()];
    std::string text = round % 4 == 0 ? original.at(path) : tree.Read(path);
    const size_t at = text.rfind('\n', random() % text.size()) + 1;
    if (random() % 3 == 0) {
      text.erase(at, text.find('\n', at) + 1 - at);
    } else {
      text.insert(at, insertions[random() % insertions.size()] + "\n");
    }
    tree.Write({{path, text}});
    ASSERT_EQ(Report(tree, true), Report(tree, false)) << text;
  }
}

TEST(Cache, NeverChangesWhatAChangeBrings) {
  const Files original = Tree::Fixture("sample");
  const Tree tree(original);
  tree.Commit();
  std::mt19937 random(11);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::set<std::string> reports;
  for (int round = 0; round < 60; ++round) {
    auto [path, text] = *std::next(original.begin(), random() % original.size());
    const std::string comment = path.ends_with(".yaml") || path.ends_with(".txt") ? "# " : "// ";
    const size_t at = StartOfLine(text, random() % text.size());
    const std::array<std::string, 4> lines = {comment + "note\n", "\n",
                                              comment + "opmigrate: ignore[maker] known\n", ""};
    const std::string& line = lines[random() % lines.size()];
    tree.Write({{path, text.replace(at, line.empty() ? PastLine(text, at) - at : 0, line)}});
    if (round % 10 == 9) fs::remove(tree.Root() / path);
    tree.Git({"add", "--all"});
    const std::string expected = Report(tree, false, "2", "--staged");
    ASSERT_EQ(Report(tree, true, "2", round % 2 == 0 ? "--staged" : "--since=HEAD"), expected)
        << path << '\n'
        << text;
    reports.insert(expected);
    tree.Git({"commit", "--quiet", "--allow-empty", "--message=Edit"});
    if (round % 3 != 2) continue;
    tree.Write(original);
    tree.Commit();
  }
  EXPECT_GT(reports.size(), 5);
}

TEST(Cache, FollowsWhatGitIgnores) {
  const Tree tree(BlurFiles());
  tree.Write({{".gitignore", ""}});
  tree.Commit();
  auto problems = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(60));  // Until stamps are trusted.
    return Problems(tree);
  };
  const auto missing = testing::ElementsAre(testing::HasSubstr("signature/unknown-kernel"));
  tree.Write({{".gitignore", "blur_kernel.cc\n"}});
  EXPECT_THAT(problems(), testing::IsEmpty());
  tree.Git({"rm", "--quiet", "--cached", kKernel});
  EXPECT_THAT(problems(), missing);
  tree.Write({{".gitignore", ""}});
  EXPECT_THAT(problems(), testing::IsEmpty());
}

TEST(Cache, SeesAnEditThatKeepsTheSizeAndTheTime) {
  const Tree tree(BlurFiles());
  EXPECT_THAT(Problems(tree), testing::IsEmpty());
  const fs::file_time_type time = fs::last_write_time(tree.Root() / kOps);
  std::string text = tree.Read(kOps);
  std::ofstream(tree.Root() / kOps)
      << text.replace(text.find("data_type : x"), 13, "data_type : y");
  fs::last_write_time(tree.Root() / kOps, time);
  EXPECT_THAT(Problems(tree), testing::ElementsAre(testing::HasSubstr("`data_type` names `y`")));
}

TEST(Cache, SeesAChangeInAHeadersMacro) {
  const Tree tree(BlurFiles());
  tree.Write({{"paddle/phi/kernels/register.h",
               "#define REGISTER_BLUR() PD_REGISTER_KERNEL(blur, CPU, ALL_LAYOUT, F, float) {}\n"},
              {kKernel, "#include \"paddle/phi/kernels/register.h\"\nREGISTER_BLUR()\n"}});
  EXPECT_THAT(Problems(tree), testing::IsEmpty());
  tree.Replace("paddle/phi/kernels/register.h", "(blur,", "(smear,");
  EXPECT_THAT(Problems(tree), testing::ElementsAre(testing::HasSubstr("signature/unknown-kernel")));
}

TEST(Cache, CountsAsEmptyWhenItIsDamaged) {
  const Tree tree(Tree::Fixture("sample"));
  const std::string expected = Report(tree, false);
  for (const double share : {0.0, 0.3, 0.99}) {
    for (const bool cut : {true, false}) {
      ASSERT_EQ(Report(tree, true), expected);
      for (const auto& item : fs::recursive_directory_iterator(tree.CacheFolder())) {
        std::string bytes = item.is_regular_file() ? ReadFile(item) : "";
        if (bytes.empty()) continue;
        const auto at = static_cast<size_t>(static_cast<double>(bytes.size()) * share);
        bytes[at] ^= 1;
        std::ofstream(item.path()) << (cut ? bytes.substr(0, at) : bytes);
      }
    }
  }
  EXPECT_EQ(Report(tree, true), expected);
}

TEST(Cache, IsSafeUnderConcurrentRunsOnAnyNumberOfThreads) {
  const Tree tree(Tree::Fixture("sample"));
  std::vector<std::future<std::string>> runs;
  for (const std::string threads : {"1", "2", "3", "8", "16"})
    runs.push_back(
        std::async(std::launch::async, [&tree, threads] { return Report(tree, true, threads); }));
  const std::string expected = Report(tree, false, "1");
  for (auto& run : runs) EXPECT_EQ(run.get(), expected);
}

TEST(Cache, StaysBoundedAndOutOfTheCheckout) {
  const Tree tree(BlurFiles());
  tree.Commit();
  auto size_after = [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      tree.Write({{kOps, BlurEntry() + "# " + std::to_string(i) + "\n"}});
      Report(tree, true);
    }
    size_t size = 0;
    for (const auto& item : fs::recursive_directory_iterator(tree.CacheFolder()))
      size += item.is_regular_file() ? item.file_size() : 0;
    return size;
  };
  const size_t settled = size_after(100, 120);
  EXPECT_LT(size_after(120, 160), settled * 3 / 2);
  EXPECT_EQ(tree.Git({"status", "--porcelain", "--ignored"}), std::string(" M ") + kOps + "\n");
}

}  // namespace
}  // namespace opmigrate
