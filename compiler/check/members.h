// What a name, or `object.name`, refers to.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

struct Selection {
  const Symbol* symbol = nullptr;          // Null after an error.
  const checked::Value* object = nullptr;  // Null unless it is a member reached through an object.
};

inline bool is_name(const syntax::Expression& expression) {
  return expression.as<syntax::Reference>() != nullptr ||
         expression.as<syntax::Member>() != nullptr;
}

// The expression must be a name. Using it is what marks a variable as used.
Selection select(Context& context, const syntax::Expression& expression);

// What is selected, as a value. A function is an error here; check_name() takes one.
const checked::Value* value_of(Context& context, const Selection& selection, Range range);

inline bool is_this(const checked::Value* object) {
  return object != nullptr && object->as<checked::ThisPlace>() != nullptr;
}

}  // namespace ccs::compiler
