#include "compiler/check/temporaries.h"

namespace ccs::compiler {
namespace {

using checked::Value;

const Symbol* if_temporary(const Symbol* symbol) {
  return symbol->has(Qualifier::Temporary) ? symbol : nullptr;
}

// The attribute or function whose copy the value is, or lies in. Null if there is none.
const Symbol* source_of_copy(const Value* value) {
  while (value != nullptr) {
    if (const auto* access = value->as<checked::AttributeAccess>()) {
      return if_temporary(access->attribute);
    }
    if (const auto* call = value->as<checked::Call>()) return if_temporary(call->function);

    if (const auto* element = value->as<checked::ElementPlace>()) {
      value = element->array;
    } else if (const auto* field = value->as<checked::FieldPlace>()) {
      value = value->type->is_handle() ? nullptr : field->object;
    } else if (const auto* retyped = value->as<checked::Retyped>()) {
      value = retyped->operand;
    } else if (const auto* cast = value->as<checked::Downcast>()) {
      value = cast->operand;
    } else if (const auto* choice = value->as<checked::Conditional>()) {
      if (const Symbol* source = source_of_copy(choice->if_true)) return source;
      value = choice->if_false;
    } else {
      break;
    }
  }
  return nullptr;
}

// The object or array that an assignment changes. Null if that is not known.
const Value* changed_by_assigning(const Value& target) {
  if (const auto* element = target.as<checked::ElementPlace>()) return element->array;
  if (const auto* field = target.as<checked::FieldPlace>()) return field->object;
  const auto* access = target.as<checked::AttributeAccess>();
  return access != nullptr && access->attribute->has(Qualifier::Mutating) ? access->object
                                                                          : nullptr;
}

void report(Context& context, const Symbol& source, Range range) {
  const auto* attribute = source.as<Attribute>();
  context
      .report(Problem::ChangesTemporary, range, "'{}' gives a copy, so this change would be lost",
              source)
      .note(source.location, "it is declared here")
      .hint("keep the copy in a variable and change that{}",
            attribute != nullptr && attribute->setter != nullptr ? ", then assign it back" : "");
}

}  // namespace

bool check_write_is_kept(Context& context, const Value& target) {
  const Symbol* source = source_of_copy(changed_by_assigning(target));
  if (source != nullptr) report(context, *source, target.range);
  return source == nullptr;
}

void check_call_is_kept(Context& context, const checked::Call& call, Range range) {
  if (!call.function->has(Qualifier::Mutating)) return;
  const Symbol* source = source_of_copy(call.object);
  if (source == nullptr) return;
  // A function may make an object just to be used once, as in `Sound.Load(name).Play()`.
  const auto* function = source->as<Function>();
  if (function == nullptr || function->is_implied || call.function->is_implied) {
    report(context, *source, range);
  }
}

}  // namespace ccs::compiler
