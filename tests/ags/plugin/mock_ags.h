// A small engine that loads the real plugin and runs the real stubs as AGS's does, oddities
// included. All that a player could notice goes into a transcript.
//
// This file has the game's loop and saves. mock_interface.cpp has what plugins get, and
// mock_api.cpp what scripts get.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tests/ags/plugin/mock_pool.h"
#include "tests/ags/plugin/mock_stubs.h"

namespace ccs::test {

extern const char* const kMockApiHeader;
extern const char* const kBoxPluginHeader;  // Of another plugin, agsbox.

// What outlasts one run of a game.
struct MockDisk {
  // The engine's own part of a saved game.
  struct Save {
    std::string layout;
    MockPool::Objects objects;
    std::map<int, int> room_data;
    int room = 0;
  };

  std::map<std::string, std::string> files;  // By paths such as "$DATA$/room1.o".
  std::map<int, Save> saves;
};

struct MockOptions {
  enum class Box { Missing, Loaded, Placeholder };

  bool is_ags4 = false;
  bool is_362 = false;
  int interface_version = 30;
  bool is_utf8 = true;
  std::uint32_t save_version = 3060300;
  bool compresses_saves = true;
  Box box = Box::Missing;
  const char* plugin_file = CCS_PLUGIN_FILE;
  std::function<std::string()> last_words{};  // For the transcript, once the plugin is unloaded.
};

// As the API header declares them.
struct CharacterFields {
  std::int32_t x = 0;
  std::array<std::int16_t, 4> inventory{};
  std::int16_t frame = 0;
  std::uint8_t on = 0;
  std::uint8_t spare = 0;
  std::array<char, 8> name{};
};

// Only AGS 3 has the fields at the start.
struct MockCharacter {
  CharacterFields& fields();

  CharacterFields in_ags3;
  int id = 0;
  CharacterFields in_ags4;
};

// The parts of the game that scripts know by name.
struct MockWorld {
  struct Mouse {
    const void* virtual_functions = nullptr;
    std::int32_t x = 0;
    std::int32_t y = 0;
  };
  struct Entity {
    int id;
  };

  std::array<MockCharacter, 2> characters;
  std::array<Entity, 2> room_objects = {{{0}, {1}}};
  Entity area{0};
  float ratio = 1;  // Of that area.
  Entity gui{0};
  Entity button{0};
  Entity label{1};
  Mouse mouse;
  std::array<std::uint8_t, 16> palette{};
  std::array<std::int32_t, 8> game{-77, -77, -77, -77,
                                   -77, -77, -77, -77};  // Not what scripts see.
  std::int32_t player = 0;
  std::map<std::string, std::array<std::int32_t, 2>> handles;  // What AGS 4's names lead to.
  std::map<std::string, std::string> translation;
  void* kept = nullptr;
};

// Only one exists at a time, as the functions of the script API have no context.
class MockAgs {
 public:
  // Starts the plugin, and links the stubs.
  MockAgs(MockDisk& its_disk, MockOptions its_options);
  MockAgs(const MockAgs&) = delete;
  MockAgs& operator=(const MockAgs&) = delete;
  ~MockAgs();
  static MockAgs& running() { return *instance(); }

  // Shuts the plugin down and unloads it, whatever is on the stack. Then it prints the transcript,
  // and ends the process with the status 1.
  [[noreturn]] void quit(std::string reason);

  void say(const std::string& line) { transcript_ += (transcript_.empty() ? "" : "; ") + line; }
  std::string take_transcript() { return std::exchange(transcript_, {}); }

  using Arguments = std::vector<MockArgument>;
  // Runs one stub's function, and then what it has put off.
  int run(ModuleId stub, const std::string& function, const Arguments& arguments = {});
  // In each module and the global script, and with `also_in_room` there too.
  void run_everywhere(const std::string& function, const Arguments& arguments = {},
                      bool also_in_room = false);
  // While a script is blocked, only what must not block runs.
  void run_frame();
  void enter_room(int number);
  void reset_room(int number) { room_data_.erase(number); }
  int room() const { return room_; }

  // Ends the game if the running script must not block.
  void require_blocking();
  // At once if no script runs. After an action that `leaves_room`, all others are dropped.
  void after_script(std::function<void()> action, bool leaves_room = false);

  void save(int slot);
  void restore(int slot);
  static std::string path_of_save(int slot);

  std::string game_file(const std::string& name);
  void* address_of(const std::string& name);

  MockDisk& disk;
  MockOptions options;
  MockPool pool;
  MockWorld world;
  std::map<std::string, void*> offered;  // By plugins.
  std::set<int> wanted_events;
  std::optional<MockStubs> stubs;
  std::string plugin_data;  // Of the save that is being written or read.

 private:
  static MockAgs*& instance();
  void add_world();
  void* interface_object();
  void send_event(int event, int data = 0);
  void unload_plugin();

  struct Interface {
    void* const* functions;
    std::int32_t version;
  } interface_{};
  void* library_ = nullptr;
  std::string transcript_;
  int scripts_running_ = 0;
  bool forbids_blocking_ = false;
  std::vector<std::function<void()>> put_off_;
  bool will_leave_room_ = false;
  int room_ = 0;
  std::map<int, int> room_data_;
};

}  // namespace ccs::test
