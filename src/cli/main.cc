#include <fmt/format.h>
#ifdef OPMIGRATE_MIMALLOC
#include <mimalloc.h>
#endif

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <future>
#include <iostream>
#include <sstream>

#include "cli/commands.h"
#include "cli/generate.h"
#include "report/terminal.h"
#include "support/error.h"

namespace opmigrate {
namespace {

int Fail(std::string_view cause, std::string_view remedy) {
  const Painter paint(stderr);
  std::cerr << paint(Ink::kRed, "error:") << ' ' << paint(Ink::kBold, cause) << '\n';
  if (!remedy.empty()) std::cerr << paint(Ink::kCyan, "help:") << ' ' << Printable(remedy) << '\n';
  return kCouldNotRun;
}

#ifdef OPMIGRATE_MIMALLOC
void SetUpAllocator() {
  mi_option_enable(mi_option_large_os_pages);      // Page faults are much of a short run.
  mi_option_set(mi_option_eager_commit_delay, 0);  // Or new threads would get small pages.

  // Left alone, it would abort with no word.
  mi_register_error(
      [](int code, void*) {
        if (code != ENOMEM) return;
        std::fputs(
            "error: out of memory\nhelp: look for very large files under paddle/, or allow more "
            "memory\n",
            stderr);
        std::_Exit(kCouldNotRun);
      },
      nullptr);
}
#else
void SetUpAllocator() {}
#endif

int Main(int argc, char** argv) {
  CLI::App app(
      "Checks that Paddle's operators agree in C++ and YAML, migrates them to YAML, and verifies "
      "them.",
      "opmigrate");
  app.set_version_flag("--version", "opmigrate " OPMIGRATE_VERSION);
  std::string generate;
  app.add_option("--generate", generate, "Print the man page, or a shell's completion")
      ->check(CLI::IsMember({"man", "bash", "zsh"}))
      ->type_name("");
  app.require_subcommand(0, 1);
  const std::vector<Subcommand> commands = {
      AddCheck(app), AddShow(app), AddExplain(app), AddStatus(app), AddMigrate(app), AddVerify(app),
  };
  Checkout checkout;
  for (const Subcommand& command : commands) {
    command.app
        ->add_option("--root", checkout.root,
                     "The Paddle checkout (default: the one around this folder)")
        ->type_name("DIR");
    command.app->add_flag("--no-cache", checkout.no_cache, "Neither read nor write the cache");
  }
  app.footer(
      "\nExamples:\n"
      "  opmigrate check                   Report every disagreement in this checkout\n"
      "  opmigrate check --since develop   Report what this branch brings, breaking changes too\n"
      "  opmigrate show transpose2         See one operator's C++ beside its YAML\n"
      "  opmigrate migrate pad --write     Move a hand-written operator to YAML\n\n"
      "Exit status: 0 fine; 1 an error, a declined migration or a failed verification; 2 could not "
      "run.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    Print(text.str());
    return kFine;
  } catch (const CLI::ParseError& error) {
    return Fail(
        error.what(),
        "`opmigrate --help` lists the commands, and `opmigrate COMMAND --help` their options");
  }
  if (!generate.empty()) {
    Print(generate == "man"    ? ManPage(app)
          : generate == "bash" ? BashCompletion(app)
                               : ZshCompletion(app));
    return kFine;
  }
  for (const Subcommand& command : commands) {
    if (command.app->parsed()) return command.run(checkout);
  }
  std::cerr << app.help();
  return kCouldNotRun;
}

}  // namespace
}  // namespace opmigrate

int main(int argc, char** argv) {
  opmigrate::SetUpAllocator();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    // The main thread has had its heap since before the allocator was set up.
    return std::async(std::launch::async, opmigrate::Main, argc, argv).get();
  } catch (const opmigrate::Error& error) {
    return opmigrate::Fail(error.what(), error.Remedy());
  } catch (const std::exception& error) {
    return opmigrate::Fail(error.what(), "");
  }
}
