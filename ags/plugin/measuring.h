// What `ccs play` has asked to be measured, and the file in which it finds that afterwards.
#pragma once

#include <optional>
#include <string>

#include "framework/profiling/profiler.h"
#include "framework/profiling/sampling_profiler.h"

namespace ccs::plugin {

// It must outlive the engine.
class Measuring {
 public:
  // Says whether anything is wanted.
  bool begin(Engine& engine);
  // The function of AGS's that is running waits for the player.
  void note_blocking(const std::string* function);
  Result<void> end(Engine& engine);

 private:
  std::string path_;
  std::optional<Profiler> exact_;
  SamplingProfiler sampled_;
};

}  // namespace ccs::plugin
