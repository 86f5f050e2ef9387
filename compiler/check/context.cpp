#include "compiler/check/context.h"

namespace ccs::compiler {

std::string_view Context::excerpt(Range range) const {
  constexpr std::size_t kLongest = 60;
  const std::string_view text = unit.source.text(range);
  return text.size() > kLongest || text.find_first_of("\r\n") != std::string_view::npos ? "..."
                                                                                        : text;
}

void Context::add_occurrence(Range range, const Symbol* symbol, Occurrence::Role role) const {
  if (symbol == nullptr || (symbol->kind == SymbolKind::Type && symbol->location.source == nullptr))
    return;
  Occurrence& added =
      index->occurrences.emplace_back(Occurrence{range, symbol->name, role, symbol});
  const auto* local = symbol->as<LocalVariable>();
  if (local != nullptr && local->index < function->function->parameters.size()) {
    added.symbol = function->function;
    added.parameter = local->index;
  }
}

void Context::note_parameters(const Function& owner, const syntax::Parameter* written,
                              bool defines) const {
  if (index == nullptr) return;
  const auto role = defines ? Occurrence::Role::Definition : Occurrence::Role::Declaration;
  for (std::uint32_t i = 0; i < owner.parameters.size(); ++i, written = written->next) {
    if (!written->name) continue;
    index->occurrences.push_back({written->name.range, written->name.text(), role, &owner, i});
  }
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
