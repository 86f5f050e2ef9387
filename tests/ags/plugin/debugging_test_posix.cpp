// The plugin with the debugger, and an editor that attaches to it.
#include <cstdlib>
#include <future>

#include "ags/bundle/bundle.h"
#include "tests/ags/plugin/plugin_test.h"
#include "tests/debugger/editor.h"
#include "tests/harness/files.h"

namespace ccs::test {
namespace {

TEST_P(Plugin, AnEditorCanDebugTheGame) {
  const TemporaryFolder folder;
  options_.plugin_file = CCS_DEBUG_PLUGIN_FILE;
  build({.global = on_key(R"(int n = player.ID + cBob.ID + 0 * (cEgo.x + character[0].inv[1]);
game.score++; Wait(1);
Display("%d", n);)"),
         .rooms = {{2, "void room_Load() {\nOverlay* none;\nnone = null;\n}"}}});
  launch();
  EXPECT_FALSE(connect_locally(folder.path("socket")));
  setenv(bundle::kConnectionVariable, folder.path("socket").c_str(), 1);
  launch();
  unsetenv(bundle::kConnectionVariable);

  auto editor = std::make_unique<Editor>(*connect_locally(folder.path("socket")));
  editor->ask("attach", {{"cwd", folder.path()}});
  EXPECT_EQ(editor->set_breakpoints(folder.write("GlobalScript.asc", ""), {3}), "3");
  EXPECT_EQ(
      editor->set_breakpoints(folder.write(is_ags4() ? "Rooms/2/room2.asc" : "room2.asc", ""), {3}),
      "3?");
  auto session = std::async(std::launch::async, [&] {
    const std::unique_ptr<Editor> user = std::move(editor);
    EXPECT_EQ(user->stop(), "breakpoint on_key_press:3");
    EXPECT_EQ(user->go("next"), "step on_key_press:4");
    EXPECT_EQ(user->evaluate("n += cBob.ID * 10 + player.ID"), "11");
    EXPECT_EQ(user->evaluate("character[1] == cBob"), "true");
    EXPECT_THAT(user->evaluate("character[2]"), testing::HasSubstr("index 2 is outside"));
    EXPECT_EQ(user->evaluate("game.score"),
              "refused: in AGS's engine, only a script can read 'score'");
    if (!is_ags4()) {
      EXPECT_EQ(user->evaluate("cBob.x - character[1].x + player.inv[3]"), "0");
    }
    EXPECT_EQ(user->go("continue"), "breakpoint room_Load:3");
    EXPECT_THAT(user->evaluate("none = null"), testing::HasSubstr("pointers cannot be set"));
  });
  EXPECT_THAT(press(), testing::HasSubstr("11"));
  enter_room(2);
  ags_.reset();
  session.get();
  EXPECT_FALSE(exists(folder.path("socket")));
}

}  // namespace
}  // namespace ccs::test
