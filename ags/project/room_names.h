// Finds the names that a room gives its script: of objects, hotspots and, in AGS 4, areas.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ags/project/game.h"

namespace ccs::project {

// From AGS 3's binary roomN.crm.
Result<std::vector<GameItem>> read_crm_names(const std::string& path, std::string_view bytes);

// From AGS 4's Rooms/N/data.xml.
Result<std::vector<GameItem>> read_xml_names(const std::string& path, std::string_view bytes);

}  // namespace ccs::project
