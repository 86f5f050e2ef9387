// What the machine does for debuggers, profilers and coverage.
//
// Only the reference tier reports lines. A function whose lines a debugger needs stays there, and
// all others run as ever. When it needs every line, or other functions than before, translated
// frames are deoptimised: they become the reference tier's at their next call or round of a loop.
// Those below a native that has called back do so when that returns.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "vm/machine/machine.h"

namespace ccs {

void Machine::observe(Observer* observer, Attention attention) {
  reference_.observe(observer, attention);
  observes_everything_ = observer != nullptr && attention == Attention::Everything;
  if (observes_everything_) {
    env_.heap.listen_to_allocations([this, observer](const ManagedType& type, std::uint32_t bytes) {
      if (is_running()) observer->allocate(type, bytes);
    });
  } else {
    env_.heap.listen_to_allocations({});
  }
  env_.is_debugged = observer != nullptr && !observes_everything_;
  if (observer == nullptr) {
    env_.never_translated.clear();
    are_lines_requested_ = needs_every_line_ = false;
  }
  change_translations();
}

void Machine::count_lines() {
  if (env_.line_counts != nullptr) return;
  env_.line_counts = std::make_unique<LineCounts>();
  change_translations();
}

void Machine::take_samples(SampleListener listener) {
  sampler_.reset();
  if (listener) {
    sampler_ = std::make_unique<Sampler>(env_, [this](ThreadProbe::Registers registers) {
      return jit_ != nullptr && jit_->take_sample_at(registers);
    });
  }
  sample_listener_ = std::move(listener);
  env_.is_sampled = sampler_ != nullptr;
  change_translations();
  interpreter_.use(env_.is_sampled ? interpreter::sampled_loop() : interpreter::plain_loop());
}

void Machine::need_lines_of(std::unordered_set<FunctionId> functions) {
  if (functions == env_.never_translated) return;
  env_.never_translated = std::move(functions);
  change_translations();
}

void Machine::need_every_line(bool is_needed) {
  needs_every_line_ = is_needed;
  are_lines_requested_ = false;
  choose_tiers();
}

void Machine::change_translations() {
  is_instrumented_ = env_.is_debugged || env_.is_sampled;
  has_stale_translations_ = true;
  choose_tiers();
}

void Machine::choose_tiers() {
  if (has_stale_translations_ && !has_translated_frames(0)) {
    for (const TaskId id : tasks_.ids()) move_to_reference(*tasks_.find(id));
    for (const auto& module : env_.program.modules()) {
      if (module == nullptr) continue;
      interpreter_.forget(*module);
      if (jit_ != nullptr) jit_->forget(*module);
    }
    has_stale_translations_ = false;
  }
  translates_ = may_translate_ && !observes_everything_ && !needs_every_line_ &&
                !are_lines_requested_ && !has_stale_translations_;
  leave_translated_code();
}

// Also every so many steps.
void Machine::begin_instrumented_call() {
  constexpr Word kStepsBetweenLooks = 4096;
  if (env_.is_sample_due() && is_running()) take_sample();
  if (!env_.is_debugged) return;
  env_.memory.store(Environment::step_budget(), kStepsBetweenLooks);
  choose_tiers();
}

bool Machine::has_translated_frames(std::size_t first_activation) const {
  return std::ranges::any_of(activations_.from(first_activation),
                             [&](const Activation& each) { return each.tier != &reference_; });
}

// The native or the line that is running then yields.
void Machine::leave_translated_code() {
  if (!translates_ && env_.yield == Yield::None &&
      has_translated_frames(context_.start.activations))
    env_.yield = Yield::Deoptimise;
}

Transfer Machine::go_on_in_reference(Word result) {
  env_.yield = Yield::None;
  const bool was_at_step = std::exchange(is_at_step_, false);
  const bool is_in_reference = activations_.back().tier == &reference_;
  move_running_call_to_reference(is_in_reference ? reference_.last_frame().is_preempted
                                                 : was_at_step);
  choose_tiers();
  return reference_.proceed(result);
}

void Machine::deoptimise() {
  if (!has_translated_frames(context_.start.activations) || activations_.back().tier != &reference_)
    return;
  Reference::Frame& frame = reference_.last_frame();
  if (frame.position == frame.function->end ||
      frame.function->at(frame.position).opcode() != Opcode::LineNum) {
    return;
  }
  frame.is_preempted = true;
  move_running_call_to_reference(true);
  reference_.last_frame().is_preempted = false;
}

std::vector<Machine::FrameRun> Machine::frame_runs() const {
  std::vector<FrameRun> runs;
  std::unordered_map<const Tier*, std::size_t> heights;  // Of the frames not yet listed.
  for (std::size_t index = activations_.size(); index-- > 0;) {
    const auto [tier, base, frame] = activations_[index];
    const std::size_t height =
        std::exchange(heights.try_emplace(tier, tier->height()).first->second, base);
    FrameRun& run = runs.emplace_back(FrameRun{{}, {}, frame, {}});
    tier->list_frames(base, height, run.places);
    if (tier == &reference_) run.bytecode = reference_.frames().first(height).subspan(base);
    const auto part = std::ranges::upper_bound(parts_aside_, index, {},
                                               &std::pair<std::size_t, std::size_t>::first);
    if (part == parts_aside_.end()) continue;
    const std::size_t begin = part != parts_aside_.begin() ? std::prev(part)->second : 0;
    run.stack_aside = std::span(stack_aside_).first(part->second).subspan(begin);
  }
  return runs;
}

std::size_t Machine::outer_depth() const {
  if (context_.start.activations == 0) return 0;
  if (!has_translated_frames(0)) return context_.start.reference;
  const std::vector<FrameRun> runs = frame_runs();
  std::size_t count = 0;
  for (const FrameRun& run : std::span(runs).last(context_.start.activations))
    count += run.places.size();
  return count;
}

void Machine::take_sample() {
  const std::chrono::nanoseconds time = sampler_->take();
  if (time.count() == 0) return;
  try {
    const std::vector<CodePlace> frames = running_frames();
    sampler_->slow_down_for(frames.size());
    if (!frames.empty()) sample_listener_(frames, time);
  } catch (const std::bad_alloc&) {
    // The script goes on without this sample.
  }
}

}  // namespace ccs
