// A .crm file is a format number and a list of blocks, each with an id and a length. The script and
// the objects' names have blocks to themselves, and the hotspots and events come early in the main
// block, so the pictures need not be understood.
#include "ags/game_files/room_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>

#include "ags/game_files/events.h"
#include "ags/game_files/room_layout.h"
#include "ccscript/compiled_game.h"
#include "support/ascii.h"

namespace ccs {
namespace game_files {
namespace {

// The formats that brought each change.
constexpr std::uint32_t kOldestFormat = 17;
constexpr std::uint32_t kHotspotNamesFormat = 24;
constexpr std::uint32_t kHandlersFormat = 26;
constexpr std::uint32_t kLongDescriptionsFormat = 28;
constexpr std::uint32_t kCountedTextFormat = 31;
constexpr std::uint32_t kLongBlocksFormat = 32;
constexpr std::uint32_t kLastSerialFormat = 40;
// From AGS 3.6.3.6 on the format is the version, as in 36306.
constexpr std::uint32_t kFirstVersionFormat = 36306;
constexpr std::uint32_t kLastVersionFormat = 39999;
// AGS 4 first wrote only the low 16 bits of its version, and later this mark before all of it.
constexpr std::uint32_t kFirstAgs4Format = 4'000'000;
constexpr std::uint32_t kAgs4Builds = 100;
constexpr std::string_view kLongHeaderMark =
    "\xFF\xFF"
    "AGS Room File v2";

enum class Block : std::uint8_t {
  Main = 1,
  ObjectDescriptions = 5,
  Script = 7,
  Properties = 8,
  ObjectNames = 9
};

constexpr std::size_t kOldDescriptionSize = 30;
constexpr std::size_t kOldNameSize = 20;

std::optional<std::uint32_t> format_of(std::uint16_t stored) {
  const std::uint32_t build = static_cast<std::uint16_t>(stored - kFirstAgs4Format);
  if (build < kAgs4Builds) return kFirstAgs4Format + build;
  const bool is_known = (stored >= kOldestFormat && stored <= kLastSerialFormat) ||
                        (stored >= kFirstVersionFormat && stored <= kLastVersionFormat);
  return is_known ? std::optional<std::uint32_t>(stored) : std::nullopt;
}

std::uint32_t read_format(FieldReader& file, const Subject& subject) {
  if (file.rest().starts_with(kLongHeaderMark)) {
    file.take(kLongHeaderMark.size());
    const std::uint32_t format = file.word();
    file.counted_text();  // The Editor's version.
    return format;
  }
  const auto stored = file.value<std::uint16_t>();
  if (const std::optional<std::uint32_t> format = format_of(stored)) return *format;
  throw_error(
      subject.problem,
      fmt::format("{} is damaged, or is not a room of AGS 2.5 or later: its format would be {}",
                  subject.name, stored),
      subject.path);
}

void read_blocks(FieldReader& file, std::uint32_t format, const FieldReader::BlockVisitor& visit) {
  bool had_main = false;
  file.for_each_block(format >= kLongBlocksFormat,
                      [&](std::uint8_t id, std::string_view name, FieldReader& block) {
                        if (Block{id} > Block::ObjectNames) {
                          file.refuse(fmt::format("no block has the number {}", id));
                        }
                        had_main = had_main || Block{id} == Block::Main;
                        visit(id, name, block);
                      });
  if (!had_main) file.refuse("it has no main block");
}

class RoomReader {
 public:
  explicit RoomReader(std::uint32_t format) : format_(format) { element(kRoom, 0); }

  void read_block(Block id, std::string_view name, FieldReader& block) {
    if (id == Block::Main && format_ >= kHotspotNamesFormat) {
      read_hotspots(block);
      if (format_ >= kHandlersFormat) try_events([&] { read_main_events(block); });
    } else if (id == Block::ObjectNames) {
      read_names(block, block.value<std::uint8_t>(), kObjects);
    } else if (name == "v400_areanames") {
      for (const List list : {kObjects, kRegions, kWalkableAreas, kWalkBehinds}) {
        read_names(block, block.word(), list, list == kObjects);
      }
    } else if (name == "v400_eventtables") {
      try_events([&] { read_event_tables(block); });
    }
  }

  // Follows read_block.
  void read_layout(Block id, FieldReader& block) {
    if (format_ < kHandlersFormat || !warnings_.empty()) block.refuse("its layout is unknown");
    if (id == Block::Main) {
      read_rest_of_main_block(block, lists_[kRegions].size(), layout);
    } else if (id == Block::Properties) {
      read_properties(block, layout);
    } else if (id == Block::ObjectDescriptions) {
      block.take(1);
      for (RoomLayout::Object& object : layout.objects) {
        object.description = format_ >= kCountedTextFormat ? block.counted_text()
                                                           : block.fixed_text(kOldDescriptionSize);
      }
    }
  }

  RoomLayout layout;

  Result<RoomData> finish() && {
    RoomData room{{}, format_ >= kHandlersFormat && warnings_.empty()};
    for (auto& list : lists_) std::ranges::move(list, std::back_inserter(room.elements));
    for (GameElement& element : room.elements) {
      element.script.clear();
      if (!room.has_handlers) element.handlers.clear();
    }
    return {std::move(room), std::move(warnings_)};
  }

