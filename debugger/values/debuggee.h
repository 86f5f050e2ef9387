// An engine as expressions see it: what a name means in a frame, and what members a value has. It
// is valid until modules change. What it does not allow is a Refusal, and a script error a Fault or
// an Error.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "debugger/options.h"
#include "debugger/values/foreign_places.h"
#include "debugger/values/functions.h"
#include "debugger/values/operand.h"
#include "debugger/values/values.h"

namespace ccs::debugger {

class Debuggee {
 public:
  Debuggee(EngineState& its_state, const Options& options)
      : state(its_state),
        functions(frames, values, options.call_time_limit),
        may_be_in_plugin_(options.may_be_in_plugin) {}

  // A local, a global or the value of an enum. `frame` may be null.
  std::optional<Operand> find_variable(const std::string& name, const DebugFrame* frame);
  // A field or an attribute.
  Operand find_member(const TypedValue& object, const std::string& name, const Module* near);
  // The lineage of a struct, or of `mouse` and its kin. Empty for any other name.
  std::vector<std::string> lineage_named(const std::string& name);
  Attribute find_static_member(const std::string& owner, const std::string& name,
                               const Module* near);
  // Those that are neither static nor indexed.
  std::vector<Attribute> attributes_of(const TypedValue& object);
  TypedValue element(const TypedValue& array, const TypedValue& index);

  TypedValue call(const Callee& callee, const TypedValue* object,
                  std::span<const TypedValue> arguments);
  TypedValue read(const Operand& operand);
  // Gives the new value.
  TypedValue write(const Operand& operand, const TypedValue& value);
  // Replaces the value of the Dictionary's member with this name.
  TypedValue set_entry(const TypedValue& dictionary, const std::string& name,
                       const TypedValue& value);

  // For when the script goes on. All values and frames are then invalid.
  void let_go();

  EngineState& state;
  FrameReader frames{state};
  Values values{frames};
  Functions functions;
  bool is_stale = false;  // Modules have changed. Set this, even during a call.

 private:
  std::optional<TypedValue> find_global(const std::string& name, const Module* near);
  std::optional<Attribute> find_attribute(std::span<const std::string> lineage,
                                          const std::string& name, const TypedValue* object,
                                          const Module* near);
  TypedValue access(const Attribute& attribute, const Callee& accessor, const TypedValue* value);
  std::optional<TypedValue> find_enum_value(const std::string& name, std::uint32_t module);

  ForeignPlaces foreign_{frames.catalog(), values, functions};
  bool may_be_in_plugin_;
};

}  // namespace ccs::debugger
