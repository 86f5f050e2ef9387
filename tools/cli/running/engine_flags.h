// The options that every command has for the engine that it runs scripts on.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "ccscript/engine.h"
#include "tools/cli/command.h"

namespace ccs::tools {

class EngineFlags {
 public:
  // The limit is for when --time-limit is not given.
  explicit EngineFlags(std::chrono::nanoseconds time_limit = {}) : time_limit_(time_limit) {}

  void declare(CLI::App& app);
  void declare_lazy_imports(CLI::App& app);

  // Output, warnings and the log go to the console. Throws a Failure for a bad --files, and
  // for --engine jit where there is none.
  EngineOptions engine_options(Console& console) const;
  std::chrono::nanoseconds time_limit() const { return time_limit_; }

 private:
  std::string engine_;
  std::string folder_;
  std::optional<std::uint32_t> loop_limit_;
  std::chrono::nanoseconds time_limit_;
  std::optional<std::uint32_t> megabytes_;
  std::optional<std::uint32_t> seed_;
  bool writes_perf_map_ = false;
  bool bytes_ = false;
  bool has_lazy_imports_ = false;
};

}  // namespace ccs::tools
