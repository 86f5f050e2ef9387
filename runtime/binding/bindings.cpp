// Enters the host's functions, types and variables in both the linker's table and the declarations.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "runtime/binding/binding_owner.h"
#include "runtime/binding/bound_names.h"
#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"

namespace ccs::detail {
namespace {

void require(bool condition, std::string_view name, std::string_view problem) {
  if (!condition) refuse_binding(name, problem);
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
  const Signature& signature = binding.signature;
  const Arity arity{static_cast<std::uint32_t>(signature.parameters.size()), signature.is_variadic};
  const std::uint32_t slot = allocate_native(host);
  host.env.natives[slot] = {name,
                            binding.code,
                            binding.context.get(),
                            kind_of(signature.result),
                            Intrinsic::None,
                            binding.may_suspend};
  host.bound_functions.insert_or_assign(
      slot, NativeDetails{signature, binding.copy, binding.is_mutating, binding.is_default});
  const Symbol symbol{.kind = Symbol::Kind::HostFunction,
                      .value = slot,
                      .arity = arity,
                      .is_method = binding.is_method,
                      .yields = binding.may_suspend};
  define(host, name, symbol, std::move(binding.context));

  // The library's methods do have a "^N", and an import would find them first.
  const std::string exact =
      fmt::format("{}^{}", name, arity.parameters + (arity.is_variadic ? Arity::kVariadicMark : 0));
  if (host.env.program.resolve(exact)->name == exact) host.env.program.define(exact, symbol);
}

void check_accessors(const Host& host, std::string_view name, const Binding& getter,
                     const std::optional<Binding>& setter) {
  const auto is_index = [](ScriptType type) { return kind_of(type) == ValueKind::Integer; };
  const Signature& get = getter.signature;
  const std::size_t indices = get.parameters.size();
  require(indices <= 1 && std::ranges::all_of(get.parameters, is_index) && !get.is_variadic &&
              get.result.kind != ScriptType::Kind::Void,
          name, "a getter returns the value, and takes at most an integer as its index");
  require(get.result.dimensions == 0, name,
          "an attribute cannot be an array, but it can be indexed");
  if (!setter) return;
  const std::vector<ScriptType>& parameters = setter->signature.parameters;
  require(setter->is_method == getter.is_method && parameters.size() == indices + 1 &&
              (indices == 0 || is_index(parameters.front())) &&
              are_compatible(host.declarations, parameters.back(), get.result),
          name, "the setter takes what the getter takes, and then what it returns");
}

}  // namespace

void bind_enum(Host& host, TypeKey key, std::string_view name, const Enumerators& enumerators) {
  require(!enumerators.empty(), name, "an enum needs a value");
  require_free_name(host, name);
  EnumDeclaration declaration{key, checked_name(name), {}, host.binding_owner};
  for (const auto& [text, value] : enumerators) {
    require_free_name(host, text);
    require(
        text != name && std::ranges::count(enumerators, text, &Enumerators::value_type::first) == 1,
        text, "the name is taken within its own enum");
    declaration.enumerators.emplace_back(checked_name(text), value);
  }
  host.declarations.enums.push_back(std::move(declaration));
}

void bind_type(Host& host, TypeKey key, std::string_view name, std::optional<Base> base) {
  Declarations& declarations = host.declarations;
  require(!declarations.types_by_key.contains(key), name, "its class is bound already");
  require_free_name(host, name, NameFor::Type);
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
  require_free_member(host, type, name);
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
  function.copy = binding.copy;
  function.is_mutating = binding.is_mutating;
  function.owner = host.binding_owner;
  if (owner != nullptr) {
    TypeDeclaration& type = type_to_extend(host, owner, function.name);
    require_free_member(host, type, function.name);
    define_native(host, type.name + "::" + function.name, std::move(binding));
    return type.functions.push_back(std::move(function));
  }
  require(!binding.is_method, function.name, "a method needs a type");
  std::vector<FunctionDeclaration>& functions = host.declarations.functions;
  const auto is_namesake = [&](const FunctionDeclaration& other) {
    return other.name == function.name;
  };
  if (binding.is_default && std::ranges::any_of(functions, is_namesake)) return;
  require_free_name(host, function.name, NameFor::Function);
  define_native(host, function.name, std::move(binding));
  // The standard headers declare the functions of the library, also when the host replaces one.
  if (is_library_function(host, function.name)) return;
  std::erase_if(functions, is_namesake);  // A default.
  functions.push_back(std::move(function));
}

void bind_attribute(Host& host, TypeKey owner, std::string_view name, Binding getter,
                    std::optional<Binding> setter) {
  TypeDeclaration& type = type_to_extend(host, owner, name);
  check_accessors(host, name, getter, setter);
  AttributeDeclaration attribute{.name = checked_name(name),
                                 .type = getter.signature.result,
                                 .is_indexed = !getter.signature.parameters.empty(),
                                 .is_static = !getter.is_method,
                                 .is_readonly = !setter,
                                 .copy = getter.copy,
                                 .is_mutating = setter && setter->is_mutating};
  require_free_member(host, type, name);
  require_free_member(host, type, attribute.getter_name());
  if (setter) require_free_member(host, type, attribute.setter_name());
  define_native(host, type.name + "::" + attribute.getter_name(), std::move(getter));
  if (setter) define_native(host, type.name + "::" + attribute.setter_name(), *std::move(setter));
  type.attributes.push_back(std::move(attribute));
}

Target bind_variable(Host& host, std::string_view name, ScriptType type, bool is_readonly) {
  require_free_name(host, name);
  host.declarations.variables.push_back(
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
    throw_error(Problem::HostException, exception.what());
  } catch (...) {
    throw_error(Problem::HostException, "the host threw something that is no std::exception");
  }
}

}  // namespace ccs::detail
