// Tests that write a compiled game's files, and read them back.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "ccscript/compiled_game.h"
#include "tests/ags/game_files/compiled_files.h"
#include "tests/harness/files.h"

namespace ccs::test {

class GameFolder : public testing::Test {
 protected:
  Result<CompiledGame> open(const std::string& bytes, std::string_view name = "game") const {
    return open_compiled_game(folder_.write(name, bytes));
  }

  static Result<GameScripts> scripts_of(const Result<CompiledGame>& game) {
    return game ? read_game_scripts(*game) : game.diagnostics();
  }

  // The objects' names with a space after each, or else the error's id and message.
  static std::string outcome(const Result<CompiledGame>& game) {
    const Result<GameScripts> scripts = scripts_of(game);
    if (!scripts) return scripts.diagnostics().at(0).id + ": " + scripts.diagnostics()[0].message;
    std::string names;
    for (const PackedObject& object : scripts->objects) names += object.name + ' ';
    return names;
  }

  TemporaryFolder folder_;
};

// The outcome for sample_package().
inline constexpr const char* kSampleObjects =
    "GlobalScript.o __DialogScripts.o Tween.o Menus.o room7.o ";

}  // namespace ccs::test
