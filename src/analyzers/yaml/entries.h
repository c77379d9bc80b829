#pragma once

#include <string_view>

#include "model/facts.h"
#include "model/knowledge.h"

namespace opmigrate {

void AnalyzeYaml(std::string_view path, std::string_view text, FileRole role, FileFacts& facts,
                 const FileFacts* earlier = nullptr);

}  // namespace opmigrate
