#include "ags/game_files/room_layout.h"

#include <algorithm>

namespace ccs::game_files {
namespace {

constexpr std::uint64_t kPaletteColours = 256;

// Each piece is a byte that is repeated, or some bytes as they are.
Mask read_mask(FieldReader& in) {
  Mask mask{in.value<std::int16_t>()};
  const std::int32_t height = in.value<std::int16_t>();
  if (mask.width <= 0 || height <= 0) return {};
  std::uint32_t done = 0;
  const auto add = [&](std::int32_t count) {
    const auto area = in.value<std::uint8_t>();
    if (mask.runs.empty() || mask.runs.back().area != area) mask.runs.push_back({0, area});
    done += static_cast<std::uint32_t>(count);
    mask.runs.back().end = done;
  };
  while (done < static_cast<std::uint32_t>(mask.width * height)) {
    constexpr std::int32_t kFirstRepeat = 129, kRepeatBase = 257;
    const std::int32_t code = in.value<std::uint8_t>();
    if (code >= kFirstRepeat) {
      add(kRepeatBase - code);
    } else {
      for (std::int32_t i = 0; i <= code % (kFirstRepeat - 1); ++i) add(1);
    }
  }
  in.take(3 * kPaletteColours);
  return mask;
}

void skip_messages_and_lights(FieldReader& in, std::size_t region_count) {
  constexpr std::uint64_t kAnimationSize = 244, kWalkableAreas = 16, kLightAndTintSize = 6;
  const std::uint32_t messages = in.value<std::uint16_t>();
  in.word();  // The game's id.
  in.take(2 * std::uint64_t{messages});
  for (std::uint32_t i = 0; i < messages; ++i) in.take(in.word());
  in.take(kAnimationSize * in.value<std::uint16_t>());
  in.take(2 * kWalkableAreas + kLightAndTintSize * region_count);
}

RoomLayout::Properties read_property_values(FieldReader& in) {
  const bool is_counted = in.word() > 1;
  const auto text = [&] { return std::string(is_counted ? in.counted_text() : in.c_text()); };
  RoomLayout::Properties properties;
  for (std::uint32_t left = in.word(); left > 0; --left) {
    std::string name = text();
    properties.emplace_back(std::move(name), text());
  }
  return properties;
}

}  // namespace

std::int32_t Mask::area_at(std::int32_t x, std::int32_t y) const {
  if (x < 0 || y < 0 || x >= width) return 0;
  const std::int64_t pixel = std::int64_t{y} * width + x;
  const auto run = std::ranges::partition_point(runs, [&](Run r) { return r.end <= pixel; });
  return run != runs.end() ? run->area : 0;
}

std::optional<std::pair<std::int32_t, std::int32_t>> Mask::point_in(std::int32_t area) const {
  std::vector<std::uint32_t> middles;
  for (std::uint32_t start = 0; const Run& run : runs) {
    if (run.area == area) middles.push_back(start + (run.end - start) / 2);
    start = run.end;
  }
  if (middles.empty()) return std::nullopt;
  const auto pixel = static_cast<std::int32_t>(middles[middles.size() / 2]);
  return std::pair(pixel % width, pixel / width);
}

void read_edges_and_objects(FieldReader& block, RoomLayout& layout) {
  for (std::int32_t* edge : {&layout.top, &layout.bottom, &layout.left, &layout.right})
    *edge = block.value<std::int16_t>();
  layout.objects.clear();
  for (std::uint32_t left = block.value<std::uint16_t>(); left > 0; --left) {
    RoomLayout::Object& object = layout.objects.emplace_back();
    object.sprite = block.value<std::uint16_t>();
    object.x = block.value<std::int16_t>();
    object.y = block.value<std::int16_t>();
    block.take(2);  // Its room.
    object.is_visible = block.value<std::int16_t>() != 0;
  }
}

void read_rest_of_main_block(FieldReader& block, std::size_t region_count, RoomLayout& layout) {
  constexpr std::uint32_t kNotClickable = 0x01, kSolid = 0x20;
  constexpr std::uint64_t kWalkableAreaSize = 10, kPasswordSize = 11, kOptionsSize = 10;
  for (RoomLayout::Object& object : layout.objects)
    object.baseline = std::max(block.value<std::int32_t>(), 0);
  layout.width = block.value<std::int16_t>();
  layout.height = block.value<std::int16_t>();
  for (RoomLayout::Object& object : layout.objects) {
    const std::uint32_t flags = block.value<std::uint16_t>();
    object.is_clickable = (flags & kNotClickable) == 0;
    object.is_solid = (flags & kSolid) != 0;
  }
  layout.mask_scale = std::max<std::int32_t>(block.value<std::int16_t>(), 1);
  block.take(kWalkableAreaSize * block.word() + kPasswordSize);
  layout.shows_player = block.take(kOptionsSize)[2] == 0;
  skip_messages_and_lights(block, region_count);

  block.skip_words(kPaletteColours + 1);  // The background's palette, and its full size.
  block.take(block.word());
  layout.regions = read_mask(block);
  layout.walkable_areas = read_mask(block);
  read_mask(block);  // Walk-behinds.
  layout.hotspot_areas = read_mask(block);
}

void read_properties(FieldReader& block, RoomLayout& layout) {
  block.word();  // The block's version.
  layout.properties = read_property_values(block);
  for (RoomLayout::Hotspot& hotspot : layout.hotspots)
    hotspot.properties = read_property_values(block);
  for (RoomLayout::Object& object : layout.objects) object.properties = read_property_values(block);
}

}  // namespace ccs::game_files
