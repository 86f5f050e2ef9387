#include "ags/game_files/plugin_patch.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "ags/game_files/game_data.h"

namespace ccs::game_files {
namespace {

// The data as it is written anew, with lengths and offsets that follow the edits.
class PatchedData {
 public:
  PatchedData(std::string_view bytes, std::string_view plugin) : old_(bytes), plugin_(plugin) {}

  std::string write(const std::vector<Mark>& marks) && {
    for (const Mark& mark : marks) edit(mark);
    new_ += old_.substr(copied_);
    for (const auto& [kind, bytes] : marks) {
      const std::size_t at = offset_of(bytes);
      if (kind == Mark::Kind::Block) {
        put<std::uint64_t>(moved(at) - sizeof(std::uint64_t), moved(at + bytes.size()) - moved(at));
      } else if (kind == Mark::Kind::ExtensionsOffset && word_in(bytes) != 0) {
        put(at, static_cast<std::uint32_t>(moved(word_in(bytes))));
      }
    }
    return std::move(new_);
  }

 private:
  struct Shift {
    std::size_t old_end;  // Of an edit.
    std::size_t new_end;
  };

  static std::uint32_t word_in(std::string_view bytes) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data(), sizeof word);
    return word;
  }
  template <typename Number>
  void put(std::size_t at, Number number) {
    std::memcpy(&new_[at], &number, sizeof number);
  }
  std::size_t offset_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - old_.data());
  }
  std::size_t moved(std::size_t offset) const {
    const auto after = std::ranges::upper_bound(shifts_, offset, {}, &Shift::old_end);
    return after == shifts_.begin() ? offset : offset - after[-1].old_end + after[-1].new_end;
  }

  void edit(const Mark& mark) {
    if (mark.kind == Mark::Kind::Block || mark.kind == Mark::Kind::ExtensionsOffset) return;
    new_ += old_.substr(copied_, offset_of(mark.bytes) - copied_);
    copied_ = offset_of(mark.bytes) + mark.bytes.size();
    if (mark.kind == Mark::Kind::Plugins) {
      const std::size_t count_at = new_.size();
      new_.append(mark.bytes).append(plugin_).push_back('\0');
      put(count_at, word_in(mark.bytes) + 1);
    }
    // The size of the plugin's data, a count of modules or the length of a name.
    new_.append(sizeof(std::uint32_t), '\0');
    shifts_.push_back({copied_, new_.size()});
  }

  std::string_view old_;
  std::string_view plugin_;
  std::string new_;
  std::size_t copied_ = 0;
  std::vector<Shift> shifts_;
};

}  // namespace

std::string patch_for_plugin(const std::string& path, std::string_view bytes,
                             std::string_view plugin) {
  std::vector<Mark> marks;
  const Subject subject{.path = path, .name = "the game's data", .marks = &marks};
  const ParsedGameData parsed = parse_game_data(bytes, subject);
  if (!parsed.warnings.empty())
    throw_error(Problem::DamagedGame, parsed.warnings.front().message, path);
  if (!parsed.data.has_elements) {
    throw_error(Problem::GameMismatch,
                "only a game that AGS 3.0 or later has packed can run on our VM", path);
  }
  return PatchedData(bytes, plugin).write(marks);
}

}  // namespace ccs::game_files
