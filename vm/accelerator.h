// What the machine needs of an engine that runs native code. vm/jit/ has the one that there is, and
// the runtime plugs it in.
//
// It gets no function that may yield and no task that may be preempted, so its frames are never
// suspended or saved.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/executor.h"
#include "vm/ir/graph.h"

namespace ccs {

// Where the interpreter can pass on a call that it has begun: the entry of the function, or the
// header of a loop. The block and the values are those of the function's ir::optimised_graph.
struct Entrance {
  const Function* function;
  ir::BlockId block;
  std::vector<ir::ValueId> values;  // All that are live there.
  std::vector<Address> slots{};     // Where the interpreter has each.
};

class Accelerator : public Executor {
 public:
  virtual ~Accelerator() = default;

  // Whether start_at() can go on from there. It compiles the code, unless that has been tried.
  virtual bool accepts(const Entrance& entrance, Address frame) = 0;
  virtual Transfer start_at(const Entrance& entrance, Address frame) = 0;
  // Whether start() can run this call. It compiles nothing.
  virtual bool takes(const Transfer& call) const = 0;

  // Drops the code of a module that is not running, and that no other module calls.
  virtual void forget(const Module& module) = 0;
};

}  // namespace ccs
