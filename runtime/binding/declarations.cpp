#include "runtime/binding/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "linker/instruction.h"
#include "support/ascii.h"

namespace ccs {
namespace {

// Removes and gives what stands before the first `separator`, or all.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return ascii::trim(part);
}

// A number or a name, which is all that dialect 3 takes.
std::string checked_default(std::string_view text) {
  if (!std::ranges::all_of(text,
                           [](char c) { return ascii::is_word(c) || c == '-' || c == '.'; })) {
    throw std::invalid_argument(
        fmt::format("the default '{}' is neither a number nor a name", text));
  }
  return std::string(text);
}

[[noreturn, gnu::noinline]] void refuse_unbound_class() {
  throw std::invalid_argument("a C++ class is used in script, but was not given to bind_type");
}

}  // namespace

std::string checked_name(std::string_view text) {
  if (!ascii::is_identifier(text)) {
    throw std::invalid_argument(fmt::format("'{}' is not a name that script can use", text));
  }
  return std::string(text);
}

FunctionDeclaration::FunctionDeclaration(std::string_view text, const raw::Signature& signature,
                                         bool has_object)
    : result(signature.result), is_variadic(signature.is_variadic), is_method(has_object) {
  const bool names_parameters = text.find('(') != std::string_view::npos;
  std::string_view rest = text;
  name = checked_name(take_until(rest, '('));
  std::string_view list = take_until(rest, ')');
  for (const raw::ScriptType type : signature.parameters) {
    if (!names_parameters) {
      parameters.push_back({type, fmt::format("argument{}", parameters.size() + 1)});
    } else if (!list.empty()) {
      std::string_view parameter = take_until(list, ',');
      parameters.push_back({type, checked_name(take_until(parameter, '=')),
                            checked_default(ascii::trim(parameter))});
    }
  }
  if (is_variadic && ascii::trim(list) == "...") list = {};
  if (parameters.size() != signature.parameters.size() || !list.empty() || !rest.empty()) {
    throw std::invalid_argument(fmt::format("'{}' does not name the function's {} parameters", text,
                                            signature.parameters.size()));
  }
}

bool TypeDeclaration::is_a(const TypeDeclaration& other) const {
  return this == &other || (base != nullptr && base->is_a(other));
}

std::uint32_t TypeDeclaration::fields_size() const {
  std::uint32_t size = base != nullptr ? base->fields_size() : 0;
  for (const auto& [field_name, field] : fields)
    size = std::max({size, field.holder_size, field.end()});
  return (size + kWordSize - 1) / kWordSize * kWordSize;
}

std::uint32_t TypeDeclaration::declared_size() const { return std::max(fields_size(), kWordSize); }

TypeDeclaration& Declarations::type(raw::TypeKey key) const {
  const auto found = types_by_key.find(key);
  if (found == types_by_key.end()) refuse_unbound_class();
  return *found->second;
}

const TypeDeclaration* Declarations::find_type(std::string_view name) const {
  const auto found = std::ranges::find(types, name, &TypeDeclaration::name);
  return found != types.end() ? &*found : nullptr;
}

const TypeDeclaration* Declarations::type_or_null(raw::TypeKey key) const {
  const auto found = types_by_key.find(key);
  return found != types_by_key.end() ? found->second : nullptr;
}

bool Declarations::is_copied(raw::ScriptType result, raw::ResultCopy copy) const {
  if (copy != raw::ResultCopy::IfUnmanaged) return copy == raw::ResultCopy::Always;
  const TypeDeclaration* bound = type_or_null(result.key);
  return bound != nullptr && !bound->has_fixed_entities;
}

const EnumDeclaration* Declarations::enum_or_null(raw::TypeKey key) const {
  const auto found = std::ranges::find(enums, key, &EnumDeclaration::key);
  return found != enums.end() ? &*found : nullptr;
}

}  // namespace ccs
