#pragma once

#include <string>

#include "project/places.h"
#include "report/terminal.h"
#include "rewriters/migration.h"

namespace opmigrate {

// "1 loss", "2 losses"
std::string LossCount(size_t count);
// `legacy (YAML name)`, or the one name where they agree.
std::string TitleOf(const Operator& op);

// What moves where, what is lost, and what stands in the way.
std::string MigrationAsText(const Migration& migration, Places& places, const Painter& paint);

}  // namespace opmigrate
