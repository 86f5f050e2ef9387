// What the owner of a debugger decides, and no editor.
#pragma once

#include <chrono>
#include <string>

namespace ccs::debugger {

struct Options {
  // For each call of a script function in an expression. 0 means no limit.
  std::chrono::nanoseconds call_time_limit{};
  // Code for the plugin then runs in AGS's engine, and not under the stand-in.
  bool may_be_in_plugin = false;
  // The id of an error by which the host only leaves the scripts.
  std::string harmless_error{};
};

}  // namespace ccs::debugger
