// Reads the GUIs of a game's data, from AGS 3.0 on.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ags/game_files/field_reader.h"
#include "ccscript/compiled_game.h"

namespace ccs::game_files {

inline constexpr std::uint32_t kGuisMark = 0xCAFEBEEF;

// The data keeps the controls of all GUIs in one list for each type, and later blocks add to them
// in that order.
struct StoredGuis {
  std::vector<CompiledGui> guis;                       // Without their controls.
  std::vector<std::vector<std::uint32_t>> references;  // For each GUI: a type and an index.
  std::array<std::vector<GameElement>, 6> controls;
};

// These throw an Error.
StoredGuis read_guis(FieldReader& in);
std::vector<CompiledGui> with_their_controls(StoredGuis stored, const FieldReader& in);

}  // namespace ccs::game_files
