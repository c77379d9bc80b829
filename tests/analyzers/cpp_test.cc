#include <gmock/gmock.h>

#include "analyzers/cpp/preprocessor.h"
#include "support/lists.h"
#include "tests/analyzers/facts.h"

namespace opmigrate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kOperatorFile = "paddle/fluid/operators/a_op.cc";
constexpr std::string_view kKernelFile = "paddle/phi/kernels/cpu/a_kernel.cc";

std::string Expanded(std::string_view text) {
  const Lexed lexed = Lex("a.cc", text);
  return Spell(Preprocess(lexed, 0, true, [](std::string_view) { return nullptr; }).tokens);
}

TEST(Lexer, CommentsAndLiteralsHideWhatTheyHold) {
  const Lexed lexed = Lex("a.cc", "a // b \\\r\n c\r\n/* { */ R\"x()\" })x\" '\"' 1'000e-3f::d>>");
  EXPECT_THAT(Map(lexed.tokens, &Token::text),
              ElementsAre("a", "R\"x()\" })x\"", "'\"'", "1'000e-3f", "::", "d", ">", ">"));
  EXPECT_EQ(lexed.failure.text, "");
}

TEST(Lexer, AFailurePointsAtItsCause) {
  for (const std::string_view text :
       {"a; /* b", "a; \"b\n\"", "a; R\"(b\"", "a; { ()", "a; }", "a;\n#if B\n", "a;\n#endif\n"}) {
    const Word failure = Lex("a.cc", text).failure;
    EXPECT_FALSE(failure.empty()) << text;
    EXPECT_EQ(failure.where.begin, 3) << text;
  }
}

TEST(Lexer, ConditionsLeaveOutTheGuardAndDeadArms) {
  const Lexed lexed = Lex("a.h",
                          "#ifndef A_H\n#define A_H\na\n#if B || C\nb\n#elif "
                          "0\nit's\n#else\n#ifndef D\nc\n#endif\n#endif\n#endif");
  EXPECT_THAT(Map(lexed.tokens, [&](const Token& token) { return lexed.Condition(token.arm); }),
              ElementsAre("", "(B || C)", "!(B || C) && !defined(D)"));
}

TEST(Preprocessor, ExpandsAsACompilerDoes) {
  EXPECT_EQ(Expanded("#define F(a, b) a##b #b\nF(x, y)"), "xy\"y\"");
  EXPECT_EQ(Expanded("#define F(a, ...) f(a, ##__VA_ARGS__)\nF(1) F(1, 2, 3)"), "f(1)f(1, 2, 3)");
  EXPECT_EQ(Expanded("#define A A B\n#define B A\nA"), "A A");
  EXPECT_EQ(Expanded("A\n#define A 1\nA\n#undef A\nA"), "A 1 A");
  EXPECT_EQ(Expanded("#define F(a) 1\nF; F((2, 3))"), "F;1");
}

TEST(Outline, AMacroMadeRegistrationStandsAtItsCall) {
  const std::string_view text =
      "#define DEFINE(op) REGISTER_OPERATOR(op, op##Op, Maker<A, B>)\nDEFINE(a)\n";
  const FileFacts facts = FactsOf(kOperatorFile, text);
  ASSERT_EQ(facts.cpp.registrations.size(), 1);
  const Registration& registration = facts.cpp.registrations[0];
  EXPECT_THAT(Texts(registration.arguments), ElementsAre("a", "aOp", "Maker<A, B>"));
  EXPECT_TRUE(registration.macro_made);
  EXPECT_EQ(TextAt(registration.extent, text), "DEFINE(a)");
}

TEST(Outline, ArmsThatShareABodyAreEachRead) {
  const FileFacts facts = FactsOf(kKernelFile, R"(
#ifdef WIDE
PD_REGISTER_KERNEL(a, CPU, ALL_LAYOUT, phi::AKernel, double) {
#else
PD_REGISTER_KERNEL(a, CPU, ALL_LAYOUT, phi::AKernel, float) {
#endif
})");
  EXPECT_THAT(Map(facts.cpp.registrations,
                  [](const Registration& item) {
                    return item.condition + " " + item.arguments.back().text;
                  }),
              ElementsAre("defined(WIDE) double", "!defined(WIDE) float"));
}

TEST(Outline, KernelParametersHaveRoles) {
  const FileFacts facts = FactsOf(kKernelFile, R"(
template <typename T, typename Context>
void AKernel(const Context& context, const paddle::optional<DenseTensor>& x,
             const std::vector<int>& axes, std::vector<DenseTensor*> out);)");
  ASSERT_EQ(facts.cpp.prototypes.size(), 1);
  using Role = Parameter::Role;
  using testing::_;
  using testing::FieldsAre;
  EXPECT_THAT(facts.cpp.prototypes[0].parameters,
              ElementsAre(FieldsAre(Role::kInput, _, "dense", false, true, false),
                          FieldsAre(Role::kAttribute, _, "int[]", false, false, false),
                          FieldsAre(Role::kOutput, _, "dense", true, false, false)));
}

TEST(Outline, AnUnknownRegistrationIsUnread) {
  EXPECT_THAT(Texts(FactsOf(kOperatorFile, "REGISTER_ODD(a);").unread),
              ElementsAre(HasSubstr("`REGISTER_ODD`")));
}

TEST(Slicer, UnknownNamesLoseNoStatement) {
  const std::string_view text =
      R"(void AMaker::Make() { Odd<int> a(b); if (c) AddInput("X" "1", d); })";
  const Body body = *FactsOf(kOperatorFile, text).cpp.functions.at(0).body;
  using Kind = Syntax::Kind;
  ASSERT_THAT(Map(body.root.children, &Syntax::kind), ElementsAre(Kind::kBlock, Kind::kIf));
  const Syntax& call = body.root.children[1].children.at(1);
  EXPECT_THAT(Map(call.children, &Syntax::text), ElementsAre("AddInput", "X1"));
  EXPECT_EQ(TextAt(call.where, text), "AddInput");
}

TEST(Slicer, ASyntaxErrorSpoilsItsOwnBodyAlone) {
  const FileFacts facts =
      FactsOf(kOperatorFile, "void AMaker::Make() { f(1 2; ); } void BMaker::Make() { g(); }");
  ASSERT_EQ(facts.cpp.functions.size(), 2);
  EXPECT_FALSE(facts.cpp.functions[0].body->failure.empty());
  EXPECT_THAT(facts.cpp.functions[1].body->failure.text, IsEmpty());
  EXPECT_EQ(facts.cpp.functions[1].body->root.children.size(), 1);
}

}  // namespace
}  // namespace opmigrate
