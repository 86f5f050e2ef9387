// The state of one running game. Each file of this folder models one subject: it has functions for
// the others, and says what the API's functions of that subject do.
#pragma once

#include <deque>
#include <functional>
#include <set>

#include "ags/frame/dispatcher.h"
#include "ags/stand_in/setup/setup.h"
#include "ags/stand_in/store/store.h"
#include "support/diagnostics.h"

namespace ccs::stand_in {

class Model;

// Values that every API header has.
constexpr int kNoValue = 31998;
constexpr int kBlock = 919;
constexpr int kModeWalk = 0, kModeLook = 1, kModeInteract = 2, kModeTalk = 3, kModeUseItem = 4,
              kModePickUp = 5;
constexpr int kLeftButton = 1, kRightButton = 2;

// For a BlockingStyle, or the flag that old functions have.
constexpr bool says_block(int style) { return style == kBlock || style == 1; }

// For on_event.
enum class GameEvent {
  LeaveRoom = 1,
  EnterRoom,
  GotScore = 4,
  GuiMouseDown,
  GuiMouseUp,
  AddInventory,
  LoseInventory,
  AfterFadeIn = 10,
  AfterFadeOut,
  GameSaved = 12,
  DialogStart,
  DialogStop,
  DialogRun,
  OptionsOpen,
  OptionsClose,
};

struct Walk {
  ThingPtr who;
  Point speed;
  bool is_on_foot;  // The character faces where it goes.
  Point from;       // Where the way to the first goal began.
  std::deque<Point> goals;
  double steps = 0;  // Taken on that way.
  int wait = 0;
};

struct Turn {
  ThingPtr who;
  std::deque<int> loops;
  int wait = 0;
};

struct Animation {
  ThingPtr who;
  int delay;
  bool repeats;
  int step;  // 1, or -1 for backwards.
  int wait;
};

struct Line {
  ThingPtr speaker;  // Null for the narrator.
  std::string text;
};

struct VisitedRoom {
  std::optional<ModuleId> module{};
  std::map<const Thing*, ByName<Value>> values{};  // As they were when the player left.
};

// The way into a room takes a frame.
struct Arrival {
  bool is_first;
  bool has_loaded = false;
};

struct Conversation {
  Thing* dialog;
  int option = -1;  // The one that is being run.
  bool stops = false;
  std::optional<std::pair<int, int>> next{};  // A dialog and its option, from Dialog.Start.
};

// A call with which the game has ended, or is about to.
struct Ending {
  std::string function;
  Place place;
  bool goes_on;  // In AGS it would: from its start, from a saved game, or as another game.
};

struct SavedGame {
  int slot;
  std::string description;
};

struct Input {
  bool is_key;
  int code;
  int modifiers = 0;
};

// What a game needs from whoever runs it.
class Host {
 public:
  // May throw, to end the game.
  virtual void begin_frame() = 0;
  // Gives one of the options, or 0 if the dialog was stopped meanwhile.
  virtual int choose(Thing& dialog, const std::vector<int>& options) = 0;
  virtual std::optional<ModuleId> link_room(int number) = 0;
  // The script that has a handler: the one with this file name, or else the global script.
  virtual std::optional<ModuleId> find_script(std::string_view name, std::string_view handler) = 0;
  virtual void show(const Line& line) = 0;
  // Throws unless a test is running just now.
  virtual void end_game() = 0;

 protected:
  ~Host() = default;
};

struct World {
  World(Engine& its_engine, const Setup& its_setup, const Model& its_model, Host& its_host);

  // As scripts number them.
  const std::vector<Thing*>& all(std::string_view type) const;
  Thing* find(std::string_view type, int id) const;
  // Throws the script error for a number that the game lacks.
  Thing& at(std::string_view type, int id) const;
  // Of the game or the current room.
  Thing* named(std::string_view name) const;
  bool option(int number) const { return game.is(indexed("Option", number)); }

  Engine& engine;
  const Setup& setup;
  const Model& model;
  Host& host;
  Store store;
  frame::Dispatcher scripts;

  Thing& game;    // The struct Game.
  Thing& fields;  // The variable `game`.
  Thing& room;
  Thing& mouse;
  Thing& screen;
  ByName<std::vector<Thing*>> lists;
  ByName<Thing*> names;
  Thing* player = nullptr;

  // Frames.
  std::uint32_t frame = 0;
  std::uint32_t blocked_frames = 0;  // Since the player last had control.
  std::int64_t microseconds = 0;
  int pauses = 0;
  bool is_blocked = false;
  bool is_in_event = false;
  bool has_ended = false;
  std::optional<Ending> ending;  // Nothing if it has only run out of frames.
  std::map<int, int> timers;
  std::set<std::string> done_once;
  std::vector<Walk> walks;
  std::vector<Turn> turns;
  std::vector<Animation> animations;
  std::vector<std::function<void()>> frame_events;  // Of the frames that have just been shown.

  // Rooms.
  std::optional<int> room_number;
  const RoomSetup* room_setup = nullptr;
  std::map<int, VisitedRoom> visited;
  std::optional<Arrival> arrival;
  bool is_loading = false;
  std::optional<int> leaving_for;   // While the room's Leave event runs.
  std::optional<int> next_room;     // What the Load event has asked for.
  bool awaits_room_change = false;  // Until the script has ended.
  std::function<void()> place_player;
  int region = 0;  // That the player stands on.
  int entered_edge = -1;

  // Input.
  bool answers_waits = true;  // Whether there is a player, who ends what waits for one.
  std::uint32_t polled_frames = 0;
  std::optional<std::uint32_t> last_poll, last_question;  // Their frames.
  std::vector<Input> inputs;
  std::set<int> keys_down, buttons_down;
  Thing* pointed = nullptr;  // It is under the mouse, whatever else lies there.
  int skip_with = 0;         // What ends the current wait, as InputType.
  std::optional<int> skipped;

  std::optional<Conversation> conversation;
  Thing* options_shown = nullptr;
  Thing* custom_options = nullptr;  // Their DialogOptionsRenderingInfo, if script draws them.
  std::deque<Line> said;            // Since the player's last step.
  std::vector<std::weak_ptr<Thing>> overlays;
  std::map<int, std::weak_ptr<Thing>> dynamic_sprites;
  std::map<const Part*, Thing*> view_frames;  // Those that scripts have asked for.
  std::vector<SavedGame> saves;               // The oldest first.
};

// Of the running script's innermost call.
Place place_of_call(const World& world);

// Ends the script as AGS's engine would, for something that it does not accept.
[[noreturn]] void refuse(std::string message);

}  // namespace ccs::stand_in
