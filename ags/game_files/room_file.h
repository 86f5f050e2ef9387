// Reads a compiled room, roomN.crm.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"

namespace ccs::game_files {

struct RoomName {
  std::string type;
  std::string name;
};

Result<std::vector<RoomName>> read_room_names(const std::string& path, std::string_view bytes);

}  // namespace ccs::game_files
