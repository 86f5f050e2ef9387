// `Assert`: what tests are compiled against, and what they are linked with. A failed assertion is
// the script error "assertion-failed", so it ends its test and has a place and a call stack.
#pragma once

#include <optional>
#include <string>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"

namespace ccs::tools {

// For Compiler::add_api_header.
SourceFile assert_header();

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

  std::optional<Expectation> expectation_;
};

}  // namespace ccs::tools
