#pragma once

#include <string>
#include <vector>

#include "project/places.h"
#include "report/terminal.h"
#include "rewriters/migration.h"

// The forms in which `status` prints how far the migration has come.
namespace opmigrate {

// The hand-written operators, and with `all` the generated ones too.
std::string StatusAsText(const std::vector<OperatorPlan>& plans, bool all, const Painter& paint);
std::string StatusAsMarkdown(const std::vector<OperatorPlan>& plans, bool all);
std::string StatusAsJson(const std::vector<OperatorPlan>& plans, Places& places);
std::string StatusSummary(const std::vector<OperatorPlan>& plans, const Painter& paint);

}  // namespace opmigrate
