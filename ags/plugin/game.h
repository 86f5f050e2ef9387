// One run of a game: what the stubs and AGS's events do to its scripts.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ags/plugin/measuring.h"
#include "ags/plugin/save_writer.h"
#include "ags/plugin/saving.h"
#include "ags/plugin/scripts.h"

namespace ccs::plugin {

// An Error from any member must end the game.
class Game {
 public:
  // Checks the game's files.
  explicit Game(AgsEngine ags);

  // For the stubs. See ags/bundle/stub_protocol.h.
  bundle::Request enter(std::string_view key, std::span<const std::intptr_t> arguments);
  std::intptr_t take() { return bridge_.request.words.at(bridge_.request.taken++); }
  bundle::Request resume(Word value);
  void reset_room(std::string_view key);

  void on_event(AgsEvent event, std::int32_t data);

  // AGS's engine may quit from within a script.
  void end();

 private:
  Game(AgsEngine ags, bundle::Bundle read);

  Scripts& scripts();
  bundle::Request call(std::string_view key, std::span<const std::intptr_t> arguments);
  bundle::Request call_queued();
  detail::RawProgress answer(Word value);
  bundle::Request conclude(detail::RawProgress progress);
  void end_script();
  bool reports_failed_save(std::string_view key, std::span<const std::intptr_t> arguments);
  void remember_start();
  void begin_frame();
  void reload_if_changed();
  void reload();
  std::string call_stack() const;

  Measuring measuring_;
  Bridge bridge_;
  bundle::Bundle unlinked_;  // Until the first call, by which all plugins have started.
  std::optional<Scripts> scripts_;
  std::optional<SaveWriter> save_writer_;  // It comes with the scripts.
  enum class Start { NotYet, UnderWay, Remembered } start_ = Start::NotYet;
  std::optional<StartState> start_state_;
  std::string header_;  // Of the bundle that was last read.
  std::chrono::steady_clock::time_point last_look_;
  bool reload_waits_ = false;
  std::vector<std::string> queued_keys_;  // What the running stub has yet to call, after a reload.
  std::optional<ModuleId> room_;
  bool has_restored_ = false;
};

}  // namespace ccs::plugin
