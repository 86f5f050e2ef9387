#include "compiler/analysis/expected_type.h"

#include "compiler/analysis/calls.h"
#include "compiler/analysis/description.h"
#include "compiler/syntax/grammar.h"

namespace ccs::analysis {
namespace {

using namespace compiler;

// What gives its type to the path that ends in this token.
std::optional<Occurrence> last_name_of_path(const CheckedFile& file, std::size_t token) {
  while (file.token_kind(token) == ')' || file.token_kind(token) == ']') {
    token = file.opener_of(token).value_or(0) - 1;
  }
  const Occurrence* name = file.symbol_at(token);
  return name != nullptr ? std::optional(*name) : std::nullopt;
}

std::optional<Occurrence> subject_of_switch(const CheckedFile& file, std::size_t token) {
  for (; file.token_kind(token) != '{'; --token) {
    if (file.token_kind(token) == TOKEN_END) return std::nullopt;
    if (file.token_kind(token) == '}') token = file.opener_of(token).value_or(0);
  }
  return last_name_of_path(file, token - 2);
}

std::optional<Occurrence> receiver_of_value(const CheckedFile& file, std::uint32_t offset) {
  const std::size_t last = file.tokens_before(offset) - 1;
  const int kind = file.token_kind(last);
  if (kind == TOKEN_CASE) return subject_of_switch(file, last);
  if (kind == TOKEN_RETURN) {
    const NameIndex::Scope* function = file.function_at(offset);
    return function != nullptr ? std::optional(occurrence_of(*function->symbol)) : std::nullopt;
  }
  if (kind == '=' || (kind == TOKEN_INFIX && file.text(file.token_range(last)).ends_with('='))) {
    return last_name_of_path(file, last - 1);
  }
  const std::optional<OpenCall> call =
      kind == '(' || kind == ',' || kind == ':' ? call_at(file, offset) : std::nullopt;
  if (!call || call->parameter >= call->function->parameters.size()) return std::nullopt;
  Occurrence parameter = occurrence_of(*call->function);
  parameter.parameter = to_u32(call->parameter);
  return parameter;
}

}  // namespace

const Type* expected_enum(const CheckedFile& file, std::uint32_t offset) {
  const std::optional<Occurrence> receiver = receiver_of_value(file, offset);
  if (!receiver) return nullptr;
  const std::string type = written_type_of(*receiver);
  const Identifier* name = file.unit().names.find(leading_word(type));
  const Symbol* symbol = name != nullptr ? name->global : nullptr;
  return symbol != nullptr && symbol->type->is_enum() ? symbol->type : nullptr;
}

}  // namespace ccs::analysis
