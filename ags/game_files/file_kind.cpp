// Tells compiled files from each other, and from scripts. Each signature has a byte that no script
// could have in that place, or words that none could start with.
#include <cstring>

#include "ags/game_files/game_data.h"
#include "ags/game_files/package.h"
#include "ags/game_files/room_file.h"
#include "ccscript/compiled_game.h"
#include "support/os/files.h"

namespace ccs {
namespace {

using namespace std::string_view_literals;

// The three high bytes of the version tell it from a script that starts with a name such as SCOMBO.
bool is_script_object(std::string_view start) {
  return start.starts_with("SCOM") && start.size() >= 8 && start.substr(5, 3) == "\0\0\0"sv;
}

bool is_windows_program(std::string_view start) {
  constexpr std::size_t kHeaderOffsetAt = 0x3C;
  std::uint32_t header = 0;
  if (!start.starts_with("MZ") || start.size() < kHeaderOffsetAt + sizeof header) return false;
  std::memcpy(&header, &start[kHeaderOffsetAt], sizeof header);
  return header < start.size() && start.substr(header).starts_with("PE\0\0"sv);
}

}  // namespace

std::optional<CompiledKind> compiled_kind_of_bytes(std::string_view start) {
  if (is_script_object(start)) return CompiledKind::Object;
  if (game_files::is_room(start)) return CompiledKind::Room;
  if (game_files::is_game_data(start)) return CompiledKind::GameData;
  if (game_files::is_package(start)) return CompiledKind::Package;
  if (is_windows_program(start) || start.starts_with("\177ELF")) return CompiledKind::Program;
  return std::nullopt;
}

std::optional<CompiledKind> compiled_kind_of_file(const std::string& path) {
  constexpr std::uint64_t kStartSize = 4096;
  const Result<std::string> start = read_part_of_file(path, 0, kStartSize);
  if (!start) return std::nullopt;
  const std::optional<CompiledKind> kind = compiled_kind_of_bytes(*start);
  if (kind && kind != CompiledKind::Program) return kind;
  const auto package = as_result([&] { return game_files::find_package(path); });
  return package && *package ? CompiledKind::Package : kind;
}

std::string_view describe(CompiledKind kind) {
  switch (kind) {
    case CompiledKind::Object: return "a compiled script";
    case CompiledKind::Room: return "a compiled room";
    case CompiledKind::GameData: return "the data of a compiled game";
    case CompiledKind::Package: return "the package of a compiled game";
    case CompiledKind::Program: break;
  }
  return "a program";
}

}  // namespace ccs
