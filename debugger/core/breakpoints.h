// The user's breakpoints, and the code that each stands for in the modules that are linked now.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "debugger/core/module_lines.h"
#include "debugger/core/source_paths.h"

namespace ccs::debugger {

struct BreakpointRequest {
  std::uint32_t line = 0;
  std::string function{};  // In place of a file and a line.
  std::string condition{};
  std::string hit_condition{};
  std::string log_message{};  // If this is not empty, the script does not stop.

  bool operator==(const BreakpointRequest&) const = default;
};

struct BreakpointStatus {
  enum class State { Pending, Bound, Failed };

  int id = 0;
  State state = State::Pending;
  std::string path{};
  std::uint32_t line = 0;
  std::string message{};  // Why it is not bound.

  bool operator==(const BreakpointStatus&) const = default;
};

// "5", or a comparison such as ">= 5", or "% 5".
struct HitCondition {
  // Empty text is always met.
  static std::optional<HitCondition> parse(std::string_view text);
  bool is_met_by(std::uint64_t hits) const;

  std::string_view comparison;
  std::uint64_t number;
};

struct Breakpoint {
  Breakpoint(int its_id, const std::string& path, BreakpointRequest its_request);

  const int id;
  const BreakpointRequest request;
  const std::optional<HitCondition> hit_condition;  // Nothing if it makes no sense.
  BreakpointStatus status;
  std::atomic<std::uint64_t> hits = 0;
};

// By position in a module's code.
using BoundBreakpoints = std::multimap<std::uint32_t, std::shared_ptr<Breakpoint>>;

struct DebuggedModule {
  ModuleLines lines;
  BoundBreakpoints breakpoints{};
};

class Breakpoints {
 public:
  // Replaces those of a file or, if the path is empty, those of functions. One that is asked for
  // again keeps its id and its hits.
  void set(const std::string& path, const std::vector<BreakpointRequest>& requests);
  std::vector<BreakpointStatus> statuses(const std::string& path) const;

  // Gives the modules their breakpoints, and lists those whose status has changed. One whose code
  // is in none of the modules stays as it was.
  std::vector<BreakpointStatus> bind(std::span<DebuggedModule* const> modules);

  SourcePaths paths;

 private:
  using Statuses = std::map<Breakpoint*, BreakpointStatus>;

  void bind_lines(DebuggedModule& module, Statuses& found);
  void bind_functions(DebuggedModule& module, Statuses& found);

  std::map<std::string, std::vector<std::shared_ptr<Breakpoint>>> by_path_;
  int last_id_ = 0;
};

}  // namespace ccs::debugger
