// Finds the frames of running and waiting scripts, and the variables of frames and modules.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "linker/script_index.h"
#include "runtime/debugging/value_reader.h"

namespace ccs {

struct DebugFrame {
  const Function* function;
  std::uint32_t position;
  std::optional<Address> sp{};  // Nothing unless its locals are where the bytecode has them.
  Address object = 0;           // `this`, if that is known.
  std::uint32_t stack = 0;      // As in TypedValue.
};

// It is valid until modules change.
class FrameReader {
 public:
  explicit FrameReader(EngineState& state)
      : state_(state), catalog_(state, saves::modules_of(state.env.program), layouts_) {}

  // Innermost first.
  std::vector<DebugFrame> running_frames();
  std::vector<DebugFrame> frames_of(const Task& suspended);

  // `this`, the parameters, and the locals in scope.
  std::vector<NamedValue> locals(const DebugFrame& frame);
  // Those that the module defines or, if it is null, the host has bound.
  std::vector<NamedValue> globals(const Module* module);
  TypedValue read(const saves::Global& global);

  saves::Catalog& catalog() { return catalog_; }
  ValueReader& values() { return values_; }

 private:
  std::optional<std::uint32_t> depth_in(const DebugFrame& frame);
  std::optional<Address> start_of(const DebugFrame& frame);
  void locate_copies(std::span<DebugFrame> frames, Address start,
                     std::span<const std::uint8_t> stack);
  TypedValue read_local(const DebugFrame& frame, const ScriptToc::Variable& local, Address start);

  EngineState& state_;
  saves::Layouts layouts_;
  saves::Catalog catalog_;
  ValueReader values_{catalog_};
  std::map<const Module*, ScriptIndex> indices_;
  std::map<const ScriptToc::Variable*, saves::LayoutId> local_types_;
};

}  // namespace ccs
