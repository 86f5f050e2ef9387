// Declaring names and finding them: globals, members and locals.
//
// All of a file's declarations are checked before its function bodies. So a body can find a name
// that is declared below it, and must ask whether it may see that one yet.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

bool is_declared_by(const Context& context, Location declaration, Range use);
inline bool is_visible(const Context& context, const Symbol& symbol, Range use) {
  return is_declared_by(context, symbol.first_declared, use);
}
// AGS 4 sees a function anywhere in its file. AGS 3 does not see one above its definition, even if
// a header has imported it; the same goes for variables.
bool is_usable_at(const Context& context, const Symbol& symbol, Range use);

void report_redefinition(Context& context, const syntax::Name& name, const Symbol& earlier);
// Reports a name that is taken, and then leaves it as it was.
// What an API header declares with `_tryimport` leaves its name free. A function or a variable
// gives way to any other of that name, and a method can be declared again for other types, as
// Assert.Equal is.
inline bool is_offer(const Context& context, const Symbol& symbol) {
  return context.unit.source.is_api() && symbol.has(Qualifier::TryImport);
}

void declare_global(Context& context, const syntax::Name& name, const Symbol* symbol);

// `name` is interned.
const Symbol* find_own_member(const Context& context, const Type& owner, std::string_view name);
// The nearest in the struct and its ancestors. With `use`, only among those visible there.
const Symbol* find_member(const Context& context, const Type& owner, std::string_view name,
                          const Range* use = nullptr);
// Adds the symbol to its owner, in place of any member of that name.
void set_member(Context& context, const Symbol* member);
// Says whether the name is new to the struct and its ancestors, and reports it if not.
bool check_new_member(Context& context, const Type& owner, const syntax::Name& name);

// The names declared from its making end when it is closed, and those never used are reported.
class LocalScope {
 public:
  // `end` is the offset at which it will be closed.
  LocalScope(Context& context, std::uint32_t end);
  LocalScope(const LocalScope&) = delete;
  LocalScope& operator=(const LocalScope&) = delete;

  void close();

 private:
  Context& context_;
  std::uint32_t end_;
  std::size_t first_local_;
  std::uint64_t frame_size_;
};

Local& declare_local(Context& context, const syntax::Name& name, const Symbol* symbol);

}  // namespace ccs::compiler
