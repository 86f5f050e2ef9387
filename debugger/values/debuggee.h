// An engine as expressions see it: what a name means in a frame, and what members a value has. It
// is valid until modules change. What it does not allow is a Refusal, and a script error a Fault or
// an Error.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "debugger/values/functions.h"
#include "debugger/values/values.h"

namespace ccs::debugger {

struct Attribute {
  Callee getter;
  std::optional<TypedValue> object{};  // Nothing if it is static.
  std::optional<TypedValue> index{};

  bool is_indexed() const { return getter.name.find("::geti_") != std::string::npos; }
  std::string name() const { return getter.name.substr(getter.name.find('_', owner_size()) + 1); }
  std::size_t owner_size() const { return getter.name.find("::"); }
};

// What can be read, and perhaps be set.
using Operand = std::variant<TypedValue, Attribute>;

class Debuggee {
 public:
  Debuggee(EngineState& its_state, std::chrono::nanoseconds time_limit)
      : state(its_state), functions(frames, values, time_limit) {}

  // A local, a global or the value of an enum. `frame` may be null.
  std::optional<TypedValue> find_variable(const std::string& name, const DebugFrame* frame);
  // A field or an attribute.
  Operand find_member(const TypedValue& object, const std::string& name, const Module* near);
  // A static one if there is no object.
  std::optional<Attribute> find_attribute(std::span<const std::string> lineage,
                                          const std::string& name, const TypedValue* object,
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
  std::optional<TypedValue> find_engine_object(const std::string& name);
  std::optional<TypedValue> find_enum_value(const std::string& name, std::uint32_t module);
};

}  // namespace ccs::debugger
