#include "ags/project/vm/stub_source.h"

#include <fmt/core.h>

#include "ags/bundle/stub_protocol.h"
#include "ags/project/generated_code.h"

namespace ccs::project {
namespace {

using bundle::Request;

// `place` may use `at`, and `prepare` comes before it.
std::string serve_access(Request read, std::string_view prepare, std::string_view place) {
  return fmt::format(
      "if (request == {0}) {{ {2} value = {3}; }}\n"
      "if (request == {1}) {{ {2} {3} = {4}(); }}\n",
      static_cast<int>(read), static_cast<int>(read) + 1, prepare, place, bundle::kTake);
}

std::string server(const Stub& stub) {
  std::string declarations = fmt::format(
      "import int {}();\nimport int {}(int value);\n"
      "struct ccscript_Words {{ int at[1024]; }};\nimport ccscript_Words game;\n",
      bundle::kTake, bundle::kResume);
  std::string accesses = serve_access(Request::ReadGame, "", "game.at[at]");
  if (stub.serves_system) {
    declarations += "import ccscript_Words system;\n";
    accesses += serve_access(Request::ReadSystem, "", "system.at[at]");
  }
  if (!stub.package_to_run.empty()) {
    declarations += "import int RunAGSGame(const string file, int mode, int data);\n";
    accesses += fmt::format("if (request == {}) return RunAGSGame({}, at, {}());\n",
                            static_cast<int>(Request::RunAgain),
                            string_literal(stub.package_to_run), bundle::kTake);
  }
  for (const auto& [read, type] :
       {std::pair{Request::ReadChar, "char"}, std::pair{Request::ReadShort, "short"},
        std::pair{Request::ReadInt, "int"}}) {
    declarations += fmt::format(
        "managed struct ccscript_{0}s {{ {0} at[4096]; }};\nimport ccscript_{0}s* {1}_{0}();\n",
        type, bundle::kTake);
    // AGS 4 reads no field straight off a plugin's result.
    accesses +=
        serve_access(read, fmt::format("ccscript_{0}s* object = {1}_{0}();", type, bundle::kTake),
                     "object.at[at]");
  }
  return fmt::format(R"({0}
int noloopcheck ccscript_serve(int request) {{
  while (request != {2}) {{
    int at = {4}();
    if (request == {3}) return at;
    int value;
    {1}
    request = {5}(value);
  }}
  return 0;
}}
)",
                     declarations, accesses, static_cast<int>(Request::Done),
                     static_cast<int>(Request::Result), bundle::kTake, bundle::kResume);
}

// AGS's VM passes an object through an int as it is, and arithmetic makes that the number which a
// script with an int there would have seen.
std::string forwarder(const std::string& name, const StubFunction& function,
                      const std::string& prologue) {
  std::string parameters;
  std::string key = function.script + ' ' + name;
  std::string arguments;
  for (std::size_t i = 0; i < std::max(function.types.size(), bundle::kMostArguments); ++i) {
    const bool is_declared = i < function.types.size();
    if (is_declared) parameters += fmt::format("{}int a{}", i > 0 ? ", " : "", i);
    if (i >= bundle::kMostArguments) continue;
    if (is_declared) (key += ' ') += function.types[i];
    arguments +=
        is_declared ? fmt::format(", a{}{}", i, function.types[i] == "int" ? " | 0" : "") : ", 0";
  }
  return fmt::format(R"(int {}({}) {{
  {}
  int ccscript_request = {}("{}"{});
  if (ccscript_request == {}) return 0;
  return ccscript_serve(ccscript_request);
}}
)",
                     name, parameters, prologue, bundle::kEnter, key, arguments,
                     static_cast<int>(Request::Done));
}

}  // namespace

std::string source_of(const Stub& stub) {
  std::string text = fmt::format(
      "import int {}(const string key, int a0, int a1, int a2, int a3, int a4);\n", bundle::kEnter);
  text += stub.serves ? server(stub) : "import int ccscript_serve(int request);\n";
  std::string prologue;
  if (!stub.room.empty()) {
    // AGS's engine keeps, saves and resets this variable by its own rules for a room's state.
    text += fmt::format("import void {}(const string room);\nint ccscript_has_state;\n",
                        bundle::kResetRoom);
    prologue =
        fmt::format(R"(if (ccscript_has_state == 0) {{ ccscript_has_state = 1; {}("{}"); }})",
                    bundle::kResetRoom, stub.room);
  }
  for (const auto& [name, function] : stub.functions) text += forwarder(name, function, prologue);
  return text;
}

}  // namespace ccs::project
