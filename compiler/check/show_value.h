// Makes the code with which a console shows a value. Only the compiler knows the types, so it walks
// through structs and arrays, and the host is given one number, String or object at a time.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

class ValueShower {
 public:
  using Statements = List<checked::Statement>;

  explicit ValueShower(Context& context);

  // The value is worked out once. It needs a current function.
  void show_line(const checked::Value* value, Statements& out);

 private:
  using Value = checked::Value;

  void show(const Value* value, int depth, Statements& out);
  void show_referred(const Value* value, int depth, Statements& out);
  void show_struct(const Value* object, const Type& type, int depth, Statements& out);
  void show_elements(const Value* array, int depth, Statements& out);

  const Function* import_function(std::string_view name);
  void call(const Function* function, const Value* argument, Statements& out);
  void write(std::string_view text, Statements& out);
  const Value* declare_local(const Value* value, Statements& out);
  void branch(const Value* condition, const Statements& if_true, const Statements& if_false,
              Statements& out);
  void append(const checked::Statement::Form& form, Statements& out);

  Context& context_;
  const Function* show_text_;
  const Function* show_int_;
  const Function* show_float_;
  const Function* show_string_;
  const Function* show_object_;
  Range range_{};
  int fields_left_ = 0;
};

}  // namespace ccs::compiler
