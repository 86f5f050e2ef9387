#include "ags/plugin/game.h"

#include <fmt/core.h>

#include <utility>

#include "ags/plugin/commands.h"
#include "ags/plugin/editor_connection.h"
#include "runtime/engine/engine_access.h"
#include "runtime/engine/plugin_access.h"
#include "support/diagnostics.h"
#include "support/os/files.h"
#include "support/os/process.h"

namespace ccs::plugin {
namespace {

std::string in_game(std::string_view name) { return "$DATA$/" + std::string(name); }

[[noreturn]] void refuse_file(std::string_view name, std::string_view problem) {
  Diagnostic error = diagnose(Problem::DamagedBundle, std::string(problem), {std::string(name)});
  error.notes.push_back({"install the game again, or build it again with 'ccs build --vm --into'"});
  throw Error({std::move(error)});
}

std::string read_game_file(AgsEngine ags, std::string_view name) {
  std::optional<std::string> bytes = ags.read_file(in_game(name));
  if (!bytes) refuse_file(name, "this file of the game is missing");
  return *std::move(bytes);
}

// Without a word, AGS's engine would run a packed script in place of a stub that it cannot load.
void check_files(AgsEngine ags, const bundle::Bundle& game) {
  for (const auto& [name, hash] : game.files) {
    if (hash_bytes(read_game_file(ags, name)) != hash)
      refuse_file(name, "this file is missing, damaged or from another build");
  }
  if (game.package_size != 0 &&
      ags.size_of_file("$INSTALLDIR$/" + game.package).value_or(game.package_size) !=
          game.package_size) {
    refuse_file(game.package, "the game has been packed again since its scripts were built");
  }
}

// The two give scripts their objects in different ways.
void check_engine(AgsEngine ags, const bundle::Bundle& game) {
  const char wanted = game.object_version >= kAgs4ObjectVersion ? '4' : '3';
  if (ags.version().starts_with(wanted)) return;
  throw_error(Problem::GameMismatch,
              fmt::format("this game's scripts are built for AGS {}, but this engine is {}", wanted,
                          ags.version()));
}

bool is_key_of(std::string_view key, std::string_view function) {
  key.remove_prefix(key.find(' ') + 1);
  return key.starts_with(function) && key.substr(0, key.find(' ')) == function;
}

bool is_start_of_frame(std::string_view key) {
  return key.starts_with("#0 ") && key.substr(3) == bundle::kFrameFunction;
}

}  // namespace

Game::Game(AgsEngine ags) : Game(ags, bundle::decode(read_game_file(ags, bundle::kBundleFile))) {}

Game::Game(AgsEngine ags, bundle::Bundle read)
    : bridge_(ags, read.object_version >= kAgs4ObjectVersion),
      unlinked_(std::move(read)),
      header_(unlinked_.build) {
  check_engine(ags, unlinked_);
  check_files(ags, unlinked_);
  open_editor_connection(bridge_.engine);
  if (!measuring_.begin(bridge_.engine)) return;
  ags.listen_to(AgsEvent::BeforeDrawing);  // Display runs no frames, but it draws.
}

Scripts& Game::scripts() {
  if (!scripts_) {
    bridge_.follow_encoding();
    scripts_.emplace(bridge_, std::move(unlinked_));
    save_writer_.emplace(bridge_, *scripts_);
  }
  return *scripts_;
}

bundle::Request Game::enter(std::string_view key, std::span<const std::intptr_t> arguments) {
  bridge_.running_function = nullptr;
  bridge_.values.take_back_late_arrays();
  if (reports_failed_save(key, arguments)) return bundle::Request::Done;
  if (is_key_of(key, bundle::kStartFunction)) {
    start_ = Start::UnderWay;
  } else {
    remember_start();
  }
  if (is_start_of_frame(key)) {
    begin_frame();
    if (!queued_keys_.empty()) {
      queued_keys_.emplace_back(key);
      return call_queued();
    }
  }
  return call(key, arguments);
}

// AGS's engine takes every save for a success.
bool Game::reports_failed_save(std::string_view key, std::span<const std::intptr_t> arguments) {
  constexpr std::int32_t kGameSaved = 12;
  if (!save_writer_) return false;
  save_writer_->put_slots_back();
  if (!save_writer_->has_failed()) return false;
  if (is_key_of(key, "on_event") && static_cast<std::int32_t>(arguments[0]) == kGameSaved)
    return true;
  save_writer_->forget_failure();
  return false;
}

// A game that begins with a restore runs no game_start. That of the Editor's global variables only
// sets those, so it can run all the same.
void Game::remember_start() {
  if (start_ == Start::Remembered || is_in_call(bridge_.engine)) return;
  if (std::exchange(start_, Start::Remembered) == Start::NotYet) {
    call(fmt::format("{} {}", bundle::script_key("_GlobalVariables.asc"), bundle::kStartFunction),
         {});
  }
  start_state_ = take_start_state(bridge_);
}

bundle::Request Game::call_queued() {
  const std::string key = std::move(queued_keys_.front());
  queued_keys_.erase(queued_keys_.begin());
  return call(key, std::array<std::intptr_t, bundle::kMostArguments>{});
}

bundle::Request Game::call(std::string_view key, std::span<const std::intptr_t> arguments) {
  const Callback& callback = scripts().find(key);
  if (callback.room && std::exchange(room_, callback.room) != callback.room)
    ++bridge_.address_epoch;
  if (!callback.function) return bundle::Request::Done;

  // A call is a task, so that it can wait for the stub.
  detail::RawProgress progress{};
  {
    raw::Context& context = bridge_.engine.context();
    const detail::CallScope scope(context);
    std::array<Word, bundle::kMostArguments> words{};
    std::array<std::optional<raw::Rooted>, bundle::kMostArguments> roots;
    std::uint64_t handles = 0;
    for (std::size_t i = 0; i < callback.parameters.size(); ++i) {
      words.at(i) = bridge_.values.from_ags(arguments[i], callback.parameters[i]);
      if (!callback.parameters[i].is_handle()) continue;
      roots.at(i).emplace(context, words.at(i));
      handles |= std::uint64_t{1} << i;
    }
    progress = detail::start(context, *callback.function,
                             std::span(words).first(callback.parameters.size()), handles);
  }
  return conclude(progress);
}

bundle::Request Game::resume(Word value) { return conclude(answer(value)); }

detail::RawProgress Game::answer(Word value) {
  const detail::CallScope scope(bridge_.engine.context());
  const StubRequest answered = bridge_.request;
  return detail::resume(scope.context(), answered.task, value, answered.awaited,
                        {raw::ScriptType::Kind::Void});
}

bundle::Request Game::conclude(detail::RawProgress progress) {
  while (progress.task != TaskId::None && bridge_.request.kind == bundle::Request::Done) {
    queue_restore(bridge_, scripts());
    progress = answer(0);
  }
  if (progress.task != TaskId::None) {
    const StubRequest request = bridge_.request;
    if (request.kind == bundle::Request::RunAgain) {
      bridge_.engine.cancel(progress.task).check();
      if (!is_in_call(bridge_.engine)) end_script();
      bridge_.request = request;
    }
    return request.kind;
  }
  if (!is_in_call(bridge_.engine)) {
    if (!queued_keys_.empty()) return call_queued();
    end_script();
  }
  if (progress.result == 0) return bundle::Request::Done;
  bridge_.request = {bundle::Request::Result, {static_cast<std::intptr_t>(progress.result)}};
  return bundle::Request::Result;
}

void Game::end_script() {
  bridge_.proxies.claim_survivors();
  if (bridge_.commands.has_save) save_writer_->expect_save(bridge_.commands.slots_to_save);
  if (bridge_.commands.has_any()) finish_commands(bridge_, scripts());
}

void Game::reset_room(std::string_view key) {
  scripts().reset_room(key);
  room_.reset();
}

void Game::begin_frame() {
  ++bridge_.frames;
  if (is_in_call(bridge_.engine)) {
    measuring_.note_blocking(bridge_.running_function);
    sweep(bridge_.engine);  // A blocked script may not return for a long time.
  }
  if (scripts().bundle().reloads) reload_if_changed();
  save_writer_->begin_frame();
}

void Game::reload_if_changed() {
  constexpr std::chrono::milliseconds kPause{100};
  const auto now = std::chrono::steady_clock::now();
  const bool is_blocked = is_in_call(bridge_.engine);
  if (reload_waits_ ? is_blocked : now - last_look_ < kPause) return;
  last_look_ = now;
  reload_waits_ = false;
  const std::string path = in_game(bundle::kBundleFile);
  if (bridge_.ags.read_file(path, bundle::kHeaderSize).value_or(header_) == header_) return;
  if (!is_blocked) return reload();
  reload_waits_ = true;
  bridge_.ags.log(AgsLog::Alert, "the reload waits for a blocked script" + call_stack());
}

void Game::reload() {
  const Result<Reloaded> reloaded = as_result([&] {
    const std::string bytes = read_game_file(bridge_.ags, bundle::kBundleFile);
    header_ = bytes.substr(0, bundle::kHeaderSize);
    return scripts().reload(bundle::decode(bytes));
  });
  for (const Diagnostic& problem : reloaded ? reloaded->losses : reloaded.diagnostics())
    bridge_.ags.log(AgsLog::Alert, to_text(problem));
  bridge_.ags.log(AgsLog::Alert,
                  reloaded ? "the scripts are reloaded" : "the game goes on with the old scripts");
  if (reloaded) queued_keys_ = reloaded->keys_to_start;
}

void Game::on_event(AgsEvent event, std::int32_t data) {
  if (event == AgsEvent::BeforeSave) {
    scripts();
    save_writer_->prepare();
  } else if (event == AgsEvent::Save) {
    save_writer_->write(bridge_.ags.stream_with(data));
  } else if (event == AgsEvent::Restore) {
    remember_start();
    const std::string bytes = bridge_.ags.stream_with(data).read_up_to(UINT32_MAX);
    Diagnostics errors =
        as_result([&] { restore_scripts(bridge_, scripts(), bytes, start_state_); }).diagnostics();
    if (!errors.empty()) {
      errors.insert(errors.begin(),
                    diagnose(Problem::RestoreDeclined,
                             "the saved game does not fit this version of the game"));
      throw Error(std::move(errors));
    }
    has_restored_ = true;
  } else if (event == AgsEvent::AfterRestore) {
    if (!std::exchange(has_restored_, false))
      throw_error(Problem::ForeignSave, "the game was restored without its scripts' state");
    bridge_.proxies.release_unrestored();
    bridge_.follow_encoding();
    ++bridge_.address_epoch;
  } else if (event == AgsEvent::BeforeDrawing) {
    measuring_.note_blocking(bridge_.running_function);
  }
}

std::string Game::call_stack() const {
  std::string text;
  for (const StackFrame& frame : bridge_.engine.call_stack())
    text += fmt::format("\n  in {} at {}:{}", frame.function, frame.file, frame.line);
  return text;
}

void Game::end() {
  close_editor_connection(bridge_.engine);
  if (save_writer_) save_writer_->end();
  if (const Result<void> written = measuring_.end(bridge_.engine); !written)
    bridge_.ags.log(AgsLog::Alert, to_text(written.diagnostics().front()));
  // An error of AGS's own shows only the stub's call stack.
  const std::string* function = bridge_.running_function;
  if (function != nullptr && *function != "QuitGame")
    bridge_.ags.log(AgsLog::Alert, "the game ends in " + *function + call_stack());
}

}  // namespace ccs::plugin
