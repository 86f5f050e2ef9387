// The syntax tree: what was written, with no meaning yet. The grammar is looser than the language,
// so that the checker can say what is wrong in the author's terms. Optional parts are null.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "compiler/base/arena.h"
#include "compiler/base/names.h"
#include "compiler/syntax/operators.h"
#include "compiler/syntax/qualifiers.h"

namespace ccs::compiler::syntax {

struct Expression;
struct Statement;

struct Name {
  Identifier* identifier;
  Range range;

  explicit operator bool() const { return identifier != nullptr; }
  std::string_view text() const { return identifier->key; }
};

struct Qualifiers {
  Qualifier set;
  Qualifier last;
  Qualifier repeated;
  bool out_of_order;
  Range range;

  bool has(Qualifier any_of) const { return has_any(set, any_of); }
};

// T, T* or T[][].
struct TypeName {
  Name name;
  bool has_star;
  std::uint32_t dynamic_dimensions;
  Range range;
};

// An argument, or an entry of a brace list: `value` or `label: value`.
struct Item {
  const Expression* label;
  const Expression* value;  // Null for an argument that is skipped.
  Range range;
  Item* next;
};

// What an error has left, after it was reported.
struct Invalid {
  const Statement* remains;  // The first of a list, and only for an index. See salvage.h.
};

enum class NumberForm : std::uint8_t {
  Decimal,
  Hexadecimal,
  Character,
  Float,
  OnlyNegative,  // 2147483648
};
struct Number {
  NumberForm form;
  std::int32_t bits;
};
struct Text {
  std::string_view bytes;
};
struct Null {};
struct This {};
struct Reference {
  Name name;
};
struct Member {
  const Expression* object;
  Name name;
};
struct Index {
  const Expression* array;
  const Expression* index;
  bool follows_comma;  // As the j of `a[i, j]`.
};
struct Call {
  const Expression* callee;
  List<Item> arguments;
};
struct Unary {
  Operator op;
  bool is_postfix;
  const Expression* operand;
};
struct Binary {
  Operator op;
  Range operator_range;
  const Expression* left;
  const Expression* right;
};
struct Conditional {
  const Expression* condition;
  const Expression* if_true;  // Null in `a ?: b`.
  const Expression* if_false;
};
struct Cast {
  const Expression* operand;
  const TypeName* type;
};
struct NewObject {
  Name type;
  const List<Item>* arguments;
};
struct NewArray {
  const TypeName* element;
  const Expression* size;
};
struct Assignment {
  Operator op;
  Range operator_range;
  const Expression* target;
  const Expression* value;
};
struct BraceList {
  List<Item> items;
};

struct Expression {
  using Form =
      std::variant<Invalid, Number, Text, Null, This, Reference, Member, Index, Call, Unary, Binary,
                   Conditional, Cast, NewObject, NewArray, Assignment, BraceList>;
  Form form;
  Range range;
  std::uint16_t depth;  // How deep a pass must recurse.
  bool parenthesized;

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&form);
  }
};

// An integer literal, outside parentheses.
inline bool is_integer(const Expression& expression) {
  const auto* number = expression.as<Number>();
  return number != nullptr && number->form != NumberForm::Float && !expression.parenthesized;
}

struct Dimension {
  const Expression* size;  // Null for `[]`.
  Range range;
  Dimension* next;
};

struct Parameter {
  enum class Kind : std::uint8_t { Normal, This, Ellipsis };

  Kind kind = Kind::Normal;
  Qualifiers qualifiers{};
  TypeName type{};
  Name name{};
  List<Dimension> dimensions{};
  const Expression* default_value = nullptr;
  Range range{};
  Parameter* next = nullptr;
};

// One variable, function, attribute or constant of a declaration.
struct Declarator {
  Name owner{};  // The T of `T::f`.
  Name name{};
  List<Dimension> dimensions{};
  bool has_parameters = false;
  List<Parameter> parameters{};
  const Expression* initializer = nullptr;
  Declarator* next = nullptr;
};

struct Declaration {
  Qualifiers qualifiers{};
  TypeName type{};
  bool no_loop_check = false;
  List<Declarator> declarators{};
  const Statement* body = nullptr;
  Declaration* next = nullptr;
};

struct Block {
  List<Statement> statements;
};
struct LocalDeclaration {
  const Declaration* declaration;
};
// The struct itself is listed among the file's definitions, before its function.
struct LocalStruct {
  const Declaration* first_member;
};
struct Evaluation {
  const Expression* expression;
};
struct If {
  const Expression* condition;
  const Statement* if_true;
  const Statement* if_false;
};
struct While {
  const Expression* condition;
  const Statement* body;
};
struct Do {
  const Statement* body;
  const Expression* condition;
};
struct For {
  const Statement* start;
  const Expression* condition;
  const Expression* step;
  const Statement* body;
};
struct Switch {
  const Expression* value;
  List<Statement> statements;
};
struct Case {
  const Expression* value;  // Null for `default`.
};
struct Fallthrough {};
struct Break {};
struct Continue {};
struct Return {
  const Expression* value;
};

struct Export {
  List<Declarator> names;
};

struct Statement {
  using Form = std::variant<Invalid, Block, LocalDeclaration, LocalStruct, Evaluation, If, While,
                            Do, For, Switch, Case, Fallthrough, Break, Continue, Return, Export>;
  Form form;
  Range range;
  std::uint16_t depth;
  Statement* next;

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&form);
  }
};

struct Struct {
  Qualifiers qualifiers;
  Name name;
  Name parent;
  bool has_body;
  List<Declaration> members;
  Declaration* variables;  // As in `struct T { } a, b;`.
};
struct Enum {
  Qualifiers qualifiers;
  Name name;
  List<Declarator> values;
  Declaration* variables;
};
struct Delegate {
  const Declaration* signature;  // As of one function, which has the type's name.
};

// Only a console has statements here.
struct Definition {
  using Form =
      std::variant<Invalid, const Declaration*, Struct, Enum, Delegate, Export, const Statement*>;
  Form form;
  Definition* next;
};

}  // namespace ccs::compiler::syntax
