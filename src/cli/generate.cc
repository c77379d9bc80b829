#include "cli/generate.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "rules/catalog.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

// One option or positional argument.
struct Setting {
  std::string flag;     // Empty for a positional argument.
  std::string value;    // OP, DIR, text|json and so on; empty if it takes none.
  std::string choices;  // Between spaces.
  std::string help;
  bool required = false;
  bool repeats = false;
};

std::vector<Setting> SettingsOf(const CLI::App& app) {
  return Map(app.get_options(), [](const CLI::Option* option) {
    Setting setting{.help = option->get_description(),
                    .required = option->get_required(),
                    .repeats = option->get_expected_max() > 1};
    if (option->get_positional()) {
      setting.value = option->get_name();
      return setting;
    }
    setting.flag = option->get_name();
    if (option->get_items_expected_max() == 0) return setting;
    const std::string type = option->get_type_name();  // NAME:{choice,choice}
    setting.value = type.substr(0, type.find(':'));
    if (const size_t open = type.find('{'); open != std::string::npos) {
      const std::vector<std::string_view> choices = Words(std::string_view(type).substr(open));
      setting.value = fmt::to_string(fmt::join(choices, "|"));
      setting.choices = fmt::to_string(fmt::join(choices, " "));
    }
    return setting;
  });
}

std::vector<const CLI::App*> CommandsOf(const CLI::App& app) { return app.get_subcommands({}); }

std::string Roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "`", "\\(ga");
  return text.starts_with('.') || text.starts_with('\'') ? "\\&" + text : text;
}

std::string RoffSettings(const std::vector<Setting>& settings) {
  std::string text;
  for (const Setting& setting : settings) {
    const std::string head =
        fmt::format("\\fB{}\\fR{}\\fI{}\\fR", Roff(setting.flag),
                    setting.flag.empty() || setting.value.empty() ? "" : " ", Roff(setting.value));
    text += fmt::format(".TP\n{}\n{}\n", head, Roff(setting.help));
  }
  return text;
}

// The indented lines of the command's footer.
std::string RoffExamples(const CLI::App& app) {
  std::string text;
  const std::string footer = app.get_footer();
  for (const std::string_view line : Split(footer, '\n')) {
    if (line.starts_with(' ')) text += Roff(std::string(line)) + '\n';
  }
  return text.empty() ? "" : ".PP\n.nf\n" + text + ".fi\n";
}

// A command that prints what may stand for the value, one a line; empty if there is none. Names
// from the checkout pass only if no shell could take them for more than a word.
std::string Lister(const Setting& setting) {
  if (!setting.choices.empty()) return "printf '%s\\n' " + setting.choices;
  if (setting.value == "RULE") return "printf '%s\\n' " + Join(RuleIds(), " ");
  if (setting.value == "OP") {
    return R"sh(opmigrate status --format json 2>/dev/null | )sh"
           R"sh(sed -nE 's/^ *"(legacy_)?name": "([A-Za-z0-9_]+)",?$/\2/p' | sort -u)sh";
  }
  if (setting.value == "REV") {
    return "git for-each-ref --format='%(refname:short)' 2>/dev/null | grep -Ex '[A-Za-z0-9_./-]+'";
  }
  return "";
}

bool IsPath(const Setting& setting) { return IsOneOf(setting.value, {"DIR", "FILE", "PATH"}); }

std::string BashAction(const Setting& setting) {
  if (IsPath(setting)) return setting.value == "DIR" ? "compopt -o dirnames" : "compopt -o default";
  return Lister(setting).empty() ? ":" : fmt::format("words=$({})", Lister(setting));
}

// The arms of a `case` on "previous word:current word".
std::string BashArms(const CLI::App& app) {
  std::string arms;
  std::vector<std::string> flags;
  std::string otherwise = fmt::format(
      "words='{}'",
      Join(Map(CommandsOf(app), [](const CLI::App* command) { return command->get_name(); }), " "));
  for (const Setting& setting : SettingsOf(app)) {
    if (setting.flag.empty()) {
      otherwise = BashAction(setting);
      continue;
    }
    flags.push_back(setting.flag);
    if (!setting.value.empty())
      arms += fmt::format("      {}:*) {} ;;\n", setting.flag, BashAction(setting));
  }
  return fmt::format("case $3:$2 in\n{}      *:-*) words='{}' ;;\n      *) {} ;;\n    esac ;;\n",
                     arms, Join(flags, " "), otherwise);
}

std::string ZshQuoted(const std::string& text) {
  return "'" + boost::replace_all_copy(text, "'", "'\\''") + "'";
}

