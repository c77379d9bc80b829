#include "analyzers/build/python.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "analyzers/cpp/tokens.h"
#include "analyzers/limits.h"
#include "model/knowledge.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

struct Statement {
  size_t indent = 0;
  std::vector<Token> tokens;
};

size_t StringEnd(std::string_view text, size_t at) {
  const bool triple = text.substr(at, 3) == std::string(3, text[at]);
  const std::string_view quote = text.substr(at, triple ? 3 : 1);
  for (at += quote.size(); at < text.size() && (triple || text[at] != '\n'); ++at) {
    if (text[at] == quote[0] && text.substr(at).starts_with(quote)) return at + quote.size();
    if (text[at] == '\\') ++at;
  }
  return std::min(at, text.size());
}

std::vector<Statement> Statements(std::string_view path, std::string_view text, FileFacts& facts) {
  size_t count = 0;
  std::vector<Statement> statements(1);
  int depth = 0;
  size_t line = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  for (size_t at = line; at < text.size();) {
    const char c = text[at];
    size_t end = at + 1;
    Token token{.offset = static_cast<uint32_t>(at)};
    if (c == '#' || c == '\\') {
      end = std::min(text.find('\n', at), text.size()) + (c == '\\' ? 1 : 0);
    } else if (c == '\n') {
      line = end;
      if (depth <= 0 && !statements.back().tokens.empty()) statements.emplace_back();
    } else if (!IsSpace(c)) {
      if (c == '"' || c == '\'') {
        token.kind = Token::Kind::kString;
        end = StringEnd(text, at);
      } else if (IsWordChar(c)) {
        token.kind = Token::Kind::kName;
        while (end < text.size() && IsWordChar(text[end])) ++end;
      }
      if (++count > kMostTokens) {
        facts.broken.push_back({TooManyTokens(), {path, token.offset, token.offset}});
        return {};
      }
      token.text = text.substr(at, end - at);
      depth = std::max(0, depth + (token.Opens() ? 1 : token.Closes() ? -1 : 0));
      if (statements.back().tokens.empty()) statements.back().indent = at - line;
      statements.back().tokens.push_back(token);
    }
    at = end;
  }
  return statements;
}

bool IsString(const Token& token) {
  return token.kind == Token::Kind::kString && token.text.size() > 1;
}

std::string Content(const Token& token) {
  return std::string(token.text.substr(1, token.text.size() - 2));
}

class PackagingReader {
 public:
  PackagingReader(std::string_view path, FileFacts& facts) : path_(path), facts_(facts) {}

  void Read(const Statement& statement) {
    const Tokens tokens = statement.tokens;
    if (tokens.empty()) return;
    while (!blocks_.empty() && blocks_.back().indent >= statement.indent) blocks_.pop_back();
    if (tokens.back().Is(':')) {
      blocks_.push_back({statement.indent, IsOneOf(tokens[0].text, {"if", "elif", "else"})});
      if (tokens[0].text == "for")
        values_[At(tokens, 1).text] = Strings(Between(tokens, 3, tokens.size() - 1));
    } else if (tokens[0].text == "headers") {
      Headers(tokens.subspan(1));
    } else if (At(tokens, 1).Is('=') && At(tokens, 2).Is('[')) {
      values_[tokens[0].text] = Strings(tokens.subspan(2));
    }
  }

 private:
  struct Block {
    size_t indent;
    bool conditional;
  };

  Location Where(const Token& token) const {
    return {path_, token.offset, static_cast<uint32_t>(token.offset + token.text.size())};
  }

  // The values of a literal, a list of literals, or a variable that holds either.
  std::vector<Word> Strings(Tokens tokens) const {
    if (tokens.size() == 1 && tokens[0].IsName()) return Lookup(values_, tokens[0].text);
    std::vector<Word> words;
    for (const Token& token : tokens) {
      if (token.IsName()) return {};
      if (IsString(token)) words.push_back({Content(token), Where(token)});
    }
    return words;
  }

