// The state of the framework as a save holds it, among the host's bytes and objects.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "framework/entries/runner.h"

namespace ccs::framework {

struct SavedActor {
  std::string entry;
  GameObjectId game_object;
  Object context;
  Object self;
  std::vector<std::string> topics;
  std::vector<std::string> manifest_topics;
  std::vector<Message> held;
};

struct SavedEntry {
  std::string id;
  bool is_enabled;
  bool has_started;
  Phases due;
  Phase phase;
};

struct SavedWaiter {
  TaskId task;
  Waiter::Kind kind;
  std::string address;
  Phase phase;
};

struct SavedState {
  HostState own;
  std::uint32_t frame_index;
  bool is_paused;
  std::string schedule;  // Only in format 1. The engine has saved it since.
  std::vector<SavedEntry> entries;
  std::vector<SavedActor> actors;
  std::vector<SavedWaiter> waiters;
  ObjectRegister::Saved objects;
  ScriptEvents::Saved listeners;
  std::vector<EventBus::Queued> queue;
  std::vector<std::string> served;  // Who has had the first item of the queue.
};

HostState write_state(const Runner& runner, const HostState& own);
// Throws Error if that is not what the state holds.
SavedState read_state(const HostState& state);

}  // namespace ccs::framework
