// In code for the plugin or the stand-in, the variables and fields of AGS's engine lie outside the
// VM. Scripts reach them through functions such as "player.*Character" and "Character.int", which
// take a byte offset. So does the debugger, as far as the scripts import those.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "debugger/values/functions.h"
#include "debugger/values/operand.h"

namespace ccs::debugger {

class ForeignPlaces {
 public:
  ForeignPlaces(saves::Catalog& catalog, Values& values, Functions& functions)
      : catalog_(catalog), values_(values), functions_(functions) {}

  // An object such as `player`, or an array of those.
  std::optional<Attribute> find_variable(const std::string& name);
  // The numbers among the fields of such an object.
  std::vector<Attribute> fields_of(const TypedValue& object);

  // The struct of `game`, `mouse` or `system`. Any other name stays as it is.
  static std::string struct_of(const std::string& variable);
  std::vector<Attribute> fields_of(const std::string& variable);

 private:
  void add_fields(const std::string& owner, LayoutId type, const TypedValue* object,
                  std::vector<Attribute>& fields);
  ForeignPlace measure(const Callee& reader) const;

  saves::Catalog& catalog_;
  Values& values_;
  Functions& functions_;
};

}  // namespace ccs::debugger
