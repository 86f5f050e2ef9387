// What the passes note about one file for an editor: which name means what, where locals live, and
// how a mistake could be fixed. A compiler that only makes objects has no index, and notes nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/base/names.h"

namespace ccs::compiler {

struct Function;
struct Type;

// One place at which a name stands for something. What a macro brings in has the macro's range.
struct Occurrence {
  enum class Role : std::uint8_t { Use, Export, Declaration, Definition };
  static constexpr std::uint32_t kNoParameter = ~0U;

  Range range;
  std::string_view name;
  Role role = Role::Use;
  const Symbol* symbol = nullptr;  // Null for a macro. For a parameter, its function.
  std::uint32_t parameter = kNoParameter;
  const MacroDefinition* macro = nullptr;  // Null also where #ifdef tests one that is not defined.

  bool is_parameter() const { return parameter != kNoParameter; }
  bool declares() const { return role >= Role::Declaration; }
};

struct NameIndex {
  struct Lexeme {
    int kind;  // As a Token's.
    Range range;
  };
  struct Scope {
    Range range;
    const Symbol* symbol;
  };
  // What stands before a '.'.
  struct Receiver {
    enum class Kind : std::uint8_t { Object, This, TypeName };
    std::uint32_t end;
    const Type* type;
    Kind kind;
  };
  struct Argument {
    Range range;
    const Function* function;
    std::size_t position;
  };
  struct MissingName {
    Range range;
    const Type* owner;  // Null unless it is a member.
  };
  // `text` in place of `range` removes the diagnostic with this id.
  struct Fix {
    std::string id;
    Range range;
    std::string text;
  };

  std::vector<Lexeme> tokens;
  std::vector<Occurrence> occurrences;
  std::vector<Scope> locals;
  std::vector<Scope> functions;  // Each from its name to the end of its body.
  // If the file ends within braces, the scopes that end here really go on.
  std::optional<std::uint32_t> open_end;
  std::vector<Receiver> receivers;
  std::vector<Argument> arguments;
  std::vector<MissingName> missing_names;
  std::vector<Fix> fixes;
  std::vector<Range> inactive_lines;
  std::vector<Range> macro_texts;
};

}  // namespace ccs::compiler
