// The event handlers in the Editor's XML files.
#pragma once

#include <cstdint>
#include <string>

#include "ags/project/game.h"
#include "ags/project/xml_file.h"

namespace ccs::project {

// Reads a character, a control, a room or the like. It gets `default_id` if it has no <ID>.
Element read_element(const XmlFile& file, pugi::xml_node node, std::string type,
                     std::int32_t default_id);

}  // namespace ccs::project
