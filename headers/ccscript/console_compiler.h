// Compiles what is typed at a console, such as `ccs repl`: declarations and statements in any
// order. Each input becomes a Script of its own, to be linked into the engine that has the earlier
// ones.
//
// A name can be declared again. Later input then sees the new meaning, and earlier code keeps the
// old. Only std::bad_alloc is ever thrown.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "ccscript/compiler.h"

namespace ccs {

class ConsoleCompiler {
 public:
  // Each Script exports this function, which runs the input's statements and initial values.
  static constexpr std::string_view kEntry = "<input>";
  // kEntry shows the value of each expression, and a newline, through the kShow functions. The host
  // binds them after taking its script_header(), as scripts cannot declare them.
  static constexpr std::string_view kShowText = "__Builtin_ShowText";      // (std::string_view)
  static constexpr std::string_view kShowInt = "__Builtin_ShowInt";        // (int)
  static constexpr std::string_view kShowFloat = "__Builtin_ShowFloat";    // (float)
  static constexpr std::string_view kShowString = "__Builtin_ShowString";  // (std::string_view)
  static constexpr std::string_view kShowObject = "__Builtin_ShowObject";  // (Object)

  enum class Completeness {
    Complete,    // Or has an error that no further line can fix. A last ';' is optional.
    MayGetElse,  // Complete, but it ends in an `if` that an `else` could follow.
    Incomplete,
  };

  struct Input {
    Script script;
    bool declares = false;  // If false, its module can be unlinked once it has run.
    bool replaces = false;  // It gives an earlier name a new meaning.
  };

  // Input sees the compiler's headers.
  explicit ConsoleCompiler(Compiler compiler);

  Completeness judge(std::string_view text) const;

  // Later input does not see this input's declarations until keep() is called.
  Result<Input> compile(SourceFile input);
  // Keeps the declarations of the last input that compiled. Its Script must have been linked.
  void keep();

 private:
  Compiler kept_;
  Compiler latest_;
  std::vector<std::shared_ptr<const void>>
      inputs_;  // All that are kept. Those two own only the last.
  std::uint32_t serial_ = 0;
};

}  // namespace ccs
