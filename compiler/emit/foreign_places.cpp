// In code for the plugin, the variables and fields of AGS's engine lie outside the VM. Each access
// is a call with the byte offset that AGS's VM would have used.
#include <fmt/core.h>

#include <vector>

#include "compiler/emit/emitter.h"
#include "compiler/emit/foreign_types.h"

namespace ccs::compiler {
namespace {

using namespace checked;
using enum Register;

// From a variable or an object of AGS's engine to a part of it. With neither, the root is unknown.
struct ForeignPath {
  const Global* variable = nullptr;
  const Value* object = nullptr;
  std::uint32_t offset = 0;
  std::vector<const ElementPlace*> elements{};  // The last index first.
};

const Type& struct_of(const Value& object) {
  return object.type->is_handle() ? *object.type->element : *object.type;
}

bool is_foreign_variable(const Emitter& emitter, const Global& variable) {
  const Type* element = variable.type;
  while (element->is(TypeKind::Array)) element = element->element;
  return !emitter.linkage.offset_of(variable) &&
         (variable.first_declared.is_foreign() || is_built_in(*element));
}

std::optional<ForeignPath> find_foreign_path(const Emitter& emitter, const Value& place) {
  ForeignPath path;
  for (const Value* at = &place; emitter.plugin.are_wanted();) {
    if (const auto* field = at->as<FieldPlace>()) {
      path.offset += field->field->offset;
      at = field->object;
      if (is_foreign_struct(struct_of(*at))) path.object = at;
      if (path.object != nullptr || (at->as<ThisPlace>() != nullptr && is_built_in(*at->type)))
        return path;
      if (at->type->is_handle()) break;
    } else if (const auto* element = at->as<ElementPlace>()) {
      at = element->array;
      if (at->type->is_handle()) break;
      path.elements.push_back(element);
    } else {
      const auto* global = at->as<GlobalPlace>();
      if (global == nullptr || !is_foreign_variable(emitter, *global->variable)) break;
      path.variable = global->variable;
      return path;
    }
  }
  return std::nullopt;
}

void pass_path(Emitter& emitter, const ForeignPath& path) {
  Assembler& code = emitter.code;
  code.emit(Opcode::LitToReg, AX, path.offset);
  for (auto element = path.elements.rbegin(); element != path.elements.rend(); ++element) {
    const Type& array = *(*element)->array->type;
    code.push(AX);
    emit_value(emitter, *(*element)->index);
    emitter.may_fail((*element)->index->range);
    code.emit(Opcode::CheckBounds, AX, array.count);
    code.emit(Opcode::Mul, AX, array.element->size);
    code.pop(BX);
    code.emit(Opcode::AddReg, AX, BX);
  }
  code.emit(Opcode::PushReal, AX);
  if (path.object == nullptr) return;
  emit_object(emitter, *path.object);
  code.emit(Opcode::PushReal, MAR);
}

// A value to be written has been passed.
void emit_access(Emitter& emitter, const Value& place, bool writes, const char* text = "text") {
  const ForeignPath path = *find_foreign_path(emitter, place);
  const Type& type = *place.type;
  const bool is_text =
      type.is(TypeKind::TextBuffer) || (type.is(TypeKind::Array) && type.element == &kCharType);
  const std::string value = is_text ? text : word_for(type);
  std::string name = "this";
  std::string root = "?this";
  if (path.object != nullptr) {
    name = struct_of(*path.object).name;
    root = word_for(*struct_of(*path.object).pointer);
  } else if (path.variable != nullptr) {
    root = name = path.variable->name;
  }
  pass_path(emitter, path);
  emitter.may_fail(place.range);
  emitter.plugin.call(fmt::format("{}.{}{}", name, value, writes ? "=" : ""),
                      1U + (path.object != nullptr ? 1 : 0) + (writes ? 1 : 0),
                      fmt::format("{} {} {}", writes ? "write" : "read", root, value));
}

}  // namespace

bool is_foreign_place(const Emitter& emitter, const Value& value) {
  return emitter.plugin.are_wanted() && find_foreign_path(emitter, value).has_value();
}

void emit_foreign_load(Emitter& emitter, const Value& place) {
  // Such as `mouse`, of which only static members and extenders can want the address.
  if (place.type->is(TypeKind::Struct) && !place.type->is_managed() && is_built_in(*place.type)) {
    return emitter.code.emit(Opcode::LitToReg, AX, 1);
  }
  emit_access(emitter, place, false);
}

bool emit_foreign_buffer(Emitter& emitter, const Value& argument) {
  const auto* retyped = argument.as<Retyped>();
  const Value& place = retyped != nullptr ? *retyped->operand : argument;
  if (!place.type->is_block() || !is_foreign_place(emitter, place)) return false;
  emit_access(emitter, place, false, "buffer");
  return true;
}

bool emit_with_missing_object(Emitter& emitter, const AttributeAccess& access, bool sets) {
  const Function& getter = *access.attribute->getter;
  if (!emitter.plugin.are_wanted() || access.object == nullptr || getter.takes_object() ||
      access.attribute->name != "FaceDirectionRatio" || getter.owner->name != "WalkableArea") {
    return false;
  }
  if (sets) emitter.code.emit(Opcode::PushReal, AX);
  emit_object(emitter, *access.object);
  emitter.code.emit(Opcode::PushReal, MAR);
  emitter.plugin.call(fmt::format("WalkableArea::{}et_FaceDirectionRatio", sets ? 's' : 'g'),
                      sets ? 2 : 1,
                      sets ? "call void *WalkableArea float" : "call float *WalkableArea");
  return true;
}

void emit_foreign_store(Emitter& emitter, const Value& place) {
  emitter.code.emit(Opcode::PushReal, AX);
  emit_access(emitter, place, true);
}

}  // namespace ccs::compiler
