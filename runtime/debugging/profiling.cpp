#include "ccscript/profiling.h"

#include <unordered_map>
#include <utility>

#include "runtime/engine/engine_state.h"
#include "support/diagnostics.h"

namespace ccs {
namespace {

// At each end of the stack.
constexpr std::size_t kMostSampledFrames = 128;

CodeSite site_in(const Function& function, std::string name, std::uint32_t position) {
  Place place = function.module->place_at(position);
  return {0, std::move(name), std::move(place.file), place.line, ModuleId{function.module->index}};
}

// Null for those that only the compiler calls.
const Native* native_called_at(const CodePlace& place, const Environment& env) {
  if (place.position >= place.function->end) return nullptr;
  const Instruction instruction = place.function->at(place.position);
  if (instruction.opcode() != Opcode::CallExt) return nullptr;
  const Native& native = env.natives[instruction.callee()];
  return native.name.starts_with("__Builtin_") ? nullptr : &native;
}

Sample sample_of(std::span<const CodePlace> frames, const Environment& env) {
  Sample sample;
  std::unordered_map<const Function*, CodeSite> functions;
  for (std::size_t level = frames.size(); level-- > 0;) {
    if (level >= kMostSampledFrames && frames.size() - level > kMostSampledFrames) continue;
    const Function& function = *frames[level].function;
    const auto [known, is_new] = functions.try_emplace(&function);
    if (is_new) known->second = site_in(function, function.name(), function.entry);
    sample.calls.push_back(known->second);
    if (const Native* native = native_called_at(frames[level], env)) {
      sample.calls.push_back({0, native->name});
    }
  }
  const auto [function, position] = frames.front();
  sample.line = site_in(*function, functions[function].function, position);
  return sample;
}

Diagnostic refuse_to_measure() {
  return diagnose(Problem::CannotAttach, "measuring cannot begin or end while a script runs");
}

}  // namespace

Result<void> take_samples(Engine& engine, std::function<void(const Sample&)> listener) {
  EngineState& state = EngineState::of(engine);
  if (state.machine.is_running()) return refuse_to_measure();
  Machine::SampleListener with_places;
  if (listener) {
    with_places = [&env = state.env, tell = std::move(listener)](std::span<const CodePlace> frames,
                                                                 std::chrono::nanoseconds time) {
      Sample sample = sample_of(frames, env);
      sample.time = time;
      tell(sample);
    };
  }
  return as_result([&] { state.machine.take_samples(std::move(with_places)); });
}

Result<void> count_runs(Engine& engine) {
  Machine& machine = EngineState::of(engine).machine;
  if (machine.is_running()) return refuse_to_measure();
  machine.count_lines();
  return {};
}

std::vector<RunCount> run_counts(Engine& engine) {
  const std::unique_ptr<LineCounts>& counts = EngineState::of(engine).env.line_counts;
  std::vector<RunCount> all;
  if (counts == nullptr) return all;
  for (const auto& [site, runs] : counts->runs()) {
    all.push_back({{0, site.function, site.file, site.line}, site.is_line, runs});
  }
  return all;
}

}  // namespace ccs
