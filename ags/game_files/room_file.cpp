// A .crm file is a format number and a list of blocks, each with an id and a length. The hotspots
// come early in the main block and the objects' names have a block to themselves, so nothing else
// needs to be understood.
#include "ags/game_files/room_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "ags/editor_file.h"
#include "support/ascii.h"

namespace ccs::game_files {
namespace {

// The formats that brought each change.
constexpr std::uint16_t kOldestFormat = 17;
constexpr std::uint16_t kHotspotNamesFormat = 24;
constexpr std::uint16_t kLongDescriptionsFormat = 28;
constexpr std::uint16_t kCountedTextFormat = 31;
constexpr std::uint16_t kLongBlocksFormat = 32;
constexpr std::uint16_t kLastSerialFormat = 40;
// From AGS 3.6.3.6 on the format is the version, as in 36306.
constexpr std::uint16_t kFirstVersionFormat = 36306;
constexpr std::uint16_t kLastVersionFormat = 39999;

enum class Block : std::uint8_t { Named = 0, Main = 1, ObjectNames = 9, End = 0xFF };

constexpr std::size_t kBlockNameSize = 16;
constexpr std::size_t kOldDescriptionSize = 30;
constexpr std::size_t kOldNameSize = 20;

class CrmReader {
 public:
  CrmReader(std::uint16_t format, RefuseShortFile refuse) : format_(format), refuse_(refuse) {}

  void read_blocks(EditorFileReader& file) {
    bool had_main = false;
    for (;;) {
      const auto id = static_cast<Block>(file.value<std::uint8_t>());
      if (id == Block::End) break;
      if (id == Block::Named) file.take(kBlockNameSize);
      const bool is_long = id == Block::Named || format_ >= kLongBlocksFormat;
      EditorFileReader block(file.take(is_long ? file.value<std::uint64_t>() : file.word()),
                             refuse_);
      if (id == Block::Main) read_hotspots(block);
      if (id == Block::ObjectNames) read_names(block, block.value<std::uint8_t>(), "Object");
      had_main = had_main || id == Block::Main;
    }
    if (!had_main) refuse_();
  }

  std::vector<RoomName> names() && { return std::move(names_); }

 private:
  void read_hotspots(EditorFileReader& block) {
    if (format_ < kHotspotNamesFormat) return;
    block.take(4);                                                // Colour depth.
    block.take(2 * std::uint64_t{block.value<std::uint16_t>()});  // Walk-behinds' baselines.
    const auto count = block.word();
    block.take(4 * std::uint64_t{count});  // Walk-to points.
    for (std::uint32_t i = 0; i < count; ++i) skip_description(block);
    read_names(block, count, "Hotspot");
  }

  void skip_description(EditorFileReader& block) const {
    if (format_ >= kCountedTextFormat) {
      block.text_after_length();
    } else if (format_ >= kLongDescriptionsFormat) {
      block.text_ended_by_nul();
    } else {
      block.take(kOldDescriptionSize);
    }
  }

  void read_names(EditorFileReader& block, std::uint32_t count, const char* type) {
    for (std::uint32_t i = 0; i < count; ++i) {
      std::string_view name =
          format_ >= kCountedTextFormat ? block.text_after_length() : block.take(kOldNameSize);
      name = name.substr(0, name.find('\0'));
      if (!std::ranges::all_of(name, ascii::is_word)) refuse_();
      if (!name.empty()) names_.push_back({type, std::string(name)});
    }
  }

  std::uint16_t format_;
  RefuseShortFile refuse_;
  std::vector<RoomName> names_;
};

}  // namespace

Result<std::vector<RoomName>> read_room_names(const std::string& path, std::string_view bytes) try {
  const RefuseShortFile refuse{Problem::DamagedRoom, "room", path};
  EditorFileReader file(bytes, refuse);
  const auto format = file.value<std::uint16_t>();
  const bool is_known = (format >= kOldestFormat && format <= kLastSerialFormat) ||
                        (format >= kFirstVersionFormat && format <= kLastVersionFormat);
  if (!is_known) {
    return diagnose(Problem::DamagedRoom,
                    fmt::format("this is not an AGS 3 room: its format would be {}", format),
                    {path});
  }
  CrmReader reader(format, refuse);
  reader.read_blocks(file);
  return std::move(reader).names();
} catch (const Error& error) {
  return error.diagnostics();
}

}  // namespace ccs::game_files
