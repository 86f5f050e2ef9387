// Finds the functions of scripts, of the host and of the library by name, and calls them.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "debugger/values/parsing.h"
#include "debugger/values/values.h"

namespace ccs::debugger {

struct Callee {
  std::string name;  // Such as "Sum" or "Box::get_Size".
  const Function* function = nullptr;
  std::vector<Symbol> natives{};  // Without a `function`: one for each number of parameters.
};

class Functions {
 public:
  // A call of a script function is stopped after `time_limit`, unless that is 0.
  Functions(FrameReader& frames, Values& values, std::chrono::nanoseconds time_limit);

  // The function of `near` comes first, if that is not null.
  std::optional<Callee> find(const std::string& name, const Module* near);
  // The first of these structs that has such a member.
  std::optional<Callee> find_member(std::span<const std::string> lineage, const std::string& name,
                                    const Module* near);
  // The names of the functions that begin with the prefix, in order.
  std::vector<std::string> names_with(const std::string& prefix);

  // Null unless the callee is the library's.
  const LibraryDeclarations::Declaration* library_declaration(const Callee& callee);
  bool needs_object(const Callee& callee) const;
  // Whether it is a getter of the library's, or of an attribute that was bound as one. Any other
  // may do anything.
  bool is_plain_getter(const Callee& callee) const;

  // `object` is null for a static function. A script error travels on as a Fault or an Error.
  TypedValue call(const Callee& callee, const TypedValue* object,
                  std::span<const TypedValue> arguments);

 private:
  void index_names();
  std::vector<Symbol> natives_named(const std::string& name);
  TypedValue call_script(const Function& function, Address object,
                         std::span<const TypedValue> arguments);
  TypedValue call_native(const Callee& callee, Address object,
                         std::span<const TypedValue> arguments);
  std::vector<Sort> parameters_of(const Callee& callee, std::uint32_t native);
  TypedValue result_of(const Callee& callee, std::uint32_t native, Word word);

  saves::Catalog& catalog_;
  EngineState& state_;
  Values& values_;
  std::chrono::nanoseconds time_limit_;
  // Every function's name. Those of natives have their symbols once they have been asked for.
  std::map<std::string, std::optional<std::vector<Symbol>>> names_;
  std::optional<LibraryDeclarations> library_;
};

}  // namespace ccs::debugger
