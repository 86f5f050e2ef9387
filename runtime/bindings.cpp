// Enters the host's functions, types and variables in both the linker's table and the declarations.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/binding_owner.h"
#include "runtime/host.h"
#include "runtime/host_error.h"

namespace ccs::detail {
namespace {

void require(bool condition, std::string_view name, std::string_view problem) {
  if (!condition) throw std::invalid_argument(fmt::format("cannot bind '{}': {}", name, problem));
}

template <typename Predicate>
bool library_has(const Host& host, Predicate is_wanted) {
  const auto first = host.env.natives.begin();
  return std::any_of(first, first + static_cast<std::ptrdiff_t>(host.library_natives),
                     [&](const Native& native) { return is_wanted(native.name); });
}

bool is_taken(const Host& host, std::string_view name) {
  const auto has_name = [&](const EnumDeclaration& declared) {
    return declared.name == name || std::ranges::count(
                                        declared.enumerators, name,
                                        [](const auto& pair) -> auto& { return pair.first; }) != 0;
  };
  // The library's types show only by their members.
  const std::string prefix = std::string(name) + "::";
  return host.env.program.resolve(name) || host.declarations.find_type(name) != nullptr ||
         std::ranges::any_of(host.declarations.enums, has_name) ||
         library_has(host, [&](std::string_view member) { return member.starts_with(prefix); });
}

// What an owner replaced could not come back when the owner goes.
void require_free(const Host& host, std::string_view name) {
  require(host.binding_owner == nullptr || !is_taken(host, name), name, "the name is taken");
}

TypeDeclaration& type_to_extend(const Host& host, TypeKey key, std::string_view member) {
  TypeDeclaration& type = host.declarations.type(key);
  require(type.owner == host.binding_owner, member, "its type is another's");
  return type;
}

void define(Host& host, const std::string& name, const Symbol& symbol,
            std::shared_ptr<void> context = {}) {
  host.env.program.define(name, symbol);
  if (host.binding_owner != nullptr) {
    host.binding_owner->add_symbol(name, symbol, std::move(context));
  } else if (context != nullptr) {
    host.kept_until_end.push_back(std::move(context));
  }
}

std::uint32_t take_last(std::vector<std::uint32_t>& slots) {
  const std::uint32_t last = slots.back();
  slots.pop_back();
  return last;
}

std::uint32_t allocate_native(Host& host) {
  if (!host.free_natives.empty()) return take_last(host.free_natives);
  host.env.natives.emplace_back();
  return static_cast<std::uint32_t>(host.env.natives.size() - 1);
}

// As in AGS, the name has no "^N", so that a script can define a function in its place.
void define_native(Host& host, const std::string& name, Binding binding) {
  require_free(host, name);
  const Signature& signature = binding.signature;
  const std::uint32_t slot = allocate_native(host);
  host.env.natives[slot] = {name,
                            binding.code,
                            binding.context.get(),
                            kind_of(signature.result),
                            Intrinsic::None,
                            binding.may_suspend};
  define(host, name,
         {.kind = Symbol::Kind::HostFunction,
          .value = slot,
          .arity = {static_cast<std::uint32_t>(signature.parameters.size()), signature.is_variadic},
          .is_method = binding.is_method,
          .yields = binding.may_suspend},
         std::move(binding.context));
}

}  // namespace

void bind_enum(Host& host, TypeKey key, std::string_view name, const Enumerators& enumerators) {
  require(!enumerators.empty(), name, "an enum needs a value");
  require_free(host, name);
  EnumDeclaration declaration{key, checked_name(name), {}, host.binding_owner};
  for (const auto& [text, value] : enumerators) {
    require_free(host, text);
    declaration.enumerators.emplace_back(checked_name(text), value);
  }
  declare(host.declarations.enums, std::move(declaration));
}

void bind_type(Host& host, TypeKey key, std::string_view name, std::optional<Base> base) {
  Declarations& declarations = host.declarations;
  require(!declarations.types_by_key.contains(key), name, "its class is bound already");
  require(declarations.find_type(name) == nullptr, name, "another class has that name");
  require_free(host, name);
  TypeDeclaration type{key, checked_name(name), host.binding_owner};
  if (base) {
    type.base = &declarations.type(base->key);
    type.base->is_in_use = true;
    type.to_base = base->from_derived;
    host.env.types.host_type(name, host.env.types.host_type(type.base->name));
  }
  declarations.types_by_key[key] = &declarations.types.emplace_back(std::move(type));
}

void bind_field(Host& host, TypeKey owner, std::string_view name, const Field& field) {
  TypeDeclaration& type = type_to_extend(host, owner, name);
  require(!type.is_in_use, name, "its type has entities or derived types already");
  // An owner's header is written without the others, so it cannot know their sizes.
  for (const TypeDeclaration* base = type.base; base != nullptr; base = base->base) {
    require(type.owner == nullptr || base->owner == type.owner, name, "its type extends another's");
  }
  require(type.base == nullptr || field.offset >= type.base->declared_size(), name,
          "it overlaps the fields of the base type");
  const auto end_of = [](const Field& f) {
    return f.offset + f.type.size() * std::max(f.count, 1U);
  };
  for (const auto& [other_name, other] : type.fields) {
    require(end_of(field) <= other.offset || end_of(other) <= field.offset, name,
            "it overlaps " + other_name);
  }
  type.fields.emplace_back(checked_name(name), field);
  std::ranges::sort(type.fields, {}, [](const auto& entry) { return entry.second.offset; });
}

void bind_function(Host& host, TypeKey owner, std::string_view declaration, Binding binding) {
  FunctionDeclaration function(declaration, binding.signature, binding.is_method);
  function.owner = host.binding_owner;
  if (owner != nullptr) {
    TypeDeclaration& type = type_to_extend(host, owner, function.name);
    define_native(host, type.name + "::" + function.name, std::move(binding));
    return declare(type.functions, std::move(function));
  }
  define_native(host, function.name, std::move(binding));
  // The standard headers declare the functions of the library, also when the host replaces one.
  if (!library_has(host, [&](std::string_view name) { return name == function.name; })) {
    declare(host.declarations.functions, std::move(function));
  }
}

void bind_attribute(Host& host, TypeKey owner, std::string_view name, Binding getter,
                    std::optional<Binding> setter) {
  TypeDeclaration& type = type_to_extend(host, owner, name);
  const ScriptType value = getter.signature.result;
  const std::size_t indices = getter.signature.parameters.size();
  require(indices <= 1 && value.kind != ScriptType::Kind::Void, name,
          "a getter returns the value, and takes at most an index");
  require(value.dimensions == 0, name, "an attribute cannot be an array, but it can be indexed");
  if (setter) {
    const std::vector<ScriptType>& parameters = setter->signature.parameters;
    require(parameters.size() == indices + 1 &&
                parameters.back().is_handle() == value.is_handle() &&
                (parameters.back().kind == ScriptType::Kind::Float) ==
                    (value.kind == ScriptType::Kind::Float),
            name, "the setter takes what the getter takes, and then what it returns");
  }
  declare(type.attributes, {checked_name(name), value, indices != 0, !getter.is_method, !setter});
  const std::string_view indexed = indices != 0 ? "i" : "";
  define_native(host, fmt::format("{}::get{}_{}", type.name, indexed, name), std::move(getter));
  if (setter) {
    define_native(host, fmt::format("{}::set{}_{}", type.name, indexed, name), *std::move(setter));
  }
}

Target bind_variable(Host& host, std::string_view name, ScriptType type, bool is_readonly) {
  require_free(host, name);
  declare(host.declarations.variables,
          {checked_name(name), type, is_readonly, std::nullopt, host.binding_owner});
  const Address address = host.free_variables.empty() ? host.allocate_global(kWordSize)
                                                      : take_last(host.free_variables);
  if (type.is_handle()) host.handle_variables.push_back(address);
  define(host, std::string(name), {Symbol::Kind::Variable, address});
  return {host.link_of(nullptr), address};
}

void rethrow_as_script_error() {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& exception) {
    throw_error(HostError::HostException, exception.what());
  } catch (...) {
    throw_error(HostError::HostException, "the host threw something that is no std::exception");
  }
}

}  // namespace ccs::detail
