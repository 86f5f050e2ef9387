// The compiler's other ways in: files that include each other, and the input of a console.
#include "ccscript/console_compiler.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/running.h"

namespace ccs::test::fuzz {
namespace {

// The parts are the files "0", "1" and so on.
bool compile_with_includes(std::string_view bytes) {
  const std::vector<std::string> files = parts_of(bytes);
  const auto resolve = [&](const std::string& name, const std::string&) -> Result<SourceFile> {
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (name == std::to_string(i)) return SourceFile{name, files[i]};
    }
    return Diagnostic{.id = "missing", .message = "there is no such file"};
  };
  // Compiling the standard headers would take nearly all the time.
  CompileOptions options{.standard_headers = false, .resolve_include = resolve};
  if (bytes.size() % 2 != 0)
    options.enabled_warnings = {warning_ids().begin(), warning_ids().end()};
  return examine(Compiler(options).compile({"0", files.front()}));
}

Inputs include_seeds() {
  return {
      "#include \"1\"\r\nint f() { return N + g(); }\n#include \"2\"\f"
      "#define N 1\n#include \"2\"\n#include \"0\"\f"
      "#module Two\nstruct S { int n; };\rint g() { return N; }",
      "\"__NEWSCRIPTSTART_a.ash\"\n#ifndef X\n#include \"1\"\n#endif\nint b;\f"
      "/* Marked. */\n\"__NEWSCRIPTSTART_b.ash\"\nint a;"};
}

// Each part is an input. What compiles must link, but for imports that nothing defines.
bool type_at_console(std::string_view bytes) {
  ConsoleCompiler console(standard_compiler());
  Engine engine(tight_limits());
  engine.bind(ConsoleCompiler::kShowText, [](std::string_view) {});
  engine.bind(ConsoleCompiler::kShowInt, [](int) {});
  engine.bind(ConsoleCompiler::kShowFloat, [](float) {});
  engine.bind(ConsoleCompiler::kShowString, [](std::string_view) {});
  engine.bind(ConsoleCompiler::kShowObject, [](const Object&) {});

  bool all_ran = true;
  for (const std::string& text : parts_of(bytes)) {
    static_cast<void>(console.judge(text));
    const Result<ConsoleCompiler::Input> input = console.compile({"<console>", text});
    const Result<std::vector<ModuleId>> linked =
        examine(input) ? engine.link({input->script}) : input.diagnostics();
    if (!linked) {
      require(linked.diagnostics().front().id != "invalid-bytecode",
              "the compiler's code is valid");
      all_ran = false;
      continue;
    }
    console.keep();
    all_ran = examine(engine.call<void>(linked->front(), ConsoleCompiler::kEntry)) && all_ran;
  }
  return all_ran;
}

Inputs console_seeds() {
  return {"int n = 2\fint f() { return n; }\ffloat n = 1.5; n; f()\f#define A 1\fdo f(); while (0)",
          "managed struct S { String s; S* next; bool b[2]; import void M(); }\fvoid S::M() {}\f"
          "delegate void D()\fS* s = new S; D d = s.M; d(); s; d; new S[3]\fif (s) {} else s.M()"};
}

}  // namespace

const Target kInclude = {"include", compile_with_includes, include_seeds};
const Target kConsole = {"console", type_at_console, console_seeds};

}  // namespace ccs::test::fuzz
