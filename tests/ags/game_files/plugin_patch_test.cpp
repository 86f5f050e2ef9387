// The game data of a build for our VM.
#include "ags/game_files/plugin_patch.h"

#include "support/diagnostics.h"
#include "tests/ags/game_files/game_folder.h"

namespace ccs::test {
namespace {

using PluginPatch = GameFolder;

Result<std::string> with_our_plugin(const std::string& bytes) {
  return as_result([&] { return game_files::patch_for_plugin("game", bytes, "ours.dll"); });
}

TEST_F(PluginPatch, AddsThePluginAndTakesTheModulesOut) {
  for (const std::uint32_t version :
       {37U, 43U, 50U, 3060114U, 3060200U, 3060203U, 3060314U, 4000024U, 4000029U}) {
    SCOPED_TRACE(version);
    const std::string bytes = game_data_file({version});
    GameData before = *read_game_data(*open(bytes));
    const Result<GameData> after = read_game_data(*open(*with_our_plugin(bytes)));
    EXPECT_THAT(after.diagnostics(), testing::IsEmpty());
    EXPECT_THAT(after->plugins, testing::ElementsAre("agsblend.dll", "ours.dll"));
    EXPECT_THAT(after->modules, testing::IsEmpty());
    EXPECT_TRUE(after->has_global_script);
    before.characters.at(0).script.clear();
    EXPECT_EQ(after->characters, before.characters);
    EXPECT_EQ(after->guis.at(0).script, "");
    EXPECT_EQ(after->guis.at(0).handlers, before.guis.at(0).handlers);
    EXPECT_EQ(after->audio_clips, before.audio_clips);
  }
}

TEST_F(PluginPatch, RefusesOldOrDamagedData) {
  EXPECT_EQ(with_our_plugin(game_data_file({32})).diagnostics().at(0).id, "game-mismatch");
  const std::string bytes = game_data_file();
  EXPECT_EQ(with_our_plugin(bytes.substr(0, bytes.size() - 200)).diagnostics().at(0).id,
            "damaged-game");
}

}  // namespace
}  // namespace ccs::test
