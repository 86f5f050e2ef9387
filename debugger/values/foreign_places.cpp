#include "debugger/values/foreign_places.h"

namespace ccs::debugger {

std::optional<Attribute> ForeignPlaces::find_variable(const std::string& name) {
  for (const char* mark : {".*", ".&"}) {
    for (const std::string& function : functions_.names_with(name + mark)) {
      const std::optional<Callee> reader = functions_.find(function, nullptr);
      // The function for a struct's fields has the name of that.
      if (!reader || function.ends_with('=') || reader->natives.at(0).arity.parameters != 1)
        continue;
      const ForeignPlace place = measure(*reader);
      return Attribute{name, *reader, function + '=', place.count != 0, {}, {}, place};
    }
  }
  return std::nullopt;
}

// Only the code knows an array's length. It checks an index and scales it, some steps before the
// call: CHECKBOUNDS, MUL, POPREG, ADDREG, PUSHREAL, NUMFUNCARGS, LITTOREG, CALLEXT.
ForeignPlace ForeignPlaces::measure(const Callee& reader) const {
  constexpr std::size_t kSteps = 7;
  const std::uint32_t native = reader.natives[0].value;
  for (const Module* module : catalog_.modules()) {
    for (const Function& function : module->bodies) {
      std::vector<Instruction> code;
      for (std::uint32_t at = function.entry; at < function.end; at = code.back().end()) {
        code.push_back(function.at(at));
        if (code.back().opcode() != Opcode::CallExt || code.back().callee() != native) continue;
        if (code.size() <= kSteps) return {};
        const Instruction check = code[code.size() - 1 - kSteps];
        const Instruction scale = code[code.size() - kSteps];
        if (check.opcode() != Opcode::CheckBounds || scale.opcode() != Opcode::Mul ||
            code[code.size() - 5].opcode() != Opcode::AddReg)
          return {};
        return {0, check.last_literal(), scale.last_literal()};
      }
    }
  }
  return {};
}

std::vector<Attribute> ForeignPlaces::fields_of(const TypedValue& object) {
  std::vector<Attribute> fields;
  if (values_.sort_of(object) != Sort::Pointer) return fields;
  const std::vector<std::string> lineage = values_.lineage_of(object);
  if (!lineage.empty())
    add_fields(lineage.front(), values_.reader.body_of(object), &object, fields);
  return fields;
}

std::string ForeignPlaces::struct_of(const std::string& variable) {
  if (variable == "game") return "GameState";
  if (variable == "mouse") return "Mouse";
  return variable == "system" ? "System" : variable;
}

std::vector<Attribute> ForeignPlaces::fields_of(const std::string& variable) {
  std::vector<Attribute> fields;
  const std::string name = struct_of(variable);
  if (const auto type = name != variable ? values_.reader.find_type(name) : std::nullopt)
    add_fields(variable, *type, nullptr, fields);
  return fields;
}

void ForeignPlaces::add_fields(const std::string& owner, LayoutId type, const TypedValue* object,
                               std::vector<Attribute>& fields) {
  saves::Layouts& layouts = catalog_.layouts();
  for (const Layout::Field& field : layouts[type].fields) {
    const Layout& whole = layouts[field.layout];
    const LayoutId number = whole.is(Layout::Kind::FixedArray) ? whole.element : field.layout;
    const Layout& one = layouts[number];
    if (!one.is_number() || field.name.starts_with("reserved")) continue;
    const std::string function =
        owner + '.' + (one.is_enum() && one.name != "bool" ? "int" : one.name);
    if (const std::optional<Callee> reader = functions_.find(function, nullptr)) {
      fields.push_back({field.name, *reader, function + '=', whole.count != 0,
                        object != nullptr ? std::optional(*object) : std::nullopt, std::nullopt,
                        ForeignPlace{field.offset, whole.count, one.size, number}});
    }
  }
}

}  // namespace ccs::debugger
