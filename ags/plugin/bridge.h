// Our engine, and what all the functions that join it to AGS's engine share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "ags/bundle/stub_protocol.h"
#include "ags/plugin/values.h"

namespace ccs::plugin {

// What the running stub is to do for the script, which waits meanwhile.
struct StubRequest {
  bundle::Request kind = bundle::Request::Done;
  std::array<std::intptr_t, 3> words{};
  std::size_t taken = 0;
  TaskId task = TaskId::None;
  raw::ScriptType awaited{};
};

// What the running script wants done once it has ended.
struct Commands {
  std::optional<std::int32_t> slot_to_restore;  // Until AGS's engine has been asked.
  Diagnostics refusal;                          // Why it will not be.
  bool are_closed = false;  // AGS's engine has a restore, and drops all that follows.
  bool has_save = false;
  std::set<std::int32_t> slots_to_save;  // Those that are known.

  bool has_any() const { return slot_to_restore || are_closed || has_save; }
};

struct Bridge {
  // Throws std::bad_alloc if there is no room for an engine.
  Bridge(AgsEngine its_ags, bool has_typed_objects);
  Bridge(const Bridge&) = delete;
  Bridge& operator=(const Bridge&) = delete;
  ~Bridge();

  // Takes over the encoding and the collation that AGS's engine has now.
  void follow_encoding();

  AgsEngine ags;
  Proxies proxies{ags, engine};
  Engine engine;
  Values values;

  StubRequest request;
  std::uint64_t frames = 0;
  // Changes whenever the addresses of AGS's variables may have.
  std::uint64_t address_epoch = 1;
  // The function of AGS's engine that runs, unless a script has been called since it began.
  const std::string* running_function = nullptr;
  Commands commands;
};

}  // namespace ccs::plugin
