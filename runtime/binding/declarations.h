// What a host has bound, as script sees it. The script header is written from this.
#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ccscript/raw.h"
#include "linker/type_table.h"

namespace ccs {

class BindingOwner;  // An `owner` of null is the host.

struct FunctionDeclaration {
  struct Parameter {
    raw::ScriptType type;
    std::string name;
    std::string default_value{};
  };

  // From "Name" or "Name(a, b = 1)". Throws std::invalid_argument.
  FunctionDeclaration(std::string_view text, const raw::Signature& signature, bool has_object);

  std::string name;
  raw::ScriptType result;
  std::vector<Parameter> parameters;
  bool is_variadic;
  bool is_method;
  raw::ResultCopy copy = raw::ResultCopy::Never;
  bool is_mutating = false;
  const BindingOwner* owner = nullptr;
};

struct AttributeDeclaration {
  std::string name;
  raw::ScriptType type;
  bool is_indexed;
  bool is_static;
  bool is_readonly;
  raw::ResultCopy copy;
  bool is_mutating;  // Its setter is.

  std::string getter_name() const { return (is_indexed ? "geti_" : "get_") + name; }
  std::string setter_name() const { return (is_indexed ? "seti_" : "set_") + name; }
};

struct TypeDeclaration {
  raw::TypeKey key;
  std::string name;
  const BindingOwner* owner = nullptr;
  std::vector<raw::TypeKey> aliases{};  // The keys that other shared libraries have for it.
  const TypeDeclaration* base = nullptr;
  void* (*to_base)(void*) = nullptr;

  std::vector<std::pair<std::string, raw::Field>> fields{};  // In order of offset.
  std::vector<AttributeDeclaration> attributes{};
  std::vector<FunctionDeclaration> functions{};
  mutable bool is_in_use = false;  // It has entities or derived types, so its size is settled.
  mutable bool has_fixed_entities = false;  // Its own, or those of a derived type.
  // Known from its first entity on.
  mutable std::optional<TypeId> heap_type{};
  mutable std::uint32_t settled_fields_size = 0;

  // Whether it is that type, or derives from it.
  bool is_a(const TypeDeclaration& other) const;
  // The bytes that its fields and those of its bases take, in whole words.
  std::uint32_t fields_size() const;
  // AGS 3.6 steps through an array of entities by their declared size, so that cannot be 0.
  std::uint32_t declared_size() const;
};

struct EnumDeclaration {
  raw::TypeKey key;
  std::string name;
  std::vector<std::pair<std::string, std::int32_t>> enumerators;
  const BindingOwner* owner = nullptr;
};

struct DelegateDeclaration {
  raw::TypeKey key;
  std::string name;
  raw::Signature signature;
  const BindingOwner* owner = nullptr;
};

struct VariableDeclaration {
  std::string name;
  raw::ScriptType type;
  bool is_readonly = false;
  // For fixed entities, which dialect 3 imports as the structs themselves: 0 for one by itself,
  // and else the length of their array.
  std::optional<std::size_t> fixed_count{};
  const BindingOwner* owner = nullptr;
};

struct Declarations {
  // Throws std::invalid_argument if the type has not been bound.
  TypeDeclaration& type(raw::TypeKey key) const;
  // Null if there is none.
  const TypeDeclaration* find_type(std::string_view name) const;
  const TypeDeclaration* type_or_null(raw::TypeKey key) const;
  const EnumDeclaration* enum_or_null(raw::TypeKey key) const;

  // Whether script must take such a result for a copy.
  bool is_copied(raw::ScriptType result, raw::ResultCopy copy) const;

  // Of all bindings, or only of an owner's.
  std::string script_header(const BindingOwner* owner = nullptr) const;

  std::vector<EnumDeclaration> enums;
  std::list<TypeDeclaration> types;  // Bases come first.
  std::unordered_map<raw::TypeKey, TypeDeclaration*> types_by_key;
  std::vector<DelegateDeclaration> delegates;  // Those that were given a name.
  std::vector<FunctionDeclaration> functions;
  std::vector<VariableDeclaration> variables;
};

// Throws std::invalid_argument unless the text is an identifier.
std::string checked_name(std::string_view text);

}  // namespace ccs
