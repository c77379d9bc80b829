#include <fmt/format.h>

#include <memory>

#include "cli/commands.h"
#include "report/terminal.h"
#include "rules/catalog.h"
#include "support/error.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

// Markdown, with its marks turned into style.
std::string Rendered(std::string_view page, const Painter& paint) {
  std::string text;
  bool in_code = false;
  for (const std::string_view line : Split(page, '\n')) {
    if (line.starts_with("```")) {
      in_code = !in_code;
    } else if (in_code) {
      text += "    " + paint(Ink::kCyan, line) + '\n';
    } else {
      text += (line.starts_with('#') ? paint(Ink::kBold, line.substr(line.find(' ') + 1))
                                     : std::string(line)) +
              '\n';
    }
  }
  return text;
}

// The pages as one document, each two levels down.
std::string Manual(const std::vector<Rule>& rules) {
  std::string text =
      "# Rules\n\nMade by `./dev docs` from the pages under `rules/`. `opmigrate explain RULE` "
      "prints one.\n\n| Rule | Finds |\n|---|---|\n";
  for (const Rule& rule : rules) {
    std::string anchor(rule.id);
    std::erase(anchor, '/');
    text += fmt::format("| [`{}`](#{}) | {} |\n", rule.id, anchor, rule.Summary());
  }
  for (const Rule& rule : rules) {
    text += '\n';
    bool in_code = false;
    for (const std::string_view line : Split(rule.Page(), '\n')) {
      in_code = in_code != line.starts_with("```");
      text += fmt::format("{}{}\n", !in_code && line.starts_with('#') ? "#" : "", line);
    }
  }
  return text;
}

int Explain(const std::string& name, bool markdown) {
  const Painter paint(stdout);
  const std::vector<Rule> rules =
      Filter(std::vector(AllRules().begin(), AllRules().end()), [&](const Rule& rule) {
        return name.empty() || Covers(name, rule.id) || rule.id.ends_with("/" + name);
      });
  if (rules.empty()) {
    const std::vector<std::string> nearest = Nearest(name, RuleIds());
    throw Error(fmt::format("there is no rule `{}`", name),
                nearest.empty() ? "`opmigrate explain` lists the rules"
                                : fmt::format("did you mean `{}`?", nearest[0]));
  }
  if (rules.size() == 1) {
    Print(markdown ? std::string(rules[0].Page()) : Rendered(rules[0].Page(), paint));
  } else if (markdown) {
    Print(Manual(rules));
  } else {
    Print(Join(Map(rules,
                   [&](const Rule& rule) {
                     return paint(Ink::kBold, fmt::format("{:<33}", rule.id)) + rule.Summary() +
                            '\n';
                   }),
               ""));
  }
  return kFine;
}

}  // namespace

Subcommand AddExplain(CLI::App& app) {
  auto name = std::make_shared<std::string>();
  auto format = std::make_shared<std::string>();
  CLI::App* command =
      app.add_subcommand("explain", "Say what a rule finds and why it matters, or list the rules");
  command
      ->add_option("RULE", *name,
                   "A rule, such as yaml/unknown-name, or a family, such as breaking")
      ->type_name("");
  command->add_option("--format", *format, "How to print it (default: text)")
      ->check(CLI::IsMember({"text", "markdown"}))
      ->type_name("");
  command->footer("\nExamples:\n  opmigrate explain\n  opmigrate explain compat/wrong-alias");
  return {command,
          [name, format](const Checkout&) { return Explain(*name, *format == "markdown"); }};
}

}  // namespace opmigrate
