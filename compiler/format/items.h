// The formatter's passes, and the items that they work on: one for each token. Each pass fills in
// its own members, in the order in which the passes are declared here.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/format/formatter.h"
#include "compiler/format/lexer.h"

namespace ccs::format {

// The index of an item. The first item is a stand-in for the start of the file.
using ItemIndex = std::uint32_t;

// What a token does, where its text does not say.
enum class Role : std::uint8_t {
  Other,
  Operand,  // Also what ends one, such as `]`.
  Keyword,
  Prefix,
  Postfix,
  Infix,
  Pointer,       // The star of a type.
  DefaultValue,  // The `=` of a parameter.
  LabelColon,    // After a case, or the name of an argument.
  DoWhile,       // The `while` that ends a `do`.
  BodyBrace,     // Either brace of a function's body, or of that of an `if` or its kin.
  BlockBrace,    // Of a block that stands alone.
  TypeBrace,     // Of a struct.
  ListBrace,     // Of an enum or an initializer.
};

// The innermost braces around a token.
enum class Scope : std::uint8_t { File, Struct, Enum, Code };

struct Item : Token {
  // As it was. Columns count from 0.
  int old_column = 0;
  int old_gap = 0;     // The columns of white space before it, on its line.
  int old_indent = 0;  // Of its line.

  Role role = Role::Other;
  Scope scope = Scope::File;
  bool spans_lines = false;  // A brace whose partner is on another line.
  // At the start of a line, it is `steps` levels deeper than the line of `anchor`. If it continues
  // a statement, `anchor` is the start of that. For #else and #endif, it is their #ifdef.
  bool continues = false;
  std::uint8_t steps = 0;
  ItemIndex anchor = 0;
  ItemIndex opener = 0;  // The innermost open bracket in its statement.

  bool starts_line = false;
  int gap = 0;  // The columns of white space before it, which may be its line's indentation.
  bool keeps_space = false;  // Its white space stays exactly as it was.
};

using Items = std::vector<Item>;

// Throws Error as lex() does, and if brackets or conditional directives do not pair up.
Items parse(const SourceFile& file, int tab_width);
void break_lines(Items& items, Braces braces);
void space_tokens(Items& items);
void indent_lines(Items& items, int width);
void align_columns(Items& items, int tab_width);

// The column at which a text ends.
int column_after(int column, std::string_view text, int tab_width);

}  // namespace ccs::format
