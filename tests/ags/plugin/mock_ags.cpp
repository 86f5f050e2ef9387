#include "tests/ags/plugin/mock_ags.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "ags/saved_game/saved_game.h"
#include "support/os/shared_library.h"
#include "tests/ags/game_files/saved_games.h"

namespace ccs::test {
namespace {

constexpr int kSaveEvent = 0x10, kRestoreEvent = 0x20, kDrawEvent = 0x10000,
              kBeforeSaveEvent = 0x20000, kRestoredEvent = 0x40000;
constexpr int kGameSaved = 12;
constexpr int kFirstRoomWithoutState = 300;

template <typename Function>
Function* exported_by(void* library, const char* name) {
  return reinterpret_cast<Function*>(find_in_library(library, name));
}

}  // namespace

CharacterFields& MockCharacter::fields() {
  return MockAgs::running().options.is_ags4 ? in_ags4 : in_ags3;
}

MockAgs*& MockAgs::instance() {
  static MockAgs* only = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
  return only;
}

MockAgs::MockAgs(MockDisk& its_disk, MockOptions its_options)
    : disk(its_disk), options(std::move(its_options)), library_(load_library(options.plugin_file)) {
  instance() = this;
  add_world();
  if (exported_by<int()>(library_, "AGS_PluginV2")() != 1) quit("it is not a plugin");
  exported_by<void(void*)>(library_, "AGS_EngineStartup")(interface_object());
  stubs.emplace(*this);
}

MockAgs::~MockAgs() {
  unload_plugin();
  instance() = nullptr;
}

void MockAgs::unload_plugin() {
  void* const library = std::exchange(library_, nullptr);
  if (library == nullptr) return;
  exported_by<void()>(library, "AGS_EngineShutdown")();
  unload_library(library);
}

// The reason may lie in the plugin, so this takes a copy.
void MockAgs::quit(std::string reason) {
  unload_plugin();
  say("quit: " + std::move(reason));
  if (options.last_words) say(options.last_words());
  std::fputs(transcript_.c_str(), stderr);
  std::fflush(stderr);
  std::_Exit(1);
}

std::string MockAgs::game_file(const std::string& name) { return disk.files.at("$DATA$/" + name); }

void MockAgs::send_event(int event, int data) {
  if (wanted_events.contains(event))
    exported_by<std::intptr_t(int, std::intptr_t)>(library_, "AGS_EngineOnEvent")(event, data);
}

int MockAgs::run(ModuleId stub, const std::string& function, const Arguments& arguments) {
  ++scripts_running_;
  for (const MockArgument& argument : arguments) {
    if (argument.object != nullptr) pool.retain(argument.object);
  }
  const int result = stubs->call(stub, function, arguments);
  for (const MockArgument& argument : arguments) {
    if (argument.object != nullptr) pool.release(argument.object);
  }
  if (--scripts_running_ > 0) return result;
  pool.collect();
  will_leave_room_ = false;
  for (const auto& action : std::exchange(put_off_, {})) action();
  return result;
}

void MockAgs::run_everywhere(const std::string& function, const Arguments& arguments,
                             bool also_in_room) {
  for (const ModuleId stub : stubs->modules()) run(stub, function, arguments);
  if (also_in_room && stubs->room()) run(*stubs->room(), function, arguments);
}

void MockAgs::run_frame() {
  forbids_blocking_ = true;
  run_everywhere("repeatedly_execute_always", {}, true);
  forbids_blocking_ = false;
  if (scripts_running_ == 0) run_everywhere("repeatedly_execute");
  send_event(kDrawEvent);
}

void MockAgs::require_blocking() {
  if (forbids_blocking_) quit("that cannot be done in a function that must not block");
}

void MockAgs::after_script(std::function<void()> action, bool leaves_room) {
  require_blocking();
  if (scripts_running_ == 0) return action();
  if (will_leave_room_) return;
  will_leave_room_ = leaves_room;
  put_off_.push_back(std::move(action));
}

void MockAgs::enter_room(int number) {
  if (stubs->room() && room_ < kFirstRoomWithoutState) room_data_[room_] = stubs->room_data();
  stubs->unload_room();
  room_ = number;
  stubs->load_room(room_, room_ < kFirstRoomWithoutState ? room_data_[room_] : 0);
  run(*stubs->room(), "room_Load");
}

std::string MockAgs::path_of_save(int slot) {
  return fmt::format("$SAVEGAMEDIR$/agssave.{:03}.sav", slot);
}

void MockAgs::save(int slot) {
  plugin_data.clear();
  if (options.is_362) disk.files[path_of_save(slot)].clear();
  send_event(kBeforeSaveEvent);
  disk.files[path_of_save(slot)].clear();
  send_event(kSaveEvent, slot);
  MockDisk::Save& saved = disk.saves[slot] = {stubs->layout(), pool.objects(), room_data_, room_};
  saved.room_data[room_] = stubs->room_data();
  disk.files[path_of_save(slot)] =
      saved_game_file({{{"agsbox", "its own"}, {"agsccscript", plugin_data}},
                       options.save_version,
                       options.compresses_saves});
  run_everywhere("on_event", {kGameSaved, slot, 0, 0, 0});
}

void MockAgs::restore(int slot) {
  if (!disk.saves.contains(slot)) return say("there is no such save");
  const MockDisk::Save& saved = disk.saves.at(slot);
  if (saved.layout != stubs->layout()) quit("the save has other modules");
  stubs->unload_room();
  pool.restore(saved.objects);
  if (auto data = find_plugin_data(disk.files.at(path_of_save(slot)), "agsccscript")) {
    plugin_data = *std::move(data);
    send_event(kRestoreEvent, slot);
  }
  room_data_ = saved.room_data;
  room_ = saved.room;
  stubs->load_room(room_, room_data_[room_]);
  send_event(kRestoredEvent);
  say("restored");
}

}  // namespace ccs::test
