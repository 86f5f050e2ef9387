// What the commands that have a ScriptHost give it, so that scripts can try all of the framework
// with no C++ behind them. Nothing here needs the compiler.
#pragma once

#include <string>
#include <vector>

#include "ccscript/script_host.h"
#include "tools/cli/command.h"

namespace ccs::tools {

// Errors and the log go to the console.
ScriptHostOptions host_options(Console& console);
// For a ScriptHost that only carries events and packages, and so has nothing to validate.
ScriptHostOptions options_without_entries(Console& console);

// The option --event.
void declare_event_option(CLI::App& app, std::vector<std::string>& declarations);

// Declares the event Signal and those of --event, and adds the factories Empty and Marker and the
// game object World. Throws a Failure for a declaration that will not do.
void furnish(Engine& engine, ScriptHost& host, const std::vector<std::string>& declarations);

// Lets script create an instance of each executor that is loaded, by its id or by its class.
void add_executor_factories(ScriptHost& host);

// Without a number of frames, a game runs one, and more while an entry is still starting.
bool wants_frame(const ScriptHost& host, std::uint32_t done, std::optional<std::uint32_t> frames);

// By the errors that the entries have now.
ExitStatus exit_status_of(const ScriptHost& host);

}  // namespace ccs::tools
