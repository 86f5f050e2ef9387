#include "compiler/check/context.h"

namespace ccs::compiler {

std::string_view Context::excerpt(Range range) const {
  constexpr std::size_t kLongest = 60;
  const std::string_view text = unit.source.text(range);
  return text.size() > kLongest || text.find_first_of("\r\n") != std::string_view::npos ? "..."
                                                                                        : text;
}

Type& Context::make_struct(const Type& type) {
  Type* made = make(type);
  made->pointer = make(
      Type{.kind = TypeKind::Pointer, .size = kWordSize, .element = made, .holds_handles = true});
  return *made;
}

const Type& Context::definition_of(const Type& type) const {
  if (type.complete) return type;
  const Symbol* latest = unit.names.find(type.name)->global;
  return latest != nullptr && latest->type->id == type.id ? *latest->type : type;
}

const Type* Context::current_struct() const {
  return function != nullptr ? function->function->owner : nullptr;
}

}  // namespace ccs::compiler
