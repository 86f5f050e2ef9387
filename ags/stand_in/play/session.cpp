#include "ags/stand_in/play/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "ags/stand_in/model/subjects.h"
#include "ags/stand_in/play/steps.h"
#include "ccscript/debugging.h"
#include "runtime/engine/plugin_access.h"
#include "support/ascii.h"
#include "support/os/paths.h"
#include "support/value_text.h"

namespace ccs::stand_in {
namespace {

constexpr std::uint32_t kLoopLimitOfAgs = 150'000;
constexpr std::uint32_t kLongestBlock = 100'000;  // In frames.

[[noreturn]] void leave_scripts() {
  throw Error({{Severity::Error, std::string(kGameEnded), "the game has ended"}});
}

// Every game starts at noon on 1 January 2020, in any time zone.
std::chrono::milliseconds starting_time() {
  constexpr int kYearsSince1900 = 120, kNoon = 12;
  std::tm time{};
  time.tm_year = kYearsSince1900;
  time.tm_mday = 1;
  time.tm_hour = kNoon;
  time.tm_isdst = -1;
  return std::chrono::seconds(std::mktime(&time));
}

bool asks_about_calls(const Script& script) {
  return std::ranges::any_of(script.imports, [](const std::string& import) {
    return import.find("Assert::") != std::string::npos &&
           import.find("Called") != std::string::npos;
  });
}

}  // namespace

std::string spelling_of_call(std::string_view name, std::span<const Value> arguments) {
  std::string list;
  for (const Value& argument : arguments) list += (list.empty() ? "" : ", ") + argument.spelling();
  return fmt::format("{}({})", name, list);
}

Session::Session(const Program& program, EngineOptions engine, SessionOptions options)
    : program_(program),
      options_(options),
      display_(engine.display),
      time_limit_(engine.time_limit),
      engine_(fit(std::move(engine))),
      imports_(*(world_ = std::make_unique<World>(engine_, program.setup, program.model,
                                                  static_cast<Host&>(*this))),
               program) {
  world_->answers_waits = !options.frames;
  // Each look at the clock takes a moment, as a script may do nothing but wait for it.
  set_clock(engine_, [this, start = starting_time()] {
    constexpr std::int64_t kMoment = 50;
    return start + std::chrono::floor<std::chrono::milliseconds>(
                       std::chrono::microseconds(world_->microseconds += kMoment));
  });
}

EngineOptions Session::fit(EngineOptions options) {
  options.random_seed = options.random_seed.value_or(0);
  if (program_.setup.is_default_game) return options;
  options.lazy_imports = true;
  if (options.loop_limit == 0) options.loop_limit = kLoopLimitOfAgs;
  if (program_.options.encode_text) options.text = TextMode::Bytes;
  LibraryOptions& library = options.library;
  if (library.save_game_folder.empty())
    library.save_game_folder = library.app_data_folder = folder_.emplace().path();
  library.install_folder = std::string(folder_of(program_.path)) + '.';
  return options;
}

Result<std::vector<ModuleId>> Session::link(std::vector<Script> more) {
  const auto added = std::ssize(more);
  imports_.records_calls = options_.records_calls || std::ranges::any_of(more, asks_about_calls);
  // Of several exports with one name, the first counts.
  if (!more.empty()) std::rotate(more.begin(), more.end() - 1, more.end());
  more.insert(more.end(), program_.modules.begin(), program_.modules.end());
  if (program_.dialogs) more.push_back(*program_.dialogs);
  std::vector<std::string> names;
  for (Script& script : more) {
    imports_.note_exports(script);
    names.push_back(ascii::lower(file_name(script.name)));
  }
  for (Script& script : more) imports_.bind(script);
  Result<std::vector<ModuleId>> linked = engine_.link(std::move(more));
  if (!linked) return linked;

  for (auto i = static_cast<std::size_t>(added); i < names.size(); ++i)
    by_file_.emplace(names[i], (*linked)[i]);
  added_.assign(linked->begin(), linked->begin() + added);
  if (added > 0) std::rotate(added_.begin(), added_.begin() + 1, added_.end());
  std::vector modules(linked->begin() + added, linked->end() - (program_.dialogs ? 1 : 0));
  if (!modules.empty()) global_ = modules.back();
  modules.insert(modules.end(), added_.begin(), added_.end());
  world_->scripts.set_modules(std::move(modules));
  return added_;
}

std::optional<ModuleId> Session::link_room(int number) {
  const auto found = program_.rooms.find(number);
  if (found == program_.rooms.end()) return std::nullopt;
  Script script = found->second;
  imports_.bind(script);
  return engine_.link({std::move(script)}, Scope())->front();
}

std::optional<ModuleId> Session::find_script(std::string_view name, std::string_view handler) {
  if (const auto named = by_file_.find(ascii::lower(file_name(name))); named != by_file_.end())
    return named->second;
  if (global_) return global_;
  const auto other =
      std::ranges::find_if(added_, [&](ModuleId id) { return engine_.has_function(id, handler); });
  return other != added_.end() ? std::optional(*other) : std::nullopt;
}

std::string Session::readable(const std::string& text) const {
  if (!program_.options.encode_text) return text;
  Result<SourceFile> decoded = decode_source("", text, program_.code_page);
  return decoded ? decoded->text : text;
}

std::string Session::spelling_of(const Line& line) const {
  return (line.speaker != nullptr ? line.speaker->spelling() + ": " : "") + readable(line.text);
}

std::string Session::describe_ending() const {
  if (!world_->ending) return {};
  const auto& [function, place, goes_on] = *world_->ending;
  return fmt::format("the game has ended with {} at {}:{}{}", function, place.file, place.line,
                     goes_on ? ", as what follows that is not modelled" : "");
}

void Session::show(const Line& line) {
  if (!display_) return;
  const std::optional<ModuleId> caller = engine_.calling_module();
  const bool is_of_test = line.speaker == nullptr && std::ranges::count(added_, caller) != 0;
  if (options_.shows_game || is_of_test) display_(spelling_of(line));
}

void Session::end_game() {
  world_->has_ended = true;
  // A test that passes must not seem to have seen the game go on.
  if (world_->ending && world_->ending->goes_on && !options_.shows_game && display_)
    display_('(' + describe_ending() + ')');
  if (!is_in_test_) leave_scripts();
}

void Session::begin_frame() {
  if (options_.frames && frames_++ >= *options_.frames) end_game();
  if (release_ && world_->frame > tapped_at_) std::exchange(release_, {})();
  if (++world_->blocked_frames > kLongestBlock && world_->answers_waits && !is_in_test_) {
    throw_error(Problem::TimeLimit,
                fmt::format("the player has had no control for {} frames{}", kLongestBlock,
                            world_->pauses > 0 ? ", and the game is paused" : ""));
  }
  if (time_limit_.count() == 0) return;
  frame_began_ = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds rest =
      time_limit_ - (frame_began_ - time_stopped(engine_) - began_);
  if (rest.count() <= 0) throw_error(Problem::TimeLimit, "the script has run past its time limit");
  engine_.set_time_limit(rest);
}

void Session::tap(std::set<int>& down, int code) {
  if (release_) release_();
  down.insert(code);
  release_ = [&down, code] { down.erase(code); };
  tapped_at_ = world_->frame;
}

void Session::pass_free_frame() {
  constexpr int kRunsDuringOptions = 37;  // A game option.
  world_->blocked_frames = world_->polled_frames = 0;
  if (world_->options_shown == nullptr) return pass_frame(*world_);
  world_->option(kRunsDuringOptions) ? pass_frame(*world_) : begin_frame();
  update_custom_options(*world_);
}

void Session::settle() {
  // A game may keep the player walking, or the interface off, for as long as it likes.
  constexpr int kLongestWalk = 5000, kLongestWithoutInterface = 400;
  const World& world = *world_;
  for (int frames = 0; frames < kLongestWalk; ++frames) {
    pass_free_frame();
    const bool is_walking = world.player->is("Moving") && world.pauses == 0;
    const bool is_disabled =
        world.fields.is("disabled_user_interface") && frames < kLongestWithoutInterface;
    if (!world.arrival && !is_walking && !is_disabled) return;
  }
}

void Session::run_test(const std::function<void()>& part) {
  world_->scripts.run_as_script([&] {
    const frame::Scoped in_test(is_in_test_, true);
    part();
  });
  if (world_->arrival && !world_->conversation && !world_->has_ended) settle();
}

void Session::begin_step(const Step& step) {
  if (world_->has_ended)
    refuse_step(step, world_->ending ? describe_ending() : "the game has ended");
  world_->blocked_frames = world_->polled_frames = 0;
  has_taken_step_ = true;
  if (step.verb == "Frames") return;
  world_->said.clear();
  imports_.calls.clear();
}

int Session::choose(Thing& dialog, const std::vector<int>& options) {
  // The test that would answer is what waits here.
  if (is_in_test_) return begin_frame(), options.front();
  while (world_->options_shown != nullptr) {
    const std::optional<Step> step = player_->next_step(*this);
    if (!step) leave_scripts();
    const int option = chosen_option(*world_, *step, dialog);
    begin_step(*step);
    if (option != 0) return option;
    take_step(*world_, *step);
  }
  return 0;
}

void Session::take_steps() {
  if (!std::exchange(has_started_, true)) {
    start_game(*world_);
    if (!program_.setup.is_default_game) settle();
  }
  while (const std::optional<Step> step = player_->next_step(*this)) {
    begin_step(*step);
    take_step(*world_, *step);
    if (step->verb != "Frames" || world_->arrival) settle();
  }
}

void Session::restart_time_limit() {
  began_ = std::chrono::steady_clock::now() - time_stopped(engine_);
  engine_.set_time_limit(time_limit_);
}

std::optional<std::string> Session::spelling_of(const Object& object) {
  const Thing* thing =
      world_->store.find(engine_.context().handle_of(object.control_block().get()));
  return thing != nullptr && thing->is_lasting ? std::optional(thing->spelling()) : std::nullopt;
}

Result<void> Session::play(Player& player) {
  player_ = &player;
  restart_time_limit();
  const auto has_left = [](const Result<void>& result) {
    return !result && result.diagnostics().front().id == kGameEnded;
  };
  Result<void> result = as_result([&] { take_steps(); });
  // A test goes on after the game has ended.
  if (has_left(result) && world_->has_ended) result = as_result([&] { take_steps(); });
  if (result || has_left(result)) return {};

  Diagnostics errors = result.diagnostics();
  Diagnostic& error = errors.front();
  for (const TaskInfo& test : engine_.tasks())
    error.stack.insert(error.stack.end(), test.stack.begin(), test.stack.end());
  if (error.place.file.empty() && !error.stack.empty())
    error.place = {error.stack.front().file, error.stack.front().line};
  return errors;
}

bool Session::is_only_slow(const Diagnostic& error) const {
  constexpr std::uint32_t kLongestScene = 10'000;  // In frames.
  return is(error, Problem::TimeLimit) && has_taken_step_ &&
         world_->blocked_frames < kLongestScene &&
         std::chrono::steady_clock::now() - frame_began_ < time_limit_ / 2;
}

void Session::explain(Diagnostic& error) const {
  constexpr std::size_t kMostLines = 5, kMostGuesses = 12, kLongestLine = 120;
  const std::deque<Line>& said = world_->said;
  for (std::size_t i = said.size() - std::min(said.size(), kMostLines); i < said.size(); ++i) {
    if (!options_.shows_game && !program_.setup.is_default_game)
      error.notes.push_back({"the game said " + in_quotes(spelling_of(said[i]), kLongestLine)});
  }
  if (is_only_slow(error))
    error.notes.push_back({"frames were still passing, so a greater --time-limit may be enough"});
  if (world_->awaits_room_change) {
    error.notes.push_back(
        {"the room changes only at the script's end, or at a test's next step, such as "
         "Play.Frames()"});
  }
  std::string others;
  for (std::size_t count = 0; const auto& [name, place] : imports_.guesses) {
    if (count++ < kMostGuesses) {
      error.notes.push_back({name + " is not modelled, so its result was only a default", place});
    } else {
      others += (others.empty() ? "" : ", ") + name;
    }
  }
  if (!others.empty()) error.notes.push_back({"so were those of " + others});
}

}  // namespace ccs::stand_in
