// Checks the host's functions, types and variables, and declares and defines them.

#include <algorithm>
#include <string>
#include <utility>

#include "runtime/binding/bound_names.h"
#include "runtime/binding/context.h"
#include "runtime/binding/faults.h"

namespace ccs {
namespace {

void require(bool condition, std::string_view name, std::string_view problem) {
  if (!condition) detail::refuse_binding(name, problem);
}

bool is_void(raw::ScriptType type) { return type.kind == raw::ScriptType::Kind::Void; }

void check_function(std::string_view name, const raw::NativeFunction& function) {
  require(function.code != nullptr, name, "it has no code");
  require(std::ranges::none_of(function.signature.parameters, is_void), name,
          "a parameter is void");
}

TypeDeclaration& type_to_extend(const BindingContext& context, raw::TypeKey key,
                                std::string_view member) {
  TypeDeclaration& type = context.declarations().type(key);
  require(type.owner == context.bindings.owner, member, "its type is another's");
  return type;
}

void check_accessors(const BindingContext& context, std::string_view name,
                     const raw::NativeFunction& getter,
                     const std::optional<raw::NativeFunction>& setter) {
  const auto is_index = [](raw::ScriptType type) { return kind_of(type) == ValueKind::Integer; };
  check_function(name, getter);
  const raw::Signature& get = getter.signature;
  const std::size_t indices = get.parameters.size();
  require(indices <= 1 && std::ranges::all_of(get.parameters, is_index) && !get.is_variadic &&
              !is_void(get.result),
          name, "a getter returns the value, and takes at most an integer as its index");
  require(get.result.dimensions == 0, name,
          "an attribute cannot be an array, but it can be indexed");
  if (!setter) return;
  check_function(name, *setter);
  const std::vector<raw::ScriptType>& parameters = setter->signature.parameters;
  require(setter->is_method == getter.is_method && parameters.size() == indices + 1 &&
              (indices == 0 || is_index(parameters.front())) &&
              are_compatible(context.declarations(), parameters.back(), get.result),
          name, "the setter takes what the getter takes, and then what it returns");
}

}  // namespace

void BindingContext::bind_enum(raw::TypeKey key, std::string_view name,
                               const raw::Enumerators& enumerators) {
  require(!enumerators.empty(), name, "an enum needs a value");
  require_free_name(*this, name);
  EnumDeclaration declaration{key, checked_name(name), {}, bindings.owner};
  for (const auto& [text, value] : enumerators) {
    require_free_name(*this, text);
    require(text != name &&
                std::ranges::count(enumerators, text, &raw::Enumerators::value_type::first) == 1,
            text, "the name is taken within its own enum");
    declaration.enumerators.emplace_back(checked_name(text), value);
  }
  bindings.declarations.enums.push_back(std::move(declaration));
}

void BindingContext::bind_type(raw::TypeKey key, std::string_view name,
                               std::optional<raw::Base> base) {
  require(key != nullptr, name, "its key is null");
  require(!declarations().types_by_key.contains(key), name, "its class is bound already");
  require_free_name(*this, name, NameFor::Type);
  TypeDeclaration type{key, checked_name(name), bindings.owner};
  if (base) {
    type.base = &declarations().type(base->key);
    type.base->is_in_use = true;
    type.to_base = base->from_derived;
    env.types.host_type(name, env.types.host_type(type.base->name));
  }
  bindings.declarations.types_by_key[key] =
      &bindings.declarations.types.emplace_back(std::move(type));
}

void BindingContext::bind_field(raw::TypeKey owner, std::string_view name,
                                const raw::Field& field) {
  TypeDeclaration& type = type_to_extend(*this, owner, name);
  require_free_member(*this, type, name);
  require(!field.type.is_handle() && !is_void(field.type), name, "a field is a number");
  require(!type.is_in_use, name, "its type has entities or derived types already");
  // An owner's header is written without the others, so it cannot know their sizes.
  for (const TypeDeclaration* base = type.base; base != nullptr; base = base->base) {
    require(type.owner == nullptr || base->owner == type.owner, name, "its type extends another's");
  }
  require(type.base == nullptr || field.offset >= type.base->declared_size(), name,
          "it overlaps the fields of the base type");
  for (const auto& [other_name, other] : type.fields) {
    require(field.end() <= other.offset || other.end() <= field.offset, name,
            "it overlaps " + other_name);
  }
  type.fields.emplace_back(checked_name(name), field);
  std::ranges::sort(type.fields, {}, [](const auto& entry) { return entry.second.offset; });
}

void BindingContext::bind_function(raw::TypeKey owner, std::string_view declaration,
                                   raw::NativeFunction native) {
  check_function(declaration, native);
  FunctionDeclaration function(declaration, native.signature, native.is_method);
  function.copy = native.copy;
  function.is_mutating = native.is_mutating;
  function.owner = bindings.owner;
  if (owner != nullptr) {
    TypeDeclaration& type = type_to_extend(*this, owner, function.name);
    require_free_member(*this, type, function.name);
    bindings.define_function(type.name + "::" + function.name, std::move(native));
    return type.functions.push_back(std::move(function));
  }
  require(!native.is_method, function.name, "a method needs a type");
  std::vector<FunctionDeclaration>& functions = bindings.declarations.functions;
  const auto is_namesake = [&](const FunctionDeclaration& other) {
    return other.name == function.name;
  };
  if (native.is_default && std::ranges::any_of(functions, is_namesake)) return;
  require_free_name(*this, function.name, NameFor::Function);
  bindings.define_function(function.name, std::move(native));
  // The standard headers declare the functions of the library, also when the host replaces one.
  if (is_library_function(*this, function.name)) return;
  std::erase_if(functions, is_namesake);  // A default.
  functions.push_back(std::move(function));
}

void BindingContext::bind_attribute(raw::TypeKey owner, std::string_view name,
                                    raw::NativeFunction getter,
                                    std::optional<raw::NativeFunction> setter) {
  TypeDeclaration& type = type_to_extend(*this, owner, name);
  check_accessors(*this, name, getter, setter);
  AttributeDeclaration attribute{.name = checked_name(name),
                                 .type = getter.signature.result,
                                 .is_indexed = !getter.signature.parameters.empty(),
                                 .is_static = !getter.is_method,
                                 .is_readonly = !setter,
                                 .copy = getter.copy,
                                 .is_mutating = setter && setter->is_mutating};
  require_free_member(*this, type, name);
  require_free_member(*this, type, attribute.getter_name());
  if (setter) require_free_member(*this, type, attribute.setter_name());
  bindings.define_function(type.name + "::" + attribute.getter_name(), std::move(getter));
  if (setter)
    bindings.define_function(type.name + "::" + attribute.setter_name(), *std::move(setter));
  type.attributes.push_back(std::move(attribute));
}

raw::Global BindingContext::bind_variable(std::string_view name, raw::ScriptType type,
                                          bool is_readonly) {
  require(!is_void(type), name, "a variable cannot be void");
  require_free_name(*this, name);
  bindings.declarations.variables.push_back(
      {checked_name(name), type, is_readonly, std::nullopt, bindings.owner});
  return {modules.lifetime_of(nullptr), bindings.define_variable(std::string(name), type)};
}

void raw::bind_import(Engine& engine, const std::string& name, NativeFunction function) {
  check_function(name, function);
  BindingContext::of(engine.context()).bindings.define_function(name, std::move(function));
}

void raw::bind_delegate(Engine& engine, TypeKey key, std::string_view name, Signature signature) {
  BindingContext& context = BindingContext::of(engine.context());
  require(!signature.is_variadic, name, "a delegate cannot be variadic");
  require_free_name(context, name);
  context.bindings.declarations.delegates.push_back(
      {key, checked_name(name), std::move(signature), context.bindings.owner});
}

[[gnu::flatten]] TaskId BindingContext::suspend(const raw::ScriptType& result) {
  return with_faults_as_errors([&] {
    Task& task = machine.suspend(kind_of(result));
    task.awaited_type = result;
    return task.id;
  });
}

void BindingContext::rethrow_as_script_error() {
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

}  // namespace ccs
