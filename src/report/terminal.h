#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace opmigrate {

enum class Ink : uint8_t { kPlain, kBold, kFaint, kRed, kGreen, kYellow, kBlue, kCyan };

// Styles text for one stream: with colour on a terminal or under FORCE_COLOR, never under NO_COLOR.
class Painter {
 public:
  explicit Painter(std::FILE* stream);

  // The text is made printable first.
  std::string operator()(Ink ink, std::string_view text) const;

 private:
  bool colours_;
};

// One line of valid UTF-8 with no control characters, so that text from a checkout cannot move the
// cursor, start a line of its own, or pass for a command to a CI runner.
std::string Printable(std::string_view text);

// Writes to standard output. Throws Error if it cannot.
void Print(std::string_view text);

}  // namespace opmigrate
