// A function's locals: where each lies on the stack, and what leaving its scope takes.
//
// Every number and handle has a whole word, so that the frame stays aligned and AGS's stack, which
// is made of tagged cells, sees only whole cells. A char or short is truncated when it is stored.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/check/checked_tree.h"
#include "compiler/emit/assembler.h"
#include "compiler/emit/plugin_calls.h"
#include "compiler/emit/reflection.h"

namespace ccs::compiler {

class Frame {
 public:
  // The start of a scope.
  struct Mark {
    std::int32_t depth;
    std::size_t variables;
    std::size_t holders;
  };

  Frame(Assembler& code, Reflection& reflection, PluginCalls& plugin)
      : code_(code), reflection_(reflection), plugin_(plugin) {}

  // Retains the parameters that are handles, and truncates those that are narrow.
  void enter(const checked::FunctionBody& body);
  // Returns AX, which is of this type.
  void emit_return(const Type& result);

  // The object in AX gets a reference on the stack, so that nothing can free it meanwhile.
  void hold_object(const Type& handle);
  // Gives the reference up, and leaves the object in AX, alive.
  void unhold_object(const Type& handle);

  void declare_zeroed(const LocalVariable& variable);
  void declare_from_ax(const LocalVariable& variable);
  // Counted as the stack's depth is.
  std::int32_t position_of(const LocalVariable& variable) const {
    return positions_[variable.index];
  }

  Mark mark() const { return {code_.depth(), variables_.size(), holders_.size()}; }
  // Releases and pops what was declared since the mark, and jumps.
  void jump_out(Mark mark, Label& target);
  void close(Mark mark);

 private:
  void add(const LocalVariable& variable, std::int32_t position);
  void leave(Mark mark);
  void release(Mark mark);
  void release_at_mar(const Type& type);
  void release_fields(const Type& type, std::uint32_t& offset);

  Assembler& code_;
  Reflection& reflection_;
  PluginCalls& plugin_;
  std::vector<std::int32_t> positions_;
  std::vector<std::size_t> variables_;         // Those in scope, as the reflection knows them.
  std::vector<const LocalVariable*> holders_;  // Those in scope that hold handles.
};

// Cuts the register down to a char or a short, if the type is one. It uses CX.
void truncate(Assembler& code, Register value, const Type& type);

}  // namespace ccs::compiler
