// Lets an editor debug a host's scripts, through `ccs debug`. The static library is
// ccscript::debugger, which a game that ships should not link. docs/debugger.md is the guide.
//
//   ccs::serve_debugger(engine).check();
#pragma once

#include <chrono>
#include <string>

#include "ccscript/engine.h"

namespace ccs {

struct DebugServerOptions {
  // The name that the editor attaches to. Only programs of this user on this machine can.
  std::string connection = "game";
  // If set, serve_debugger returns only once an editor has attached and set its breakpoints.
  bool waits_for_editor = false;
  // For each call of a script function in an expression. 0 means no limit.
  std::chrono::nanoseconds call_time_limit = std::chrono::seconds(5);
};

// Listens on a thread of its own, for one editor at a time, until the engine ends. The engine must
// not be moved. While a script is stopped, the host's call of it does not return. Fails with
// "cannot-attach" while a script runs, if the engine has a server, or if the name cannot be had.
Result<void> serve_debugger(Engine& engine, const DebugServerOptions& options = {});

// Ends the connection and its thread before the engine ends. A bound function may call this.
void close_debug_server(Engine& engine);

}  // namespace ccs
