// One game under the stand-in, from its start on, with an engine of its own.
//
// The game is in charge, as in AGS. Whenever it is the player's turn it asks a Player for a step,
// which may be from deep within a dialog.
#pragma once

#include <chrono>

#include "ags/stand_in/play/imports.h"
#include "support/os/temporary_folder.h"

namespace ccs::stand_in {

class Session;

std::string spelling_of_call(std::string_view name, std::span<const Value> arguments);

// Something that the player does, as in Play.Use(iKey, hDoor).
struct Step {
  std::string verb;
  std::vector<Value> arguments{};

  std::string spelling() const { return spelling_of_call("Play." + verb, arguments); }
};

class Player {
 public:
  // Nothing ends the game.
  virtual std::optional<Step> next_step(Session& session) = 0;

 protected:
  ~Player() = default;
};

// The id of the error by which a session leaves the running scripts when the game ends. It is no
// failure, and only hooks see it.
inline constexpr std::string_view kGameEnded = "game-ended";

struct SessionOptions {
  // With this, the game ends after so many frames, and no wait for the player is answered.
  std::optional<std::uint32_t> frames{};
  // Whether EngineOptions::display gets all that the game says, or only what other scripts display.
  bool shows_game = false;
  bool records_calls = false;  // Even if no script that is linked at first asks about them.
};

class Session final : private Host {
 public:
  // The program must outlive this. Unless `engine` names folders, files go to a temporary one.
  Session(const Program& program, EngineOptions engine, SessionOptions options = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() = default;

  static Session& of(World& world) { return static_cast<Session&>(world.host); }
  Engine& engine() { return engine_; }
  World& world() { return *world_; }
  Imports& imports() { return imports_; }
  const Program& program() const { return program_; }

  // Links the game, and more scripts, whose functions replace the game's and the stand-in's. The
  // last has the first say. Gives the modules of those.
  Result<std::vector<ModuleId>> link(std::vector<Script> more);
  // Starts the game unless that has been done, and plays until the player has no more steps. An
  // error says what may have led to it.
  Result<void> play(Player& player);
  // Adds that to another error.
  void explain(Diagnostic& error) const;

  // For a player who takes time to think.
  void restart_time_limit();
  // As in "cEgo". Nothing unless it is one of the game's things.
  std::optional<std::string> spelling_of(const Object& object);

  // Whether that is the time limit, and it has come while the game was making headway.
  bool is_only_slow(const Diagnostic& error) const;
  // Says which call has ended the game. Empty if none has.
  std::string describe_ending() const;

  // For players and steps.

  // The game's text in UTF-8.
  std::string readable(const std::string& text) const;
  // Runs a part of a test as AGS's engine would run a script.
  void run_test(const std::function<void()>& part);
  // Lets frames pass until the player has control again.
  void settle();
  void pass_free_frame();
  // Holds a key or a button down for one frame.
  void tap(std::set<int>& down, int code);

  std::optional<Step> wanted_step;  // From a test that waits for it.

 private:
  void begin_frame() override;
  int choose(Thing& dialog, const std::vector<int>& options) override;
  std::optional<ModuleId> link_room(int number) override;
  std::optional<ModuleId> find_script(std::string_view name, std::string_view handler) override;
  void show(const Line& line) override;
  void end_game() override;

  EngineOptions fit(EngineOptions options);
  void take_steps();
  void begin_step(const Step& step);
  std::string spelling_of(const Line& line) const;

  const Program& program_;
  SessionOptions options_;
  std::function<void(std::string_view)> display_;
  std::chrono::nanoseconds time_limit_;
  std::optional<os::TemporaryFolder> folder_;
  std::unique_ptr<World> world_;  // It outlives the engine.
  Engine engine_;
  Imports imports_;

  std::vector<ModuleId> added_;
  ByName<ModuleId> by_file_;
  std::optional<ModuleId> global_;
  Player* player_ = nullptr;
  std::chrono::steady_clock::time_point began_, frame_began_;
  std::uint32_t frames_ = 0;
  bool has_started_ = false;
  bool has_taken_step_ = false;
  bool is_in_test_ = false;
  std::function<void()> release_;
  std::uint32_t tapped_at_ = 0;
};

}  // namespace ccs::stand_in
