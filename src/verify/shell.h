#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opmigrate::verify {

// Splits a command line at spaces, minding backslashes and `quotes`. Nothing is expanded.
std::vector<std::string> ShellWords(std::string_view line, std::string_view quotes = "'\"");

// One word of a shell command, whatever `text` holds.
std::string ShellQuoted(std::string_view text);

}  // namespace opmigrate::verify
