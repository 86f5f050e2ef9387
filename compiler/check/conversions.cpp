#include "compiler/check/conversions.h"

#include "compiler/check/delegates.h"
#include "compiler/check/enum_uses.h"

namespace ccs::compiler {
namespace {

using checked::Value;

bool is_char_array(const Type& type) {
  return type.is(TypeKind::Array) && type.element == &kCharType;
}

bool elements_convert(const Context& context, const Type& from, const Type& to) {
  if (from.is(TypeKind::Pointer) && to.is(TypeKind::Pointer)) return converts(context, from, to);
  return same_type(from, to) || (from.is(TypeKind::Integer) && to.is(TypeKind::Integer) &&
                                 context.has(Feature::LooseArrays));
}

void hint_at_conversion(const Report& report, const Value& value, const Type& to) {
  const Type& from = *value.type;
  const auto* literal = value.as<checked::Literal>();
  if (from.is(TypeKind::Integer) && to.is(TypeKind::Float)) {
    if (literal != nullptr) {
      report.hint("write {}.0", literal->bits);
    } else {
      report.hint("convert it with IntToFloat()");
    }
  } else if (from.is(TypeKind::Float) && to.is(TypeKind::Integer)) {
    report.hint("convert it with FloatToInt()");
  } else if (from.is(TypeKind::Integer) && to.is_handle() && literal != nullptr &&
             literal->bits == 0) {
    report.hint("write 'null'");
  } else if (to.is_delegate() && value.as<checked::Call>() != nullptr) {
    report.hint("to name the function and not call it, leave out the parentheses");
  } else if (from.is_number() && to.is_text()) {
    report.hint("convert it with String.Format()");
  }
}

}  // namespace

bool converts(const Context& context, const Type& from, const Type& to) {
  if (from.is_error() || to.is_error()) return true;
  const bool loose_text = context.has(Feature::LooseText);
  switch (to.kind) {
    case TypeKind::Null:
    case TypeKind::Integer:
    case TypeKind::Float: return from.kind == to.kind;
    case TypeKind::ConstString:
      return from.is_text() || is_char_array(from) || (loose_text && from.is(TypeKind::Null));
    case TypeKind::OldString:
      return from.is(TypeKind::OldString) || from.is(TypeKind::TextBuffer) || is_char_array(from) ||
             (loose_text && (from.is_string_object() || from.is(TypeKind::Null)));
    case TypeKind::TextBuffer: return from.is_text();
    case TypeKind::Pointer:
      if (from.is_delegate() || to.is_delegate()) {
        return from.is(TypeKind::Null) ||
               (from.is_delegate() && to.is_delegate() && find_mismatch(context, from, to).empty());
      }
      return from.is(TypeKind::Null) || (from.is_raw_text() && to.is_string_object()) ||
             (from.is(TypeKind::Pointer) &&
              derives_from(context.definition_of(*from.element), *to.element));
    case TypeKind::DynamicArray:
      return from.is(TypeKind::Null) || (from.is(TypeKind::DynamicArray) &&
                                         elements_convert(context, *from.element, *to.element));
    default: return false;
  }
}

const Value* convert(Context& context, const Value* value, const Type& to, Location wanted_by) {
  value = use_function(context, value, to.is_delegate() || to.is_error());
  const Type& from = *value->type;
  if (!converts(context, from, to)) {
    if (from.is_delegate() && to.is_delegate()) return report_mismatch(context, *value, to);
    const Report report =
        from.is(TypeKind::Void)
            ? context.report(Problem::TypeMismatch, value->range,
                             "expected '{}', but this function returns nothing", to)
            : context.report(Problem::TypeMismatch, value->range, "expected '{}', not '{}'", to,
                             from);
    hint_at_conversion(report.note(wanted_by, "the type is declared here"), *value, to);
    return context.error(value->range);
  }
  note_conversion(context, *value, to);
  if (from.is_string_object() && to.is_raw_text()) {
    return context.value(checked::Unary{Opcode::CheckNullReg, value}, &kConstStringType,
                         value->range);
  }
  return to.is_string_object() ? as_string_object(context, value) : value;
}

const Value* as_string_object(Context& context, const Value* value) {
  const Type* string_struct = context.unit.totals.string_struct;
  if (!value->type->is_raw_text() || string_struct == nullptr) return value;
  return context.value(checked::Unary{Opcode::CreateString, value}, string_struct->pointer,
                       value->range);
}

}  // namespace ccs::compiler
