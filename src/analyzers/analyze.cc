#include "analyzers/analyze.h"

#include <fmt/format.h>

#include <array>

#include "analyzers/build/cmake.h"
#include "analyzers/build/python.h"
#include "analyzers/cpp/outline.h"
#include "analyzers/cpp/parser.h"
#include "analyzers/limits.h"
#include "analyzers/suppressions.h"
#include "analyzers/yaml/entries.h"
#include "model/knowledge.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

// The arms that the first reading leaves out and that register something.
std::vector<uint32_t> AlternativeArms(const Lexed& lexed) {
  std::vector<uint32_t> arms;
  if (!Has(lexed.arms, true, &Arm::alternative)) return arms;
  for (const Token& token : lexed.tokens) {
    if (!token.IsName() || !Contains(token.text, "REGISTER")) continue;
    for (uint32_t arm = token.arm; arm != 0; arm = lexed.arms[arm].parent) {
      if (lexed.arms[arm].alternative && arms.size() <= kMostNesting) AddOnce(arms, token.arm);
    }
  }
  return arms;
}

void AnalyzeCpp(const Source& source, FileRole role, HeaderMacros& headers, FileFacts& facts,
                std::vector<Slice>& slices) {
  const bool central = role == FileRole::kOperator || role == FileRole::kKernel;
  const bool header = source.path.ends_with(".h");
  const bool links =
      !central &&
      (Contains(source.text, "USE_OP") || Contains(source.text, "_OP(") ||
       Contains(source.text, "_DECLARE_KERNEL") || Contains(source.text, "REGISTER_OP"));
  if (!central && !header && !links && !Contains(source.text, "fluid/operators/")) return;

  const Lexed lexed = Lex(source.path, source.text, central || links);
  if (central && !lexed.failure.empty()) facts.broken.push_back(lexed.failure);
  for (const IncludeLine& line : lexed.includes) {
    facts.cpp.includes.push_back({line.path, lexed.Condition(line.arm)});
  }
  const bool has_guard = lexed.arms.size() > 1 && lexed.arms[1].test.empty();
  facts.cpp.guards_itself = !lexed.arms[0].has_code && !(has_guard && lexed.arms[1].has_code);
  if (lexed.tokens.empty()) return;

  const MacroFinder find = [&](std::string_view macro) {
    return central ? headers.Find(macro, lexed, facts.dependencies) : nullptr;
  };
  std::vector<uint32_t> readings = {0};
  Append(readings, AlternativeArms(lexed));
  if (readings.size() > kMostNesting || readings.size() * lexed.tokens.size() > 2 * kMostTokens) {
    readings.resize(1);
    facts.broken.push_back({"too many `#if` arms open the same brackets", {source.path}});
  }
  for (const uint32_t arm : readings) {
    const Unit unit = Preprocess(lexed, arm, role == FileRole::kOperator, find);
    if (!unit.failure.empty()) {
      if (central) facts.broken.push_back(unit.failure);
      break;
    }
    Outline(unit, role, facts, slices);
  }
}

// Compilers and Python end a line there, but git does not, nor does any reader here.
void RefuseBareCarriageReturn(const Source& source, FileFacts& facts) {
  const std::string_view text = source.text;
  for (size_t at = text.find('\r'); at < text.size(); at = text.find('\r', at + 1)) {
    // A zero byte follows in UTF-16, which has a refusal of its own.
    if (at + 1 == text.size() || Has(std::array{'\n', '\r', '\0'}, text[at + 1])) continue;
    const auto begin = static_cast<uint32_t>(at);
    facts.broken = {
        {"a line ends in CR alone: save it with LF or CRLF", {source.path, begin, begin + 1}}};
    return;
  }
}

void AnalyzeOne(const Source& source, HeaderMacros& headers, FileFacts& facts,
                std::vector<Slice>& slices) {
  const FileRole role = RoleOf(source.path);
  if (role == FileRole::kSettings) return;
  if (source.text.size() > kMostFileBytes) {
    facts.broken.push_back(
        {fmt::format("the file is larger than {} MiB", kMostFileBytes >> 20), {source.path}});
    return;
  }
  if (IsCpp(role)) AnalyzeCpp(source, role, headers, facts, slices);
  if (IsYaml(role)) AnalyzeYaml(source.path, source.text, role, facts, source.earlier);
  if (role == FileRole::kPackaging) AnalyzePackaging(source.path, source.text, facts);
  if (role == FileRole::kGenerator || role == FileRole::kCMake)
    AnalyzeGenerator(source.path, source.text, facts);
  if (role == FileRole::kCMake) AnalyzeCMake(source.path, source.text, facts);
  FindSuppressions(source.path, source.text, facts);
  if (role != FileRole::kOtherCpp && role != FileRole::kTest)
    RefuseBareCarriageReturn(source, facts);
  if (facts.unread.size() > kMostRemarks) {
    facts.broken.push_back(
        {fmt::format("more than {} of its parts are not understood", kMostRemarks),
         facts.unread[0].where});
    facts.unread.clear();
  }
  if (facts.broken.size() > kMostRemarks) facts.broken.resize(kMostRemarks);
}

}  // namespace

std::vector<FileFacts> Analyze(const std::vector<Source>& sources,
                               const HeaderMacros::Reader& read) {
  HeaderMacros headers(read);
  std::vector<FileFacts> facts(sources.size());
  std::vector<std::vector<Slice>> slices(sources.size());
  auto is_long = [&](size_t i) { return sources[i].path.ends_with(".yaml"); };
  ParallelFor(sources.size(), is_long,
              [&](size_t i) { AnalyzeOne(sources[i], headers, facts[i], slices[i]); });
  std::vector<Slice> all;
  for (auto& some : slices) std::ranges::move(some, std::back_inserter(all));
  ParseSlices(all);
  return facts;
}

}  // namespace opmigrate
