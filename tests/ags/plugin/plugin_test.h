// Tests that build a small game for our VM, and play it in the mock of AGS's engine. Each runs as a
// game of AGS 3 and as one of AGS 4.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ccscript/project.h"
#include "tests/ags/plugin/mock_ags.h"

namespace ccs::test {

// The game has cEgo, cBob, gMenu with btnOk, and in each room oKey. The handler cEgo_Look belongs
// in the module Cast, and btnOk_Click in Menus.
struct GameSources {
  struct Module {
    std::string name;
    std::string script;
    std::string header{};
  };

  std::vector<Module> modules{};
  std::string global{};
  std::map<int, std::string> rooms{};  // Room 1 is always there.
  std::string dialog{};
  std::map<std::string, std::string> strings{};  // Of the Editor's global variables.
  VmOptions vm{};
  bool uses_box = false;
};

// A script whose on_key_press has these statements, on its second line.
std::string on_key(const std::string& statements);

class Plugin : public testing::TestWithParam<Dialect> {
 protected:
  Plugin() { options_.is_ags4 = is_ags4(); }

  static bool is_ags4() { return GetParam() == Dialect::Ags4; }

  // Gives the errors as text. Without any, the game's files are on the disk.
  std::string try_build(const GameSources& sources);
  // Throws if there are errors.
  void build(const GameSources& sources);

  // These give the transcript since the last of them.

  // Ends the running game, and starts what is on the disk, up to room 1.
  std::string launch();
  std::string start(const GameSources& sources);
  std::string press(int key = 0);
  std::string frames(int count);
  std::string enter_room(int number);
  // Starts a game that has only these, and presses a key.
  std::string play(const std::string& statements, const std::string& declarations = "");

  // The action runs in another process, where it must end the game with such a transcript.
  static void expect_end(const std::function<void()>& action,
                         const testing::Matcher<const std::string&>& transcript);

  std::string warnings_;  // Of the last build.
  MockDisk disk_;
  MockOptions options_;
  std::optional<MockAgs> ags_;
};

}  // namespace ccs::test
