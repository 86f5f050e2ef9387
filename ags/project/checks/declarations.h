// The types that scripts give their globals and functions.
//
// An object of AGS 3 has no types, nor has a stripped one, and none has those of the functions that
// it imports. So this reads the raw text of files that have compiled. It sees both sides of an
// #ifdef, and gives up on a type that it cannot be sure of.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ags/project/checks/game_code.h"

namespace ccs::project {

struct WrittenType {
  std::string text() const;

  std::string_view name;
  bool has_star = false;
  std::vector<std::string_view> sizes{};  // Of its dimensions. A dynamic one is empty.
};

struct WrittenParameter {
  WrittenType type;
  std::string_view name{};
  bool is_used = false;
  bool is_dereferenced = false;
};

struct Declaration {
  const SourceFile* file;
  std::uint32_t line;
  bool is_import;
  WrittenType type;                                           // For a function, that of its result.
  std::optional<std::vector<WrittenParameter>> parameters{};  // Without `this`.
};

// The views point into the file's text.
struct Declarations {
  void read(const SourceFile& file);

  std::unordered_map<std::string, std::vector<Declaration>> by_name;  // "v", "f" or "T::f".
  struct Struct {
    std::string_view parent;
    bool is_managed;
    std::vector<WrittenType> fields{};
    bool has_directives = false;  // Then it may not have all of these fields.
  };
  std::unordered_map<std::string_view, Struct> structs;
  // A macro's one word, or "int" for an enum. Empty if it has more, or is defined in several ways.
  std::unordered_map<std::string_view, std::string_view> aliases;
};

// What a type is to AGS's engine.
struct Representation {
  enum class Kind { Unknown, Void, Int, Short, Char, Float, OldString, Pointer, Struct };

  bool is_integer() const { return kind == Kind::Int || kind == Kind::Short || kind == Kind::Char; }

  Kind kind = Kind::Unknown;
  std::string_view name{};  // Of a struct.
};

// Reads each file when it is first needed.
class GameDeclarations {
 public:
  explicit GameDeclarations(const BuildPlan& plan) : plan_(plan) {}

  const Declarations& of_headers();
  const Declarations& of(const SourceFile& script);
  // It has parameters. Null if its script does not show it, as when a macro names it.
  const Declaration* definition_of(const Function& function);

  // These take what is written in `script`, or in a header that it sees.
  std::string_view expand(const SourceFile& script, std::string_view word);
  Representation representation(const SourceFile& script, const WrittenType& type);
  // Whether the structs are the same, or one extends the other.
  bool are_related(const SourceFile& script, std::string_view one, std::string_view other);
  const Declarations::Struct* find_struct(const SourceFile& script, std::string_view name);

 private:
  const BuildPlan& plan_;
  std::optional<Declarations> headers_;
  std::unordered_map<const SourceFile*, Declarations> scripts_;
};

}  // namespace ccs::project
