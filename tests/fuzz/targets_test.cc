#include "tests/fuzz/targets.h"

#include <gmock/gmock.h>

#include <random>

#include "tests/tree.h"

namespace opmigrate {
namespace {

class FuzzTargetTest : public testing::TestWithParam<std::string> {};

// The seeds include the inputs that the fuzzer has found faults with.
TEST_P(FuzzTargetTest, KeepsItsPromisesOnTheSeedsAndTheirSplices) {
  const FuzzTarget target = FuzzTargets().at(GetParam());
  const Files seeds = Tree::Fixture("fuzz/" + GetParam());
  ASSERT_FALSE(seeds.empty());
  std::mt19937 random(1);
  for (const auto& [name, seed] : seeds) {
    std::string text = seed;
    for (int round = 1; round <= 100; ++round) {
      ASSERT_NO_THROW(target(text)) << name << " became:\n" << text;
      if (round % 5 == 0 || text.empty()) text = seed;
      const size_t at = random() % text.size();
      const size_t cut = random() % 8;
      const size_t from = random() % seed.size();
      text.replace(at, cut, seed.substr(from, random() % 16));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, FuzzTargetTest, testing::Values("slicer", "grammar", "packaging"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace opmigrate
