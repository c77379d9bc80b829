#pragma once

#include <string_view>

#include "model/facts.h"

// Paddle's Python is read as tokens and never run.
namespace opmigrate {

// Finds what `setup.py` or `setup.py.in` puts in `headers`.
void AnalyzePackaging(std::string_view path, std::string_view text, FileFacts& facts);

void AnalyzeGenerator(std::string_view path, std::string_view text, FileFacts& facts);

}  // namespace opmigrate
