// `Assert`: what tests are compiled against, and what they are linked with. A failed assertion is
// the script error "assertion-failed", so it ends its test and has a place and a call stack.
#pragma once

#include <optional>
#include <string>

#include "ags/stand_in/play/program.h"
#include "ccscript/compiler.h"
#include "ccscript/engine.h"

namespace ccs::tools {

// Declares `Assert` unless that name is taken, and the same under its second name. Under the
// stand-in it knows of the game, and `Play` comes too, but only by its second name.
void add_assertions(Compiler& compiler, bool has_game);
// Declares `Play` and the names of the rooms.
void add_names_for_playing(Compiler& compiler, const stand_in::Program& game);

class Assertions {
 public:
  // It must outlive all calls of the engine.
  explicit Assertions(Engine& engine);
  Assertions(const Assertions&) = delete;
  Assertions& operator=(const Assertions&) = delete;

  // Why the test has failed, if it has, given the error that it ended with.
  std::optional<Diagnostic> judge(const std::optional<Diagnostic>& error) const;

 private:
  // Of an Assert.Fails that is about the rest of the test.
  struct Expectation {
    std::string error;
    std::vector<StackFrame> stack;
  };

  template <typename Struct>
  void bind(Engine& engine, const std::string& name);

  std::optional<Expectation> expectation_;
};

}  // namespace ccs::tools