  // The path from the root, if the expression starts at Paddle's source folder.
  std::optional<std::string> SourcePath(Tokens tokens) {
    std::string path;
    bool rooted = false;
    for (size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      const std::string text = IsString(token) ? Content(token) : std::string(token.text);
      if (const size_t at = text.find("PADDLE_SOURCE_DIR");
          at != std::string::npos || text == "paddle_source_dir") {
        rooted = true;
        path = text.substr(std::min(text.find('/', at), text.size()));
      } else if (IsString(token)) {
        path += (At(tokens, i - 1).Is(',') ? "/" : "") + text;
      } else if (rooted && token.IsName()) {
        facts_.unread.push_back({"this path depends on `" + text + "`", Where(token)});
        return std::nullopt;
      }
    }
    if (!rooted) return std::nullopt;
    path = std::filesystem::path("/" + path).lexically_normal().relative_path();
    return std::string(WithoutSuffix(path, "/"));
  }

  void Headers(Tokens tokens) {
    const bool conditional = Has(blocks_, true, &Block::conditional);
    for (size_t i = 0; i < tokens.size() && facts_.build.headers.size() <= kMostItems; ++i) {
      const bool finds = tokens[i].text == "find_files" && At(tokens, i + 1).Is('(');
      if (!finds && !tokens[i].Is('[')) continue;
      const size_t open = finds ? i + 1 : i;
      i = Closer(tokens, open);
      const std::vector<Tokens> arguments = SplitArguments(Between(tokens, open + 1, i), false);
      if (!finds) {
        for (const Tokens item : arguments) {
          const std::filesystem::path file = SourcePath(item).value_or("");
          if (file.empty()) continue;
          facts_.build.headers.push_back(
              {{file.filename(), Where(item.back())}, file.parent_path(), false, conditional});
        }
      } else if (const auto folder = SourcePath(arguments.size() > 1 ? arguments[1] : Tokens())) {
        const bool recursive = arguments.size() > 2 && HasToken(arguments[2], "True");
        const std::vector<Word> patterns = Strings(arguments[0]);
        if (patterns.empty())
          facts_.unread.push_back({"this pattern is not a literal", Where(tokens[open])});
        for (const Word& pattern : patterns)
          facts_.build.headers.push_back({pattern, *folder, recursive, conditional});
      }
    }
  }

  std::string_view path_;
  FileFacts& facts_;
  std::vector<Block> blocks_;
  std::map<std::string_view, std::vector<Word>> values_;
};

}  // namespace

void AnalyzePackaging(std::string_view path, std::string_view text, FileFacts& facts) {
  PackagingReader reader(path, facts);
  for (const Statement& statement : Statements(path, text, facts)) reader.Read(statement);
  if (facts.build.headers.size() > kMostItems) {
    facts.broken.push_back({fmt::format("it lists more than {} headers", kMostItems), {path}});
    facts.build.headers.clear();
  }
}

void AnalyzeGenerator(std::string_view path, std::string_view text, FileFacts& facts) {
  for (const auto& [feature, marks] : GeneratorFeatures()) {
    if (!path.ends_with("/" + marks[0])) continue;
    const std::span<const std::string> texts = std::span(marks).subspan(1);
    const bool found = std::ranges::any_of(Split(text, '\n'), [&](std::string_view line) {
      return std::ranges::all_of(texts,
                                 [&](const std::string& mark) { return Contains(line, mark); });
    });
    if (found) facts.build.generator_features.push_back(feature);
  }
  if (!path.ends_with(".py")) return;
  constexpr size_t kLongestWord = 48;
  std::set<std::pair<std::string, std::string>> words;
  for (const Statement& statement : Statements(path, text, facts)) {
    const Tokens tokens = statement.tokens;
    const bool is_list = At(tokens, 1).Is('=') && At(tokens, 2).Opens();
    for (const Token& token : tokens) {
      if (IsString(token) && token.text.size() < kLongestWord && !Contains(token.text, " ")) {
        words.emplace(Content(token), is_list ? tokens[0].text : "");
      }
    }
  }
  for (const auto& [word, list] : words) facts.build.generator_words.push_back({word, list});
}

}  // namespace opmigrate
