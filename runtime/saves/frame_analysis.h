// Works out which words of a function's frame hold addresses. Words have no tags, and an int can
// look like any address, so this runs the bytecode on kinds of values instead of values.
//
// It relies on what AGS's VM demands of a compiler: an address is only ever kept in a register, a
// far argument or a word of the stack that is reached at a constant offset. All else holds numbers
// and handles. A handle in a local array or struct shows by the code that releases it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "linker/module.h"
#include "vm/base/word.h"

namespace ccs::saves {

struct Value {
  // An address in the stack is the same in every engine, so once its offset is unknown it is just
  // a number. Null is a number too, until its path meets that of an address.
  enum class Kind : std::uint8_t { Number, Address, InFrame };

  Kind kind = Kind::Number;
  std::optional<Word> constant{};  // For InFrame, the offset.

  bool is_address() const { return kind == Kind::Address; }
  bool operator==(const Value&) const = default;
};

// Offsets count from the frame's start, so those of parameters are negative.
struct FrameState {
  std::array<Value, kRegisterCount> registers{};
  std::int32_t depth = 0;
  std::map<std::int32_t, Value> stack{};           // Without the words of which nothing is known.
  std::map<std::int32_t, std::uint32_t> blocks{};  // The sizes of the local arrays and structs.
  std::vector<Value> far_stack{};
  std::optional<std::uint32_t> next_arguments{};
  bool next_has_object = false;
};

constexpr std::int32_t offset_of_parameter(std::size_t index) {
  return -static_cast<std::int32_t>((index + 2) * kWordSize);
}

class FrameAnalysis {
 public:
  struct Surroundings {
    std::vector<bool> address_parameters{};
    std::function<bool(Instruction call)> gives_address{};
    // The globals in which AGS 3.6 keeps the address of an old-style string.
    const std::set<Address>* text_pointers = nullptr;
  };

  FrameAnalysis(const Function& function, Surroundings surroundings);

  // Nothing if no path leads there.
  std::optional<FrameState> state_before(std::uint32_t position) const;
  bool returns_address() const { return returns_address_; }
  // The offsets of the handles that are there now, and are released on the way to a return.
  // Nothing if there is no such way.
  std::optional<std::vector<std::int32_t>> find_released(FrameState state,
                                                         std::uint32_t position) const;

 private:
  void reach(std::uint32_t label, const FrameState& state);
  void trace_from(std::uint32_t position);
  void apply(Instruction instruction, FrameState& state, bool tracks_numbers) const;
  void access_memory(Instruction instruction, FrameState& state) const;
  Value literal_of(Instruction instruction) const;
  std::map<std::uint32_t, std::uint32_t> shortest_way_out(std::uint32_t position) const;

  const Function& function_;
  Surroundings surroundings_;
  std::map<std::uint32_t, std::optional<FrameState>> labels_;
  std::set<std::uint32_t> pending_;
  bool returns_address_ = false;
};

}  // namespace ccs::saves
