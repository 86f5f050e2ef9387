// What the machine needs of a tier that runs native code. vm/jit/ has the one that there is, and
// the runtime plugs it in.
//
// It gets no task that may be preempted, and of a function that may yield only the stretches
// between such calls. So its frames are never suspended or saved.
#pragma once

#include "vm/core/tier.h"
#include "vm/ir/osr_entry.h"

namespace ccs {

class JitTier : public Tier {
 public:
  virtual ~JitTier() = default;

  // Whether start_at() can go on from there. It compiles the code, unless that has been tried.
  virtual bool accepts(const OsrEntry& osr_entry, Address frame) = 0;
  virtual Transfer start_at(const OsrEntry& osr_entry, Address frame) = 0;
  // Whether start() can run this call. It compiles nothing.
  virtual bool takes(const Transfer& call) const = 0;

  // Drops the code of a module that is not running, and that no other module calls.
  virtual void forget(const Module& module) = 0;
};

}  // namespace ccs
