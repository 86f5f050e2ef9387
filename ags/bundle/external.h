// What a game's scripts need from outside the VM, as the compiler spells it in the imports of code
// for the plugin. docs/compiler.md lists the words.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/raw.h"

namespace ccs::bundle {

struct ForeignType {
  enum class Kind {
    Void,
    Bool,
    Char,
    Short,
    Int,
    Float,
    Text,
    Buffer,  // An old-style string.
    String,
    Object,    // A pointer to an object of AGS's engine or of a plugin.
    Embedded,  // Such an object itself, as AGS 3 declares `cEgo`.
    Copied,    // A pointer to a struct that scripts make too, such as Point.
    Other,     // It cannot cross.
  };

  bool is_handle() const { return dimensions > 0 || kind > Kind::Buffer; }

  Kind kind = Kind::Void;
  std::uint32_t dimensions = 0;        // Of dynamic arrays around it.
  std::uint32_t size = 0;              // Of an Embedded or Copied struct.
  std::vector<std::string> lineage{};  // The names of a struct and of its ancestors.
};

struct External {
  enum class Role { Call, Read, Write, Hold, Unhold, Assign, AssignArray, GiveBack };

  std::string name;  // As the object imports it.
  Role role = Role::Call;
  ForeignType value{};  // The result of a call, or what is read or written.
  std::optional<ForeignType> object{};
  std::string variable{};  // What is read or written lies in this, unless there is an object.
  std::vector<ForeignType> parameters{};
  bool is_variadic = false;
};

std::vector<std::string_view> split(std::string_view text, char separator);

// These throw the Error "damaged-bundle".
ForeignType parse_type(std::string_view word);
External parse_external(std::string_view import);

// How the binding core is told of such a value.
raw::ScriptType script_type_of(ForeignType::Kind kind, std::uint32_t dimensions);

// Whether it is a type of our library, whose objects therefore lie in the VM.
bool is_library_type(std::string_view name);
// Those, and the types of AGS's engine whose objects live for ever, or go unnoticed.
const std::vector<std::string>& lasting_types();

}  // namespace ccs::bundle
