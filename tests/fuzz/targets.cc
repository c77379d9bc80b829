#include "tests/fuzz/targets.h"

#include <cstdlib>
#include <stdexcept>

#include "analyzers/analyze.h"
#include "analyzers/build/cmake.h"
#include "analyzers/build/python.h"
#include "analyzers/cpp/expression.h"
#include "analyzers/cpp/outline.h"
#include "analyzers/suppressions.h"
#include "analyzers/yaml/entries.h"
#include "analyzers/yaml/grammar.h"
#include "analyzers/yaml/tree.h"

namespace opmigrate {
namespace {

void Require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void RequireInside(const Location& where, std::string_view text) {
  Require(where.begin <= where.end && where.end <= text.size(), "a place lies inside its file");
}

void FuzzSlicer(std::string_view text) {
  constexpr std::string_view kPath = "paddle/fluid/operators/fuzzed_op.cc";
  const Lexed lexed = Lex(kPath, text);
  RequireInside(lexed.failure.where, text);
  Lex(kPath, text, false);
  ParseExpression(text);
  const MacroFinder no_header = [](std::string_view) { return nullptr; };
  for (const FileRole role : {FileRole::kOperator, FileRole::kKernel}) {
    const Unit unit = Preprocess(lexed, 0, role == FileRole::kOperator, no_header);
    if (!unit.failure.empty()) continue;
    FileFacts facts;
    std::vector<Slice> slices;
    Outline(unit, role, facts, slices);
    FindSuppressions(kPath, text, facts);
    // Rewriters cut the file at these.
    for (const Declaration& item : facts.cpp.declarations) RequireInside(item.extent, text);
    for (const Registration& item : facts.cpp.registrations) RequireInside(item.extent, text);
    for (const Slice& slice : slices) {
      Require(slice.code.find_first_of("#\"'\\\n") == std::string::npos,
              "no directive or literal reaches clang");
    }
  }
  // libclang takes far longer than the rest, so it sees a share of the inputs.
  constexpr size_t kShare = 8;
  if (std::hash<std::string_view>()(text) % kShare == 0)
    Analyze({{kPath, text}}, [](const std::string&) { return std::nullopt; });
}

bool SameNode(const YamlNode& a, const YamlNode& b) {
  return a.kind == b.kind && a.flow == b.flow && a.key.text == b.key.text &&
         a.key.where == b.key.where && a.value.text == b.value.text &&
         a.value.where == b.value.where && std::ranges::equal(a.children, b.children, SameNode);
}

// As the value of every key that has a grammar.
void FuzzValue(std::string_view text) {
  const YamlNode node{YamlNode::Kind::kScalar,
                      false,
                      {},
                      {std::string(text), {"a", 0, static_cast<uint32_t>(text.size())}}};
  std::vector<GrammarFault> faults;
  const Grammar grammar(text, "op", faults);
  Interface interface;
  grammar.Arguments(&node, interface);
  grammar.Outputs(&node, interface);
  grammar.Forward(&node, interface);
  grammar.Pairs(&node);
  grammar.Kernels(&node);
  grammar.Call(&node);
  grammar.Aliases(&node);
  std::vector<Word> words = grammar.Names(&node, true);
  for (const Argument& argument : interface.inputs) words.push_back(argument.name);
  for (const Argument& argument : interface.attributes) words.push_back(argument.name);
  for (const Word& word : words) {
    Require(text.substr(word.where.begin, word.where.end - word.where.begin) == word.text,
            "a name is where it is said to be");
  }
  for (const GrammarFault& fault : faults) RequireInside(fault.problem.where, text);
}

void FuzzGrammar(std::string_view text) {
  FuzzValue(text);
  const size_t hash = std::hash<std::string_view>()(text);
  constexpr std::array kRoles = {FileRole::kBackward, FileRole::kCompat, FileRole::kVersion};
  FileFacts facts;
  AnalyzeYaml("a", text, kRoles.at(hash % kRoles.size()), facts);
  FindSuppressions("a", text, facts);
  for (const Word& fault : facts.broken) RequireInside(fault.where, text);
  for (const GrammarFault& fault : facts.yaml.faults) RequireInside(fault.problem.where, text);

  std::vector<const Entry*> known;
  for (const OpEntry& op : facts.yaml.ops) known.push_back(&op.entry);
  for (const CompatEntry& compat : facts.yaml.compat) known.push_back(&compat.entry);
  for (const VersionEntry& version : facts.yaml.versions) known.push_back(&version.entry);
  for (const Entry* entry : known) RequireInside(entry->extent, text);
  if (known.empty()) return;
  constexpr size_t kLongestCut = 31;
  const std::string edited = std::string(text).erase(hash % text.size(), hash % kLongestCut);
  const YamlDocument fresh = ParseYaml("a", edited);
  const YamlDocument reused = ParseYaml("a", edited, known);
  Require(Texts(fresh.failures) == Texts(reused.failures) &&
              std::ranges::equal(fresh.root.children, reused.root.children, SameNode),
          "reusing an earlier version's items changes nothing");
}

void FuzzPackaging(std::string_view text) {
  FileFacts facts;
  AnalyzePackaging("setup.py", text, facts);
  AnalyzeGenerator("generator/parse_utils.py", text, facts);
  AnalyzeCMake("CMakeLists.txt", text, facts);
  for (const HeaderPattern& header : facts.build.headers) {
    RequireInside(header.pattern.where, text);
    Require(!header.folder.starts_with('/') && !(header.folder + "/").starts_with("../"),
            "a folder lies inside the root");
  }
  for (const Word& word : facts.build.sources) RequireInside(word.where, text);
  for (const Word& word : facts.unread) RequireInside(word.where, text);
}

}  // namespace

const std::map<std::string, FuzzTarget>& FuzzTargets() {
  static const std::map<std::string, FuzzTarget> kTargets = {
      {"slicer", FuzzSlicer}, {"grammar", FuzzGrammar}, {"packaging", FuzzPackaging}};
  return kTargets;
}

}  // namespace opmigrate

// libFuzzer's entry. OPMIGRATE_FUZZ names the target.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const kName = std::getenv("OPMIGRATE_FUZZ");
  opmigrate::FuzzTargets().at(kName != nullptr ? kName
                                               : "")({reinterpret_cast<const char*>(data), size});
  return 0;
}