// The specifications for `_arguments`.
std::string ZshSettings(const CLI::App& app) {
  return Join(
      Map(SettingsOf(app),
          [](const Setting& setting) {
            std::string action = setting.value == "DIR" ? "_files -/"
                                 : IsPath(setting)      ? "_files"
                                                        : " ";
            if (!Lister(setting).empty())
              action = fmt::format("{{compadd -- $({})}}",
                                   boost::replace_all_copy(Lister(setting), ":", "\\:"));
            const std::string value =
                setting.value.empty() ? "" : fmt::format(":{}:{}", setting.value, action);
            if (setting.flag.empty()) return ZshQuoted((setting.repeats ? "*" : "") + value);
            return ZshQuoted(fmt::format("{}{}[{}]{}", setting.flag, value.empty() ? "" : "=",
                                         boost::replace_all_copy(setting.help, "]", "\\]"), value));
          }),
      " \\\n      ");
}

}  // namespace

std::string ManPage(const CLI::App& app) {
  std::string text = fmt::format(
      ".TH OPMIGRATE 1 \"\" \"opmigrate {}\"\n.SH NAME\nopmigrate \\- check, migrate and verify "
      "PaddlePaddle operators\n.SH SYNOPSIS\n.nf\n",
      OPMIGRATE_VERSION);
  for (const CLI::App* command : CommandsOf(app)) {
    text += fmt::format("\\fBopmigrate {}\\fR [\\fIoptions\\fR]", command->get_name());
    for (const Setting& setting : SettingsOf(*command)) {
      if (!setting.flag.empty()) continue;
      const std::string name =
          fmt::format("\\fI{}\\fR{}", setting.value, setting.repeats ? "..." : "");
      text += setting.required ? " " + name : " [" + name + "]";
    }
    text += '\n';
  }
  text +=
      fmt::format(".fi\n.SH DESCRIPTION\n{}\n{}.SH OPTIONS\n{}.SH COMMANDS\n",
                  Roff(app.get_description()), RoffExamples(app), RoffSettings(SettingsOf(app)));
  for (const CLI::App* command : CommandsOf(app)) {
    text += fmt::format(".SS {}\n{}.\n{}{}", command->get_name(), Roff(command->get_description()),
                        RoffSettings(SettingsOf(*command)), RoffExamples(*command));
  }
  text += ".SH EXIT STATUS\n" +
          RoffSettings(
              {{.flag = "0", .help = "All is fine."},
               {.flag = "1",
                .help = "An error was found, a migration was declined, or a verification failed."},
               {.flag = "2", .help = "The job could not be done."}});
  text += ".SH ENVIRONMENT\n" +
          RoffSettings(
              {{.flag = "OPMIGRATE_CACHE_DIR",
                .help = "The cache (default: opmigrate under XDG_CACHE_HOME, or under ~/.cache)"},
               {.flag = "OPMIGRATE_LIBCLANG",
                .help = "The libclang to load (default: the first found, of release 14 or later)"},
               {.flag = "OPMIGRATE_THREADS",
                .help = "How many threads to use (default: one a core, up to 16)"},
               {.flag = "NO_COLOR, FORCE_COLOR",
                .help = "Never or always use colour (default: on a terminal)"}});
  return text;
}

std::string BashCompletion(const CLI::App& app) {
  std::string arms;
  for (const CLI::App* command : CommandsOf(app))
    arms += fmt::format("    ?*:{}) {}", command->get_name(), BashArms(*command));
  return fmt::format(R"sh(_opmigrate() {{
  local words='' past_first=''
  ((COMP_CWORD > 1)) && past_first=yes
  case $past_first:${{COMP_WORDS[1]}} in
{}    *) {}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -F _opmigrate opmigrate
)sh",
                     arms, BashArms(app));
}

std::string ZshCompletion(const CLI::App& app) {
  std::string names;
  std::string arms;
  for (const CLI::App* command : CommandsOf(app)) {
    names +=
        fmt::format("    {}\n", ZshQuoted(command->get_name() + ":" + command->get_description()));
    arms += fmt::format("    {}) _arguments \\\n      {} ;;\n", command->get_name(),
                        ZshSettings(*command));
  }
  return fmt::format(R"sh(#compdef opmigrate
local context state state_descr line
local -A opt_args
local -a subcommands=(
{})
_arguments \
      {} \
      '1:command:{{_describe command subcommands}}' '*::argument:->arguments' && return
[[ $state == arguments ]] && case $words[1] in
{}esac
)sh",
                     names, ZshSettings(app), arms);
}

}  // namespace opmigrate
