// What the parts of the checker share: the unit being filled, the function being checked, and the
// means to report and to make nodes. The parts themselves are free functions, filed by construct.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compiler/base/portability.h"
#include "compiler/base/reporter.h"
#include "compiler/check/effects.h"
#include "compiler/check/unit.h"
#include "compiler/syntax/tree.h"

namespace ccs::compiler {

// A name that a function has declared, while it is in scope.
struct Local {
  const Symbol* symbol;
  Identifier* name;
  Local* hidden;  // What the name meant before.
  std::size_t scope;
  bool is_used;
};

// A loop or switch that is being checked.
struct JumpTarget {
  enum class Kind : std::uint8_t { Loop, DoLoop, Switch };

  Kind kind;
  bool is_left = false;  // By a `break` that can be reached.
};

struct FunctionState {
  const Function* function = nullptr;
  bool is_console_input = false;  // The user has written no function, only statements.
  std::vector<Local*> locals;     // In order of declaration.
  std::size_t scope = 0;
  std::uint32_t variable_count = 0;
  std::uint64_t frame_size = 0;
  std::vector<JumpTarget> targets;
  std::unordered_set<const Identifier*> unknown_names;  // Each is reported once in a function.
  bool reachable = true;
  bool warned_unreachable = false;
  bool returns_zero = false;
  bool returns_other = false;
};

class Context {
 public:
  Context(Unit& checked_unit, Reporter& unit_reporter)
      : unit(checked_unit), reporter(unit_reporter) {}

  Unit& unit;
  Reporter& reporter;
  NameIndex* const index = reporter.index();
  List<syntax::Definition> definitions{};  // Of the whole file.
  FunctionState* function = nullptr;       // Null outside a function's body.
  const bool checks_portability = reporter.wants(Problem::NotInAgs);
  // Those that AGS 3 drops when an extender of their name is defined.
  std::unordered_set<const Symbol*> forgotten_imports;
  // Suggestions search every name, so only the first errors get them.
  int suggestions_left = 50;
  std::vector<const syntax::Expression*> operator_spine;  // A stack, for check_binary().

  bool has(Feature feature) const { return reporter.has(feature); }
  bool require(Feature feature, Range range) { return reporter.require(feature, range); }

  template <typename... Args>
  Report report(Problem problem, Range range, fmt::format_string<Args...> message, Args&&... args) {
    return reporter.report(problem, range, message, std::forward<Args>(args)...);
  }

  void warn(Unportable rule, Range range, std::string_view subject = {}) {
    warn_unportable(reporter, rule, range, subject);
  }

  // These tell the index, if there is one, what a name stands for.
  void note(const syntax::Name& name, const Symbol* symbol,
            Occurrence::Role role = Occurrence::Role::Use) const {
    if (index != nullptr) add_occurrence(name.range, symbol, role);
  }
  void note_declared(const Symbol& symbol, bool defines = true) const {
    if (index == nullptr) return;
    add_occurrence(symbol.location.range, &symbol,
                   defines ? Occurrence::Role::Definition : Occurrence::Role::Declaration);
  }
  void note_parameters(const Function& owner, const syntax::Parameter* written, bool defines) const;

  Location at(Range range) const { return {&unit.source, range}; }
  // The source text, or "..." if it is too long for a message.
  std::string_view excerpt(Range range) const;

  template <typename T>
  T* make(T value) {
    return unit.arena.make(std::move(value));
  }
  template <typename Form>
  const checked::Value* value(const Form& form, const Type* type, Range range) {
    return unit.arena.make_in_place<checked::Value>(form, type, range, checked::HasEffects()(form));
  }
  const checked::Value* literal(std::int32_t bits, const Type* type, Range range) {
    return value(checked::Literal{bits}, type, range);
  }
  const checked::Value* error(Range range) { return literal(0, &kErrorType, range); }

  // Also makes the type of a pointer to it.
  Type& make_struct(const Type& type);
  Symbol* type_symbol(const Type* type) {
    return make(Symbol{SymbolKind::Type, type->name, type, Qualifier::None, type->location});
  }

  SymbolId new_symbol_id() { return SymbolId{unit.totals.symbol_count++}; }
  TypeId new_type_id() { return TypeId{++unit.totals.type_count}; }

  // A struct's definition, if it has one by now. Any other type is its own.
  const Type& definition_of(const Type& type) const;
  // The struct whose method is being checked, or null.
  const Type* current_struct() const;

 private:
  void add_occurrence(Range range, const Symbol* symbol, Occurrence::Role role) const;
};

}  // namespace ccs::compiler

// Messages take types and symbols as arguments.
template <>
struct fmt::formatter<ccs::compiler::Type> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(const ccs::compiler::Type& type, format_context& context) {
    const std::string text = to_string(type);
    return std::copy(text.begin(), text.end(), context.out());
  }
};

template <std::derived_from<ccs::compiler::Symbol> T>
struct fmt::formatter<T, char> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(const T& symbol, format_context& context) {
    const std::string text = full_name(symbol);
    return std::copy(text.begin(), text.end(), context.out());
  }
};