 private:
  using List = std::size_t;
  static constexpr List kRoom = 0, kHotspots = 1, kObjects = 2, kRegions = 3, kWalkableAreas = 4,
                        kWalkBehinds = 5;
  static constexpr std::array kTypes = {"Room",   "Hotspot",      "Object",
                                        "Region", "WalkableArea", "Walkbehind"};

  // A list grows only as its elements are read, so a false count allocates nothing.
  GameElement& element(List list, std::uint32_t id) {
    std::vector<GameElement>& elements = lists_.at(list);
    return id < elements.size() ? elements[id] : add_element(elements, kTypes.at(list));
  }

  void read_hotspots(FieldReader& block) {
    block.take(4);                                                // Colour depth.
    block.take(2 * std::uint64_t{block.value<std::uint16_t>()});  // Walk-behinds' baselines.
    const std::uint32_t count = block.word();
    for (std::uint32_t i = 0; i < count; ++i) {
      layout.hotspots.push_back({block.value<std::int16_t>(), block.value<std::int16_t>()});
    }
    for (RoomLayout::Hotspot& hotspot : layout.hotspots) hotspot.description = description(block);
    read_names(block, count, kHotspots);
  }

  std::string_view description(FieldReader& block) const {
    if (format_ >= kCountedTextFormat) return block.counted_text();
    return format_ >= kLongDescriptionsFormat ? block.c_text()
                                              : block.fixed_text(kOldDescriptionSize);
  }

  void read_names(FieldReader& block, std::uint32_t count, List list,
                  bool has_descriptions = false) {
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::string_view name =
          format_ >= kCountedTextFormat ? block.counted_text() : block.fixed_text(kOldNameSize);
      if (!std::ranges::all_of(name, ascii::is_word)) block.refuse("a script name is not a name");
      element(list, i).name = name;
      if (has_descriptions) description(block);
    }
  }

  // The room's script can be compiled with the names alone.
  template <typename Read>
  void try_events(const Read& read) {
    if (!warnings_.empty()) return;
    const Result<void> result = as_result(read);
    if (!result) warnings_.push_back(as_warning(result.diagnostics().front()));
  }

  void read_main_events(FieldReader& block) {
    constexpr std::uint64_t kVariableSize = 28;
    block.expect(0, "number of polygons");
    read_edges_and_objects(block, layout);
    block.take(block.word() * kVariableSize);
    const std::uint32_t regions = block.word();
    const auto read_list = [&](List list, std::size_t count) {
      for (std::uint32_t i = 0; i < count; ++i) {
        read_old_events(block, element(list, i), event_order(format_));
      }
    };
    read_list(kRoom, 1);
    read_list(kHotspots, lists_[kHotspots].size());
    read_list(kObjects, layout.objects.size());
    read_list(kRegions, regions);
  }

  void read_event_tables(FieldReader& block) {
    NamedEvents(block).read(block, element(kRoom, 0));
    for (const List list : {kHotspots, kObjects, kRegions}) {
      const NamedEvents events(block);
      for (std::uint32_t i = 0, count = block.word(); i < count; ++i) {
        events.read(block, element(list, i));
      }
    }
  }

  std::uint32_t format_;
  std::array<std::vector<GameElement>, kTypes.size()> lists_;
  Diagnostics warnings_;
};

RoomReader read_whole_room(const std::string& path, std::string_view bytes, bool with_layout) {
  const Subject subject{path, "the room", Problem::DamagedRoom};
  FieldReader file(bytes, subject, "header");
  const std::uint32_t format = read_format(file, subject);
  RoomReader reader(format);
  read_blocks(file, format, [&](std::uint8_t id, std::string_view name, FieldReader& block) {
    reader.read_block(Block{id}, name, block);
    if (with_layout) reader.read_layout(Block{id}, block);
  });
  return reader;
}

}  // namespace

// No script has a 1 for its third byte, where a room has the id of its main block.
bool is_room(std::string_view start) {
  if (start.starts_with(kLongHeaderMark)) return true;
  std::uint16_t stored = 0;
  if (start.size() <= sizeof stored) return false;
  std::memcpy(&stored, start.data(), sizeof stored);
  return format_of(stored) && start[sizeof stored] == static_cast<char>(Block::Main);
}

std::optional<EmbeddedObject> read_room_script(std::string_view bytes, const Subject& subject) {
  FieldReader file(bytes, subject, "header");
  std::optional<EmbeddedObject> script;
  const std::uint32_t format = read_format(file, subject);
  read_blocks(file, format, [&](std::uint8_t id, std::string_view, FieldReader& block) {
    if (Block{id} == Block::Script) script = block.object("script");
  });
  return script;
}

Result<RoomLayout> read_room_layout(const std::string& path, std::string_view bytes) {
  return as_result([&] { return read_whole_room(path, bytes, true).layout; });
}

}  // namespace game_files

Result<RoomData> read_room_data(const std::string& path, std::string_view bytes) {
  return as_result([&] { return game_files::read_whole_room(path, bytes, false).finish(); });
}

}  // namespace ccs
