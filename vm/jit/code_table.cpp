#include "vm/jit/code_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <stdexcept>

namespace ccs::jit {
namespace {

std::size_t bytes_for(const Compiled& compiled) {
  const NativeFrame& frames = compiled.code.frames;
  std::size_t for_waits = std::span(frames.waits).size_bytes();
  for (const NativeFrame::Wait& wait : frames.waits) {
    for_waits += 2 * std::span(wait.frames.sources).size_bytes();
  }
  return sizeof(Unit) + for_waits + Executable::pages_size(compiled.code.bytes.size()) +
         std::span(frames.stops).size_bytes() + std::span(frames.roots).size_bytes() +
         compiled.bodies.size() * sizeof(ir::InlineBody);
}

}  // namespace

Unit::Unit(Compiled compiled, std::size_t colour)
    : code(compiled.code.bytes, colour),
      frames(std::move(compiled.code.frames)),
      bodies(std::move(compiled.bodies)),
      stack_size(compiled.stack_size) {}

const NativeFrame::Stop& Unit::stop_at(CodePointer return_address) const {
  const auto offset = static_cast<std::uint32_t>(return_address - code.start());
  return *std::ranges::lower_bound(frames.stops, offset, {}, &NativeFrame::Stop::return_offset);
}

const NativeFrame::Wait& Unit::wait_at(CodePointer return_address) const {
  const auto offset = static_cast<std::uint32_t>(return_address - code.start());
  const auto wait =
      std::ranges::lower_bound(frames.waits, offset, {}, &NativeFrame::Wait::return_offset);
  if (wait == frames.waits.end() || wait->return_offset != offset) {
    throw std::logic_error("a native that does not yield has suspended its caller");
  }
  return *wait;
}

std::optional<ir::Site> Unit::site_at(CodePointer instruction) const {
  const auto offset = static_cast<std::uint32_t>(instruction - code.start());
  const auto after = std::ranges::upper_bound(frames.marks, offset, {}, &NativeFrame::Mark::offset);
  return after != frames.marks.begin() ? std::prev(after)->site : std::nullopt;
}

std::span<const NativeFrame::Root> Unit::roots_at(const NativeFrame::Stop& stop) const {
  const std::uint32_t begin = &stop == frames.stops.data() ? 0 : (&stop)[-1].roots_end;
  return std::span(frames.roots).subspan(begin, stop.roots_end - begin);
}

CodeTable::CodeTable(Exchange& exchange, const void* stack_limit, Options options)
    : exchange_(exchange),
      env_(*exchange.env),
      options_(options),
      thunks_(backend::make_thunks(exchange,
                                   [&](std::span<const std::uint8_t> code) {
                                     return thunk_code_.emplace(code, 0).start();
                                   })),
      context_{env_, exchange, thunks_, stack_limit, [this](FunctionId id) -> const Callee& {
                 return record_of(env_.program.function(id)).callee;
               }} {
  if (options.writes_perf_map) thunk_code_->tell_profiler("ccscript thunks");
}

CodeTable::Record& CodeTable::record_of(const Function& function) {
  const std::size_t index = number_of(function.id);
  if (index >= records_.size()) records_.resize(index + 1);
  if (records_[index] == nullptr) {
    records_[index] =
        std::make_unique<Record>(Record{{thunks_.hand_over, &function, function.parameter_count}});
  }
  return *records_[index];
}

const Unit* CodeTable::find(const Function& function) const {
  const std::size_t index = number_of(function.id);
  return index < records_.size() && records_[index] != nullptr ? records_[index]->whole : nullptr;
}

const Unit* CodeTable::compiled(const Function& function, const OsrEntry* loop) {
  Record& record = record_of(function);
  if (loop == nullptr && record.whole != nullptr) return record.whole;
  const auto [entry, is_new] = loop != nullptr
                                   ? record.units.try_emplace({loop->loop_start, loop->block})
                                   : record.units.try_emplace({std::nullopt, ir::BlockId::Entry});
  // Compiling from a loop takes the time of the whole function, so for all it would be quadratic.
  constexpr std::size_t kMostUnits = 32;
  if (is_new && (loop == nullptr || record.units.size() <= kMostUnits)) {
    entry->second = build(record, loop);
  }
  if (loop == nullptr && entry->second != nullptr) {
    record.whole = entry->second.get();
    record.callee.code = record.whole->code.start();
  }
  return entry->second.get();
}

void CodeTable::count_hand_over(const Function& function) {
  Record& record = record_of(function);
  if (record.hand_overs == options_.threshold)
    record.delay = stagger_.next_delay(options_.threshold);
  if (record.hand_overs++ >= options_.threshold + record.delay) compiled(function);
}

// Whatever goes wrong, the interpreter can still run the function.
std::unique_ptr<Unit> CodeTable::build(Record& record, const OsrEntry* loop) {
  const Function& function = *record.callee.function;
  try {
    Compiled compiled = compile(function, loop, context_);
    const std::size_t bytes = bytes_for(compiled);
    auto unit = std::make_unique<Unit>(std::move(compiled), by_code_.size() + 1);
    if (!env_.heap.charge_if_there_is_room(bytes)) return nullptr;
    record.bytes_charged += bytes;
    if (options_.writes_perf_map) {
      unit->code.tell_profiler(fmt::format("{}{} [{}]", function.name(),
                                           loop != nullptr ? ", from a loop" : "",
                                           function.module->script.name));
    }
    by_code_.emplace(unit->code.start(), unit.get());
    return unit;
  } catch (const ir::Untranslatable&) {
    return nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void CodeTable::note_delegate(TailCallee callee) {
  if (callee.delegate_index >= delegate_callees_.size()) {
    delegate_callees_.resize(std::size_t{callee.delegate_index} + 1);
  }
  exchange_.delegate_callees = delegate_callees_.data();
  exchange_.delegate_count = static_cast<Word>(delegate_callees_.size());
  delegate_callees_[callee.delegate_index] = &record_of(*callee.function).callee;
}

void CodeTable::forget(const Module& module) {
  delegate_callees_.clear();
  exchange_.delegate_count = 0;
  for (const Function& function : module.bodies) {
    if (number_of(function.id) >= records_.size()) return;
    const std::unique_ptr<Record> record = std::move(records_[number_of(function.id)]);
    if (record == nullptr) continue;
    for (const auto& [start, unit] : record->units) {
      if (unit != nullptr) by_code_.erase(unit->code.start());
    }
    env_.heap.refund(record->bytes_charged);
  }
}

const Unit* CodeTable::unit_around(CodePointer place) const {
  const auto after = by_code_.upper_bound(place);
  const Unit* unit = after != by_code_.begin() ? std::prev(after)->second : nullptr;
  return unit != nullptr && unit->code.contains(place) ? unit : nullptr;
}

std::string CodeTable::listing_of(const Function& function) {
  try {
    const MachineCode code = compile(function, nullptr, context_, Listing::On).code;
    return fmt::format("{}: {} bytes of code, {} of frame\n{}", function.name(), code.bytes.size(),
                       code.frames.size, code.listing);
  } catch (const ir::Untranslatable& refusal) {
    return fmt::format("{}: is not compiled, as {}\n", function.name(), refusal.reason);
  }
}

}  // namespace ccs::jit
