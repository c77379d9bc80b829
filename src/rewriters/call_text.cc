#include "rewriters/call_text.h"

#include "analyzers/cpp/tokens.h"
#include "support/lists.h"

namespace opmigrate {

std::vector<std::string> ArgumentsAt(const Project& project, const Location& callee) {
  const Lexed lexed = Lex(callee.path, project.Text(callee.path));
  const Tokens tokens = lexed.tokens;
  const size_t open =
      std::ranges::lower_bound(tokens, callee.end, {}, &Token::offset) - tokens.begin();
  if (!At(tokens, open).Is('(')) return {};
  return Map(SplitArguments(Between(tokens, open + 1, Closer(tokens, open)), true), Spell);
}

}  // namespace opmigrate
