// Compares what Game.agf lists with what the Editor has packed.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "ags/project/game.h"
#include "ccscript/compiled_game.h"

namespace ccs::project {

// Errors for what would make the project's scripts go wrong there, and warnings for the rest.
Diagnostics compare_game_data(const Game& game, const GameData& data);

// Warns if an element that is on both sides has other handlers there. `path` is what lists it.
Diagnostics compare_handlers(const std::string& path, std::span<const Element> listed,
                             std::span<const Element> packed);

// As in Game::elements.
std::vector<Element> elements_of(const GameData& data);

// The script names that only Game.agf has.
std::set<std::string> names_not_packed(const Game& game, const GameData& data);

Diagnostic needs_editor(const Game& game, std::string message);

}  // namespace ccs::project
