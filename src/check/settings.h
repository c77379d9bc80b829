#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"

namespace opmigrate {

inline constexpr std::string_view kSettingsFile = ".opmigrate.yaml";

// What .opmigrate.yaml says.
struct Settings {
  struct Level {
    std::string rules;
    std::optional<Severity> severity;  // None turns the rules off.
  };
  // A finding that fits every field that is given is accepted.
  struct Exception {
    Word rule;
    std::string op;
    std::string path;
    std::string mentions;

    bool Accepts(const Finding& finding) const;
  };

  std::vector<Level> levels;
  std::vector<std::string> excluded;
  std::vector<Exception> exceptions;

  // None for a finding that is turned off, or lies in an excluded path.
  std::optional<Severity> LevelOf(const Finding& finding) const;
};

// Throws Error, with the line, at the first mistake.
Settings ParseSettings(std::string_view text);

// Whether `pattern` is the path, a folder above it, or a shell pattern for either.
bool PathMatches(std::string_view path, const std::string& pattern);

}  // namespace opmigrate
