#include "compiler/check/types.h"

namespace ccs::compiler {

bool same_type(const Type& a, const Type& b) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.id != b.id || a.count != b.count) return false;
  return a.id != TypeId::None || a.element == nullptr || same_type(*a.element, *b.element);
}

bool derives_from(const Type& derived, const Type& base) {
  for (const Type* ancestor = &derived; ancestor != nullptr; ancestor = ancestor->parent) {
    if (ancestor->id == base.id) return true;
  }
  return false;
}

const Type& innermost(const Type& type) {
  const Type* inner = &type;
  while (inner->id == TypeId::None && inner->element != nullptr) inner = inner->element;
  return *inner;
}

std::string to_string(const Type& type) {
  std::string dimensions;
  const Type* inner = &type;
  for (; inner->is_array(); inner = inner->element) {
    dimensions += inner->is(TypeKind::Array) ? '[' + std::to_string(inner->count) + ']' : "[]";
  }
  const Type& named = innermost(*inner);
  const bool star = inner->is(TypeKind::Pointer) && !has_any(named.qualifiers, Qualifier::Autoptr);
  return std::string(named.name) + (star ? "*" : "") + dimensions;
}

}  // namespace ccs::compiler
