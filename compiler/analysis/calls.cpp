#include "compiler/analysis/calls.h"

#include <algorithm>

#include "compiler/syntax/grammar.h"
#include "support/ascii.h"

namespace ccs::analysis {
namespace {

using namespace compiler;

const Function* constructor_of(const Unit& unit, const Type* type) {
  for (; type != nullptr; type = type->parent) {
    const MemberEntry* entry = unit.members.find({type->id, type->name.data()});
    if (entry != nullptr) return entry->symbol->as<Function>();
  }
  return nullptr;
}

const Function* callee_before(const CheckedFile& file, std::size_t parenthesis) {
  const Occurrence* name = file.symbol_at(parenthesis - 1);
  if (name == nullptr || name->declares()) return nullptr;
  const Function* function = name->symbol->as<Function>();
  if (function != nullptr && !name->is_parameter()) return function;
  const Type& type =
      function != nullptr ? *function->parameters[name->parameter].type : *name->symbol->type;
  if (type.is_delegate()) return type.element->signature;
  return file.token_kind(parenthesis - 2) == TOKEN_NEW ? constructor_of(file.unit(), &type)
                                                       : nullptr;
}

// `first` is the argument's first token.
std::size_t parameter_for(const CheckedFile& file, const Function& function, std::size_t first,
                          std::size_t position) {
  const std::span<const Parameter> parameters = function.parameters;
  if (file.token_kind(first) == TOKEN_NAME && file.token_kind(first + 1) == ':') {
    const auto named =
        std::ranges::find(parameters, file.text(file.token_range(first)), &Parameter::name);
    return static_cast<std::size_t>(named - parameters.begin());
  }
  return function.is_variadic ? std::min(position, parameters.size()) : position;
}

}  // namespace

std::optional<OpenCall> call_at(const CheckedFile& file, std::uint32_t offset) {
  std::size_t commas = 0;
  std::size_t first = 0;
  for (std::size_t at = file.tokens_before(offset) - 1;; --at) {
    const int kind = file.token_kind(at);
    if (kind == TOKEN_END || kind == ';' || kind == '{' || kind == '}') return std::nullopt;
    if (commas == 0) first = at + 1;
    if (kind == ',') ++commas;
    if (kind == ')' || kind == ']') at = file.opener_of(at).value_or(0);
    if (const Function* function = kind == '(' ? callee_before(file, at) : nullptr) {
      return OpenCall{function, parameter_for(file, *function, first, commas)};
    }
    if (kind == '(' || kind == '[') commas = 0;
  }
}

std::vector<ParameterHint> parameter_hints(const CheckedFile& file, std::string_view path) {
  std::vector<ParameterHint> hints;
  for (const auto& [range, function, position] : file.index().arguments) {
    const std::span<const Parameter> parameters = function->parameters;
    // A format speaks for itself.
    if (position + (function->is_variadic ? 1 : 0) >= parameters.size()) continue;
    const std::string_view name = parameters[position].name;
    const std::string_view argument = file.text(range);
    // What an only argument is for is plain from the function's name, unless it is a bare value.
    const bool is_bare = argument.find_first_not_of("-.0123456789") == std::string_view::npos ||
                         argument == "true" || argument == "false" || argument == "null";
    if (parameters.size() == 1 && !is_bare) continue;
    const std::string_view ending =
        argument.substr(argument.size() - std::min(name.size(), argument.size()));
    const int before = file.token_kind(file.tokens_before(range.begin) - 1);
    const Range first = file.token_range(file.tokens_before(range.begin));
    const bool is_in_macro = (before != '(' && before != ',') ||
                             file.token_kind(file.tokens_before(first.end) - 1) == ')';
    if (ascii::lower(ending) == ascii::lower(name) || is_in_macro || !file.is_in(path, range))
      continue;
    hints.push_back({file.span_of(range), name});
  }
  std::ranges::sort(hints, {}, &ParameterHint::argument);
  return hints;
}

}  // namespace ccs::analysis
