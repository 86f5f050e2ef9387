// What the machine needs of a tier that runs native code. vm/jit/ has the one that there is, and
// the runtime plugs it in.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "support/os/thread_probe.h"
#include "vm/core/tier.h"
#include "vm/ir/frame_map.h"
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

  // Frames do not depend on where they lie, so a task keeps them as bytes.
  using Frames = std::span<const std::uint8_t>;
  virtual Frames frames_above(std::size_t height) const = 0;
  virtual bool has_room_for(Frames frames) const = 0;
  virtual void push_frames(Frames frames) = 0;
  virtual void for_each_root(Frames frames, const std::function<void(Word)>& visit) const = 0;
  // Outermost first.
  virtual void for_each_record(Frames frames, const FrameRange& range,
                               const ir::RecordVisitor& visit) const = 0;

  // For a thread that has been interrupted. If that was in native code, this takes a sample.
  virtual bool take_sample_at(ThreadProbe::Registers registers) = 0;

  // Drops the code of a module that is not running, and that no other module calls.
  virtual void forget(const Module& module) = 0;
};

}  // namespace ccs
