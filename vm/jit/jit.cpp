// The tier that runs native code. exchange.h says how control passes to it and back.
#include "vm/jit/jit.h"

#include <bit>
#include <cstring>
#include <new>

#include "vm/ir/faults.h"
#include "vm/jit/code_table.h"

namespace ccs::jit {
namespace {

// A native frame is seldom more than a few times the script's. A recursion that fills the native
// stack all the same goes on in the interpreter.
constexpr std::size_t kNativeBytesPerStackByte = 8;
// Past the limit lie at most two frames, and perhaps that of a signal handler.
constexpr std::size_t kStackReserve = 2 * kLargestFrame + 128 * 1024;

// All that takes time or memory to set up.
struct Workings {
  Workings(Environment& env, Options options)
      : stack(kStackReserve + kNativeBytesPerStackByte * env.arena.stack_end()),
        exchange{&env, bottom()},
        table(exchange, limit(), options) {}

  std::uint8_t* bottom() const { return stack.as<std::uint8_t>() + stack.size(); }
  std::uint8_t* limit() const { return stack.as<std::uint8_t>() + kStackReserve; }

  VirtualMemory stack;
  Exchange exchange;
  CodeTable table;
};

class NativeTier final : public JitTier {
 public:
  NativeTier(Environment& environment, Options options) : env_(environment), options_(options) {}

  bool accepts(const OsrEntry& osr_entry, Address frame) override {
    return is_set_up() && can_run(unit_for(osr_entry), frame);
  }

  bool takes(const Transfer& call) const override {
    return workings_ != nullptr && can_run(table().find(*call.callee), call.frame);
  }

  void forget(const Module& module) override {
    if (workings_ != nullptr) table().forget(module);
  }

  Transfer start_at(const OsrEntry& osr_entry, Address frame) override {
    for (std::size_t i = 0; i < osr_entry.slots.size(); ++i) {
      exchange().arguments[i] = env_.memory.load(osr_entry.slots[i]);
    }
    return run(unit_for(osr_entry)->code.start(), frame);
  }

  Transfer start(const Transfer& call) override {
    exchange().arguments[0] = call.value;
    for (std::uint32_t i = 0; i < call.callee->parameter_count; ++i) {
      exchange().arguments[i + 1] = env_.memory.load(argument_address(call.frame, i));
    }
    return run(table().find(*call.callee)->code.start(), call.frame);
  }

  Transfer resume(const Transfer& finished) override {
    exchange().arguments[0] = finished.value;
    return run(table().thunks().resume, finished.frame);
  }

  Transfer proceed(Word result) override { return resume({nullptr, env_.stack_top, result}); }

  std::size_t height() const override {
    return workings_ != nullptr ? static_cast<std::size_t>(workings_->bottom() - exchange().top)
                                : 0;
  }

  void unwind(std::size_t height) override {
    if (workings_ != nullptr) exchange().top = workings_->bottom() - height;
  }

  void list_frames(std::size_t low, std::size_t high,
                   std::vector<CodePlace>& places) const override {
    if (high == height()) places.insert(places.end(), interrupted_.begin(), interrupted_.end());
    for_each_frame(between(low, high), [&](const Unit& unit, CodePointer place, CodePointer) {
      ir::add_places(unit.stop_at(place).site, unit.bodies, places);
    });
  }

  void pin_roots() const override {
    for_each_root(frames_above(0), [&](Word word) { env_.heap.pin(word); });
  }

  Frames frames_above(std::size_t low) const override {
    return low != height() ? between(low, height()) : Frames();
  }

  bool has_room_for(Frames frames) const override {
    return height() == 0 || exchange().top - workings_->limit() >= std::ssize(frames);
  }

  void push_frames(Frames frames) override {
    exchange().top -= frames.size();
    std::memcpy(exchange().top, frames.data(), frames.size());
  }

  void for_each_root(Frames frames, const std::function<void(Word)>& visit) const override {
    for_each_frame(frames, [&](const Unit& unit, CodePointer place, CodePointer frame) {
      for (const NativeFrame::Root root : unit.roots_at(unit.stop_at(place))) {
        visit(value_of(root, frame));
      }
    });
  }

  void for_each_record(Frames frames, const FrameRange& range,
                       const ir::RecordVisitor& visit) const override {
    std::vector<std::pair<const NativeFrame::Wait*, std::vector<Word>>> innermost_first;
    for_each_frame(frames.last(range.high).first(range.high - range.low),
                   [&](const Unit& unit, CodePointer place, CodePointer frame) {
                     std::vector<Word> values;
                     for (const NativeFrame::Root root : unit.roots_at(unit.stop_at(place))) {
                       values.push_back(value_of(root, frame));
                     }
                     innermost_first.emplace_back(&unit.wait_at(place), std::move(values));
                   });
    Address address = range.frame;
    for (auto frame = innermost_first.rbegin(); frame != innermost_first.rend(); ++frame) {
      visit(frame->first->frames, frame->second, address);
      address += frame->first->depth;
    }
  }

