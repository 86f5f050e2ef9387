// What AGS's engine calls. No exception leaves these functions.
#include <fmt/core.h>

#include <exception>
#include <memory>

#include "ags/plugin/game.h"
#include "support/diagnostics.h"

#ifdef _WIN32
#define CCS_EXPORT extern "C" __declspec(dllexport)
#else
#define CCS_EXPORT extern "C" __attribute__((visibility("default")))
#endif

namespace ccs::plugin {
namespace {

// The interface passes no context. This has no destructor: when AGS's engine quits from within a
// call of ours, it unloads the plugin under that call, and never returns.
struct Running {
  void* ags = nullptr;
  Game* game = nullptr;
  int calls = 0;
} running;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

std::string reason_for(const Diagnostics& errors) {
  constexpr std::size_t kMostShown = 8;
  // After "!?", AGS's engine says that the script has called AbortGame.
  std::string text = is(errors.front(), Problem::Aborted) ? "!?" : "!";
  for (std::size_t i = 0; i < std::min(errors.size(), kMostShown); ++i) text += to_text(errors[i]);
  if (errors.size() > kMostShown) text += fmt::format("and {} more\n", errors.size() - kMostShown);
  return text;
}

// AGS's engine takes a result with any of the upper 32 bits set for a pointer.
template <typename Action>
std::intptr_t guarded(Action action) {
  std::string reason;
  ++running.calls;
  try {
    const auto result = static_cast<std::uint32_t>(action());
    --running.calls;
    return static_cast<std::intptr_t>(result);
  } catch (const Error& error) {
    reason = reason_for(error.diagnostics());
  } catch (const std::exception& exception) {
    reason = fmt::format("ccscript's VM has failed: {}", exception.what());
  }
  AgsEngine(running.ags).abort(reason);
}

using Argument = std::intptr_t;

std::intptr_t enter(const char* key, Argument a, Argument b, Argument c, Argument d, Argument e) {
  return guarded([&] { return running.game->enter(key, std::array{a, b, c, d, e}); });
}

std::intptr_t take() { return running.game->take(); }

std::intptr_t resume(Argument value) {
  return guarded([&] { return running.game->resume(static_cast<Word>(value)); });
}

std::intptr_t reset_room(const char* key) {
  return guarded([&] {
    running.game->reset_room(key);
    return 0;
  });
}

void start(void* object) {
  const AgsEngine ags(running.ags = object);
  if (ags.interface_version() < AgsEngine::kNeededVersion) {
    ags.abort(fmt::format("!This game needs AGS's engine of 3.6.2 or later, but this is {}.",
                          ags.version()));
  }
  guarded([&] {
    running.game = std::make_unique<Game>(ags).release();
    return 0;
  });
  ags.offer(bundle::kEnter, enter);
  ags.offer(bundle::kResume, resume);
  ags.offer(bundle::kResetRoom, reset_room);
  for (const char* type : {"", "_char", "_short", "_int"})
    ags.offer(bundle::kTake + std::string(type), take);
  for (const AgsEvent event :
       {AgsEvent::BeforeSave, AgsEvent::Save, AgsEvent::Restore, AgsEvent::AfterRestore})
    ags.listen_to(event);
}

void stop() {
  if (running.game == nullptr) return;
  try {
    running.game->end();
  } catch (const std::exception&) {
    // The game is ending anyway.
  }
  if (running.calls == 0) std::unique_ptr<Game>(std::exchange(running.game, nullptr)).reset();
}

}  // namespace
}  // namespace ccs::plugin

// NOLINTBEGIN(readability-identifier-naming): AGS's engine looks for these names.
CCS_EXPORT int AGS_PluginV2() { return 1; }

CCS_EXPORT void AGS_EngineStartup(void* object) { ccs::plugin::start(object); }

CCS_EXPORT void AGS_EngineShutdown() { ccs::plugin::stop(); }

CCS_EXPORT std::intptr_t AGS_EngineOnEvent(int event, std::intptr_t data) {
  using namespace ccs::plugin;
  return guarded([&] {
    running.game->on_event(static_cast<AgsEvent>(event), static_cast<std::int32_t>(data));
    return 0;
  });
}
// NOLINTEND(readability-identifier-naming)
