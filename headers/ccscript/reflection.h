// What an object says about its own types (the rtti block) and about its variables and functions
// (the sctoc block). The records mirror the file's, so that a file read and written is unchanged.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ccs {

// NUL-ended names, end to end. A record's `name` is an offset in its block's table.
struct NameTable {
  std::string bytes;

  std::uint32_t add(std::string_view name) {
    const auto offset = static_cast<std::uint32_t>(bytes.size());
    bytes.append(name).push_back('\0');
    return offset;
  }
  // Empty if the offset lies outside the table.
  std::string_view at(std::uint32_t offset) const {
    return offset < bytes.size() ? std::string_view(bytes.c_str() + offset) : std::string_view();
  }

  bool operator==(const NameTable&) const = default;
};

struct Rtti {
  static constexpr std::uint32_t kCurrentFormat = 4000022;

  // A header, a script or a #module. Two modules share a type if its location and name agree.
  struct Location {
    std::uint32_t id = 0;  // Equal to its index.
    std::uint32_t name = 0;
    std::uint32_t flags = 0;

    bool operator==(const Location&) const = default;
  };

  struct Type {
    static constexpr std::uint32_t kStruct = 1, kManaged = 2, kArray = 4;

    std::uint32_t id = 0;  // Local to the object, and sparse. 0 means no type.
    std::uint32_t name = 0;
    std::uint32_t location = 0;
    std::uint32_t parent_id = 0;
    std::uint32_t flags = 0;
    std::uint32_t size = 0;         // In bytes, the parent's fields included.
    std::uint32_t field_count = 0;  // Its own fields only.
    std::uint32_t first_field = 0;
    std::uint32_t base_id = 0;  // An array's element type. Format 0 lacks this and `dimensions`.
    std::uint32_t dimensions = 0;

    bool operator==(const Type&) const = default;
  };

  struct Field {
    // Both flags mean a dynamic array. kArray alone is a fixed one, of pointers if the type is
    // managed.
    static constexpr std::uint32_t kPointer = 1, kArray = 2;

    std::uint32_t offset = 0;
    std::uint32_t name = 0;
    std::uint32_t type_id = 0;  // The innermost type.
    std::uint32_t flags = 0;
    std::uint32_t element_count = 0;  // Of a fixed array.

    bool operator==(const Field&) const = default;
  };

  std::uint32_t format = kCurrentFormat;
  std::vector<Location> locations;
  std::vector<Type> types;
  std::vector<Field> fields;
  NameTable names;

  bool operator==(const Rtti&) const = default;
};

// Scopes are code indices; locations and type ids refer to the Rtti; `field_flags` are
// Rtti::Field's.
struct ScriptToc {
  struct Variable {
    static constexpr std::uint32_t kImported = 1, kLocal = 2, kParameter = 4;

    // A global's place in the global data. A local's counts from the return address: parameter k
    // is at -4k, the first local at 4.
    std::int32_t offset = 0;
    std::uint32_t name = 0;
    std::uint32_t location = 0;
    std::uint32_t scope_begin = 0;
    std::uint32_t scope_end = 0;
    std::uint32_t flags = 0;
    std::uint32_t type_id = 0;
    std::uint32_t field_flags = 0;
    std::uint32_t element_count = 0;

    bool operator==(const Variable&) const = default;
  };

  struct Function {
    static constexpr std::uint32_t kImported = 1, kVariadic = 2;

    std::uint32_t name = 0;
    std::uint32_t location = 0;
    std::uint32_t scope_begin = 0;
    std::uint32_t scope_end = 0;
    std::uint32_t type_id = 0;
    std::uint32_t flags = 0;
    std::uint32_t return_type_id = 0;
    std::uint32_t return_field_flags = 0;
    std::uint32_t return_element_count = 0;
    std::uint32_t parameter_count = 0;
    std::uint32_t first_parameter = 0;
    std::uint32_t local_count = 0;
    std::uint32_t first_local = 0;

    bool operator==(const Function&) const = default;
  };

  using Parameter = Rtti::Field;

  std::uint32_t format = 0;
  std::vector<Variable> globals;    // Sorted by offset.
  std::vector<Function> functions;  // Sorted by scope, as the locals are.
  std::vector<Parameter> parameters;
  std::vector<Variable> locals;
  NameTable names;

  bool operator==(const ScriptToc&) const = default;
};

}  // namespace ccs
