// The file of `ccs host --self-test`. It is written at each stage, so that it also tells of a run
// that hangs or is killed.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "ccscript/script_host.h"
#include "tools/cli/console.h"

namespace ccs::tools {

class SelfTest {
 public:
  // With an empty path, nothing is written.
  SelfTest(Console& console, std::string path) : console_(console), path_(std::move(path)) {}

  void enter(std::string_view stage) { write("running", stage, {}); }
  void fail(std::string_view stage, const Diagnostic& error);
  // Says whether it has passed. `errors` are those that the ScriptHost has reported.
  bool conclude(const ScriptHost& host, const Diagnostics& errors);

 private:
  void write(std::string_view status, std::string_view stage, std::string_view message);

  Console& console_;
  std::string path_;
};

}  // namespace ccs::tools
