// What the machine needs of a tier.
//
// Each tier keeps its frames on a stack of its own, never on the C++ stack. One that meets a
// callee that is not for it hands the call back to the machine, and is resumed with the result.
// Between tiers, calls have the bytecode's own form: the arguments lie on the script stack, then
// a word for the return address, and then the callee's frame.
//
// A call changes no register but AX. The callee starts with zeros, and a method with its object
// in OP. What OP holds in another function is not defined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "linker/program.h"
#include "vm/base/word.h"

namespace ccs {

struct CodePlace {
  const Function* function;
  std::uint32_t position;
};

// A call that is handed over, or, without a callee, a return.
struct Transfer {
  const Function* callee = nullptr;
  Address frame = 0;  // The callee's. The machine fills it in for a return.
  Word value = 0;     // The object of a call, or the result of a return or of a native.
};

// The frames between two heights of a tier's stack, and the address of the first.
struct FrameRange {
  std::size_t low;
  std::size_t high;
  Address frame;
};

class Tier {
 public:
  // These run until the function that was started returns, a call has to be handed over, or a
  // native yields.
  virtual Transfer start(const Transfer& call) = 0;
  virtual Transfer resume(const Transfer& finished) = 0;
  // After a native has yielded, with the stack's top as the native had it.
  virtual Transfer proceed(Word result) = 0;

  // The height of this tier's stack of frames, in units of its own.
  virtual std::size_t height() const = 0;
  // Drops the frames above a height, after a fault.
  virtual void unwind(std::size_t height) = 0;
  // Adds where the frames between two heights are, innermost first.
  virtual void list_frames(std::size_t low, std::size_t high,
                           std::vector<CodePlace>& places) const = 0;

  // Pins every word that a frame holds outside the script stack.
  virtual void pin_roots() const = 0;

 protected:
  ~Tier() = default;
};

}  // namespace ccs