  // While native code has the processor, all C++ code is at rest, so a signal handler may do this.
  bool take_sample_at(ThreadProbe::Registers registers) override {
    const auto is_before = std::less<const void*>();
    if (!env_.runs_native_code.load(std::memory_order_relaxed) ||
        is_before(registers.stack, workings_->stack.as<void>()) ||
        !is_before(registers.stack, workings_->bottom())) {
      return false;
    }
    const auto* instruction = static_cast<CodePointer>(registers.instruction);
    const Unit* unit = table().unit_around(instruction);
    if (unit == nullptr) return false;
    const std::optional<ir::Site> site = unit->site_at(instruction);
    const Function& function = *unit->bodies[ir::InlineId::Outermost].function;
    ir::add_places(site.value_or(ir::Site{.position = function.entry}), unit->bodies, interrupted_);
    std::uint8_t* const top =
        std::exchange(exchange().top,
                      static_cast<std::uint8_t*>(registers.stack) + (site ? unit->frames.size : 0));
    env_.take_sample();
    exchange().top = top;
    interrupted_.clear();
    return true;
  }

 private:
  Exchange& exchange() const { return workings_->exchange; }
  CodeTable& table() const { return workings_->table; }

  Frames between(std::size_t low, std::size_t high) const {
    return {workings_->bottom() - high, high - low};
  }
  Word value_of(NativeFrame::Root root, CodePointer frame) const {
    const auto base = static_cast<Word>(reinterpret_cast<std::uintptr_t>(env_.memory.base));
    return read_unaligned<Word>(frame + root.offset) - (root.is_pointer ? base : 0);
  }

  const Unit* unit_for(const OsrEntry& osr_entry) const {
    const bool is_loop = osr_entry.block != ir::BlockId::Entry;
    return table().compiled(*osr_entry.function, is_loop ? &osr_entry : nullptr);
  }

  bool is_set_up() {
    if (std::exchange(has_tried_, true) || backend::find_lack() != nullptr) {
      return workings_ != nullptr;
    }
    try {
      workings_ = std::make_unique<Workings>(env_, options_);
      return true;
    } catch (const ir::Untranslatable&) {
      return false;
    } catch (const std::bad_alloc&) {
      return false;
    }
  }

  // It must not say yes to a call that the code would then hand over for lack of room.
  bool can_run(const Unit* unit, Address frame) const {
    return unit != nullptr && env_.has_room(frame, unit->stack_size) &&
           exchange().top - sizeof(CodePointer) >= workings_->limit();
  }

  Transfer run(CodePointer code, Address frame) {
    exchange().frame = env_.memory.base + frame;
    env_.runs_native_code.store(true, std::memory_order_relaxed);
    // NOLINTNEXTLINE(bugprone-bitwise-pointer-cast): these bytes are a function.
    const Outcome outcome = std::bit_cast<Thunks::Enter>(table().thunks().enter)(code);
    env_.runs_native_code.store(false, std::memory_order_relaxed);
    if (outcome.exit == Exit::Returned) [[likely]] {
      return {.value = outcome.value};
    }
    if (outcome.exit == Exit::Yielded) {
      if (env_.yield == Yield::TailCall) table().note_delegate(env_.tail_callee);
      return {.value = outcome.value};
    }
    if (outcome.exit == Exit::HandedOver) return hand_over();
    if (outcome.exit == Exit::Faulted) raise_fault();
    std::rethrow_exception(std::exchange(exchange().failure, nullptr));
  }

  // If the callee is hot by now, the machine brings the call straight back.
  Transfer hand_over() {
    const Function& function = *exchange().callee->function;
    const auto frame = static_cast<Address>(exchange().frame - env_.memory.base);
    env_.check_interrupts();
    if (!env_.has_room(frame, function.frame_size)) env_.raise_stack_overflow();
    for (std::uint32_t i = 0; i < function.parameter_count; ++i) {
      env_.memory.store(argument_address(frame, i), exchange().arguments[i + 1]);
    }
    table().count_hand_over(function);
    return {&function, frame, exchange().arguments[0]};
  }

  [[noreturn]] void raise_fault() const {
    const auto place = read_unaligned<CodePointer>(exchange().top);
    const NativeFrame::Stop& stop = table().unit_around(place)->stop_at(place);
    ir::raise_fault(env_, stop.op, exchange().arguments[0], exchange().arguments[1],
                    stop.immediate);
  }

  // Innermost first. It is given the return address, and the frame that this leads into.
  template <typename Visitor>
  void for_each_frame(Frames frames, Visitor visit) const {
    const Unit* unit = nullptr;
    while (!frames.empty()) {
      const auto return_address = read_unaligned<CodePointer>(frames.data());
      frames = frames.subspan(sizeof return_address);
      if (return_address == table().thunks().finish) continue;
      if (unit == nullptr || !unit->code.contains(return_address)) {
        unit = table().unit_around(return_address);
      }
      visit(*unit, return_address, frames.data());
      frames = frames.subspan(unit->frames.size);
    }
  }

  Environment& env_;
  Options options_;
  bool has_tried_ = false;
  std::unique_ptr<Workings> workings_;
  std::vector<CodePlace> interrupted_;  // Where the innermost frame is, during a sample.
};

}  // namespace

std::unique_ptr<JitTier> make_tier(Environment& environment, Options options) {
  return std::make_unique<NativeTier>(environment, options);
}

const char* find_obstacle() {
  if (const char* lack = backend::find_lack()) return lack;
  try {
    const Executable trial(std::array<std::uint8_t, 1>{}, 0);
    return nullptr;
  } catch (const ir::Untranslatable& refusal) {
    return refusal.reason;
  }
}

std::string list_native_code(const Module& module, Environment& environment) {
  Workings workings(environment, {});
  std::string text;
  for (const Function& function : module.bodies) {
    if (!text.empty()) text += '\n';
    text += workings.table.listing_of(function);
  }
  return text;
}

}  // namespace ccs::jit
