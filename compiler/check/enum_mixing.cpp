#include "compiler/check/enum_mixing.h"

#include <algorithm>

namespace ccs::compiler {
namespace {

bool is_api_enum(const Type& type, std::string_view part_of_name = {}) {
  return type.location.is_api() && type.name.find(part_of_name) != std::string_view::npos;
}

bool are_meant_to_mix(const Context& context, const checked::Value& value, const Type& from,
                      const Type& to) {
  // Many of the API's styles were once flags, and the engine still takes 0 and 1 for them.
  if (from.name == "bool") return true;
  if (to.name == "bool") {
    const auto* literal = value.as<checked::Literal>();
    return literal == nullptr || literal->bits == 0 || literal->bits == 1;
  }
  if (is_api_enum(from, "Alignment") && is_api_enum(to, "Alignment")) return true;
  // Scripts name the keys that the API lacks.
  if (is_api_enum(to, "eKeyCode") && !is_api_enum(from)) return true;
  for (const Unit* unit = &context.unit; unit != nullptr; unit = unit->previous) {
    if (unit->related_enums.contains(std::minmax(from.id, to.id))) return true;
  }
  return false;
}

}  // namespace

void check_enum_mixing(Context& context, const checked::Value& value, const Type& wanted,
                       Location wanted_by) {
  const Type* given = wanted.is_enum() ? value.enumeration() : nullptr;
  if (given == nullptr || given->id == wanted.id ||
      are_meant_to_mix(context, value, *given, wanted)) {
    return;
  }
  const Report report =
      context
          .report(Problem::WrongEnum, value.range,
                  "this is a value of '{}', but its number is taken as one of '{}'", *given, wanted)
          .note(wanted_by, "the type is declared here");
  if (!report || wanted.values.empty()) return;
  constexpr std::size_t kShown = 4;
  std::string names;
  for (const Constant* named : wanted.values.first(std::min(kShown, wanted.values.size()))) {
    names.append(names.empty() ? "" : ", ").append(named->name);
  }
  report.hint("give one of {}{}", names, wanted.values.size() > kShown ? " and so on" : "");
}

}  // namespace ccs::compiler
