// What lies where in a compiled room: its size, edges, objects and masks. room_file.cpp finds the
// blocks, and these functions read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ags/game_files/field_reader.h"

namespace ccs::game_files {

// Says which area each pixel belongs to. It stays compressed, as a game has hundreds.
struct Mask {
  struct Run {
    std::uint32_t end;  // Counts pixels, row after row.
    std::uint8_t area;
  };

  std::int32_t width = 0;
  std::vector<Run> runs{};

  // 0 outside the mask.
  std::int32_t area_at(std::int32_t x, std::int32_t y) const;
  // Some pixel of the area, if it has any.
  std::optional<std::pair<std::int32_t, std::int32_t>> point_in(std::int32_t area) const;
};

// Text is in the game's own encoding.
struct RoomLayout {
  using Properties = std::vector<std::pair<std::string, std::string>>;

  struct Hotspot {
    std::int32_t walk_to_x = 0, walk_to_y = 0;
    std::string description{};
    Properties properties{};
  };

  struct Object {
    std::int32_t sprite = 0, x = 0, y = 0, baseline = 0;
    bool is_visible = false, is_clickable = true, is_solid = false;
    std::string description{};
    Properties properties{};
  };

  std::int32_t width = 0, height = 0;
  std::int32_t top = 0, bottom = 0, left = 0, right = 0;
  bool shows_player = true;
  Properties properties;
  std::vector<Hotspot> hotspots;
  std::vector<Object> objects;
  std::int32_t mask_scale = 1;  // Each pixel of a mask is so many of the room's, each way.
  Mask regions, walkable_areas, hotspot_areas;
};

// These two come before and after the events.
void read_edges_and_objects(FieldReader& block, RoomLayout& layout);
void read_rest_of_main_block(FieldReader& block, std::size_t region_count, RoomLayout& layout);
void read_properties(FieldReader& block, RoomLayout& layout);

}  // namespace ccs::game_files
