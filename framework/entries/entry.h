// What the ScriptHost knows of one entry while it runs.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/script_host.h"

namespace ccs::framework {

// Of several that are due, an entry gets the first.
enum class Phase : std::uint8_t {
  OnPostProcess,
  OnDisable,
  OnLoad,
  Awake,
  OnEnable,
  Start,
  OnPostLoad,
  OnReset,
  OnPause,
  OnResume,
  Update,
  OnDestroy,
};

inline constexpr std::array<std::string_view, 12> kPhaseNames = {
    "OnPostProcess", "OnDisable", "OnLoad",  "Awake",    "OnEnable", "Start",
    "OnPostLoad",    "OnReset",   "OnPause", "OnResume", "Update",   "OnDestroy"};
inline constexpr std::string_view kOnMessage = "OnMessage";
// The struct of an object that stands in for one of a class without fields.
inline constexpr std::string_view kFieldlessHeir = "__Fieldless";

class Phases {
 public:
  constexpr Phases() = default;
  constexpr explicit Phases(std::uint32_t bits) : bits_(bits) {}
  constexpr Phases(std::initializer_list<Phase> phases) {
    for (const Phase phase : phases) add(phase);
  }

  constexpr bool has(Phase phase) const { return (bits_ & bit(phase)) != 0; }
  constexpr void add(Phase phase) { bits_ |= bit(phase); }
  constexpr void remove(Phase phase) { bits_ &= ~bit(phase); }
  constexpr Phases operator&(Phases other) const { return Phases(bits_ & other.bits_); }
  constexpr Phases operator|(Phases other) const { return Phases(bits_ | other.bits_); }
  constexpr Phases without(Phases other) const { return Phases(bits_ & ~other.bits_); }
  constexpr bool is_empty() const { return bits_ == 0; }
  constexpr std::uint32_t bits() const { return bits_; }

  constexpr std::optional<Phase> first() const {
    if (bits_ == 0) return std::nullopt;
    return static_cast<Phase>(std::countr_zero(bits_));
  }

 private:
  static constexpr std::uint32_t bit(Phase phase) { return 1U << static_cast<unsigned>(phase); }

  std::uint32_t bits_ = 0;
};

inline std::string_view name_of(Phase phase) {
  return kPhaseNames[static_cast<std::size_t>(phase)];
}

// A function, a method of the entry's class, or neither.
template <typename... Parameters>
struct Handler {
  std::optional<ScriptFunction<void(const Parameters&...)>> function;
  std::optional<ScriptFunction<void(const Object&, const Parameters&...)>> method;

  explicit operator bool() const { return function || method; }

  Result<Progress<void>> start(const Object& self, const Parameters&... arguments) const {
    if (method) return method->start(self, arguments...);
    if (function) return function->start(arguments...);
    return Progress<void>();
  }
};

struct Handlers {
  const Handler<Object>& of(Phase phase) const { return phases[static_cast<std::size_t>(phase)]; }

  std::array<Handler<Object>, kPhaseNames.size()> phases;
  Handler<Object, Object> on_message;
};

struct Entry;

// What has a context and a mailbox: an entry, or an instance of an executor.
struct Actor {
  Entry* entry = nullptr;  // Null once the actor is gone.
  std::string address{};
  GameObjectId game_object{};  // Of an instance.
  Object context{};
  Object self{};  // The object of the class, once it has been made.
  ListenerId mailbox{};
  bool is_reading = false;     // Its OnMessage is running or waiting.
  bool is_receiving = false;   // That is running, and has not waited yet.
  std::deque<Message> held{};  // What has come meanwhile, or while its OnMessage was away.
  bool has_overflowed = false;

  // What reloads have taken out of the manifest, in case the file was only half written.
  std::map<std::string, Object> former_selves{};  // By class.
  std::set<std::string> declined_topics{};        // Those from which it had unsubscribed.
};

// What came of compiling an entry, besides its code.
struct Provenance {
  std::vector<SourceStamp> sources;
  std::vector<Entry*> visible;       // Its dependencies and theirs, in load order.
  std::vector<std::string> classes;  // Its class, and the ancestors of that.
};

struct Entry {
  struct Edge {
    Entry* target;
    DependencyStatus status;  // As far as the manifests show it.
    std::string circle;
  };

  bool is_sound() const { return errors.empty() && blockers.empty(); }
  bool is_live() const { return module && !is_stopped && !is_away && is_sound(); }
  bool is_active() const { return is_enabled && is_live(); }
  Diagnostics problems() const {
    Diagnostics all = errors;
    all.insert(all.end(), blockers.begin(), blockers.end());
    all.insert(all.end(), reload_errors.begin(), reload_errors.end());
    return all;
  }

  // What each frame looks at comes first, so that many entries fit in the processor's cache.
  Phases due{};
  Phases under_way{};            // Running or waiting. Only a change of state can join another.
  std::optional<Phase> phase{};  // The latest of those, or else the last to have been.
  bool is_enabled = true;
  bool is_stopped = false;
  bool is_away = false;  // It is gone, and is hidden with all its state in case it returns.
  std::optional<ModuleId> module{};
  std::shared_ptr<Actor> actor{};  // Once it is linked.
  Diagnostics errors{};            // Why it has failed.
  Diagnostics blockers{};          // Why it is blocked.
  Handlers handlers{};

  Manifest manifest;
  std::size_t position = 0;   // In load order.
  std::vector<Edge> edges{};  // Parallel to the manifest's dependencies.
  bool is_gone = false;       // Its files are, but it is still linked.

  EntryStage stage = EntryStage::Discovery;
  std::uint32_t generation = 0;
  Provenance provenance{};
  Diagnostics reload_errors{};  // Why it runs old code.
  bool is_emptied = false;      // It is away, and has given up its code to the engine's keeping.
  bool has_lost_state = false;  // A restore had state for it, but it was not loaded.

  // What reloads have taken away, in case the file was only half written.
  Phases vanished{};  // It had functions for these.
  Phases owed{};      // Those of them that have been due since.
  bool has_lost_on_message = false;
  std::optional<bool> was_enabled{};  // When the field `enabled` went, or before it was linked.
};

using Renames = std::map<std::string, std::string>;

inline const std::string& new_name(const Renames& renames, const std::string& name) {
  const auto found = renames.find(name);
  return found != renames.end() ? found->second : name;
}

}  // namespace ccs::framework
