#include "support/strings.h"

#include <fnmatch.h>
#include <gmock/gmock.h>

#include <random>

#include "support/hash.h"
#include "support/json.h"
#include "support/unicode.h"

namespace opmigrate {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string RandomText(std::mt19937& random, std::string_view alphabet, size_t longest) {
  std::string text(random() % (longest + 1), ' ');
  for (char& c : text) c = alphabet[random() % alphabet.size()];
  return text;
}

TEST(Strings, SplitKeepsInnerEmptyPartsOnly) {
  EXPECT_THAT(Split("a,,b,", ','), ElementsAre("a", "", "b"));
  EXPECT_THAT(Split("", ','), IsEmpty());
}

TEST(Strings, SplitOutsideSkipsCommasInBrackets) {
  EXPECT_THAT(SplitOutside(" a = {1, 2}, b<c, d> ,", "{}<>"),
              ElementsAre("a = {1, 2}", "b<c, d>", ""));
  EXPECT_THAT(SplitOutside(" \r\n", "{}"), IsEmpty());
}

TEST(Strings, AWordIsNotPartOfALongerOne) {
  EXPECT_TRUE(ContainsWord("pad_op pad", "pad"));
  EXPECT_FALSE(ContainsWord("pad_op xpad pad3", "pad"));
}

TEST(Strings, NearestOffersSlipsButNotStrangers) {
  const std::vector<std::string> names = {"transpose", "transpose2", "trace", "OutScale"};
  EXPECT_THAT(Nearest("tranpsose", names, 3), ElementsAre("transpose", "transpose2"));
  EXPECT_THAT(Nearest("out_scale", names), ElementsAre("OutScale"));
  EXPECT_THAT(Nearest("matmul", names), IsEmpty());
}

TEST(Strings, PatternsMatchAsInFnmatch) {
  std::mt19937 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const std::string pattern = RandomText(random, "ab/**?[]\\", 6);
    const std::string text = RandomText(random, "ab/]", 4);
    ASSERT_EQ(Pattern(pattern).Matches(text), fnmatch(pattern.c_str(), text.c_str(), 0) == 0)
        << pattern << " on " << text;
  }
}

TEST(Unicode, EachInvalidByteIsOneCharacter) {
  EXPECT_EQ(DecodeUtf8("a\xCB\xE3\xE5\x8A"), U"a\uFFFD\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(EncodeUtf8(DecodeUtf8("算子 é 😀")), "算子 é 😀");
  EXPECT_EQ(DisplayWidth(U"算e\u0301"), 3);
}

TEST(Json, AnyBytesDumpAsPlainAscii) {
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    const std::string text = RandomText(random, "a##[\"\\\n\x1b\x7f\xC2\x9B\xFF", 12);
    const std::string dumped = Dump(text);
    ASSERT_THAT(dumped, testing::MatchesRegex("[ -~]*\n"));
    ASSERT_FALSE(Contains(dumped, "##["));
    const bool valid = EncodeUtf8(DecodeUtf8(text)) == text;
    ASSERT_EQ(Json::parse(dumped).get<std::string>() == text, valid);
  }
}

TEST(Hash, IdsAreThoseOfGitBlobs) {
  EXPECT_EQ(ToHex(IdOf("")), "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391");
  EXPECT_EQ(FromHex("ce013625030ba8dba906f756967f9e9ca394464a"), IdOf("hello\n"));
}

}  // namespace
}  // namespace opmigrate
