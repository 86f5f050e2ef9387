// What the reference tier's frames keep alive, and how they move in and out of tasks.
#include <algorithm>

#include "vm/reference/reference.h"

namespace ccs {

// A register that will not be read must not keep an object alive.
RegisterSet Reference::live_in(const Frame& frame) const {
  const Function& function = *frame.function;
  RegisterSet live =
      live_registers_.try_emplace(&function, function).first->second.before(frame.position);
  live.set(static_cast<std::size_t>(Register::SP));
  if (frame.next_has_object) live.set(static_cast<std::size_t>(Register::OP));
  return live;
}

void Reference::pin_roots() const {
  for (const Word argument : far_stack_) env_.heap.pin(argument);
  for (const Frame& frame : frames_) {
    const RegisterSet live = live_in(frame);
    for (std::size_t i = 0; i < frame.registers.size(); ++i)
      if (live[i]) env_.heap.pin(frame.registers[i]);
    env_.heap.pin(frame.lent_object);
    if (observer_ != nullptr) env_.heap.pin(frame.object);
  }
}

void Reference::add_frames(std::size_t low, Frames& copy) {
  const std::uint32_t far_base = frames_[low].far_base;
  copy.far_stack.assign(far_stack_.begin() + static_cast<std::ptrdiff_t>(far_base),
                        far_stack_.end());
  for (Frame frame : std::span(frames_).subspan(low)) {
    const RegisterSet live = live_in(frame);
    for (std::size_t i = 0; i < frame.registers.size(); ++i)
      if (!live[i]) frame.registers[i] = 0;
    frame.far_base -= far_base;
    copy.frames.push_back(frame);
  }
}

void Reference::push_some_frames(const Frames& frames) {
  const auto far_base = static_cast<std::uint32_t>(far_stack_.size());
  far_stack_.insert(far_stack_.end(), frames.far_stack.begin(), frames.far_stack.end());
  for (Frame frame : frames.frames) {
    frame.far_base += far_base;
    frames_.push_back(frame);
    if (call_observer_ != nullptr) call_observer_->enter(*frame.function, true);
  }
  // Other scripts have used the part that the frames have yet to grow into.
  const Address end = std::ranges::max(frames.frames, {}, &Frame::end).end;
  if (end > env_.stack_top) memory_.clear(env_.stack_top, end - env_.stack_top);
}

void Reference::Frames::describe(std::size_t low, std::size_t high, CanonicalTask& task) const {
  for (std::size_t i = low; i < high; ++i) {
    const Frame& frame = frames[i];
    const std::size_t far_end = i + 1 < frames.size() ? frames[i + 1].far_base : far_stack.size();
    task.frames.push_back({frame.function,
                           frame.position,
                           frame.registers,
                           {far_stack.data() + frame.far_base, far_stack.data() + far_end},
                           frame.next_arguments,
                           frame.next_has_object,
                           frame.object});
  }
}

Reference::Frames Reference::frames_for(const CanonicalTask& task, Word& loop_budget) const {
  Frames made;
  loop_budget = 0;
  for (const CanonicalFrame& frame : task.frames) {
    Frame* caller = made.frames.empty() ? nullptr : &made.frames.back();
    const bool is_far =
        caller == nullptr || caller->function->at(caller->position).opcode() != Opcode::Call;
    if (const std::optional<Word> budget = env_.loop_budget_for(*frame.function, is_far)) {
      if (caller != nullptr) caller->own_loop_budget = loop_budget;
      loop_budget = *budget;
    }
    made.frames.push_back({frame.function, frame.position,
                           static_cast<std::uint32_t>(made.far_stack.size()), frame.registers,
                           frame.next_arguments, std::nullopt, frame.next_has_object});
    Frame& added = made.frames.back();
    added.object = frame.object;
    added.end = static_cast<Address>(std::min<std::uint64_t>(
        std::uint64_t{added[Register::SP]} + frame.function->frame_size, env_.arena.stack_end()));
    made.far_stack.insert(made.far_stack.end(), frame.far_stack.begin(), frame.far_stack.end());
  }
  made.frames.front().was_started = true;
  made.frames.back().is_preempted = task.is_preempted;
  return made;
}

}  // namespace ccs
