// Source text, and format strings.
#include "ags/project/unseen_names.h"
#include "ccscript/source_text.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/running.h"

namespace ccs::test::fuzz {
namespace {

// The verifier is the oracle for the compiler's output. Imports may well be missing.
bool compile_and_verify(const Compiler& compiler, const SourceFile& file) {
  const Result<Script> script = compiler.compile(file);
  if (!examine(script)) return false;
  Engine engine(tight_limits());
  const Result<std::vector<ModuleId>> modules = engine.link({*script});
  for (const Diagnostic& error : modules.diagnostics()) {
    require(!error.id.starts_with("invalid-"), "compiled code passes: " + to_text(error));
  }
  if (modules) examine(engine.call(modules->front(), "game_start"));
  return true;
}

// With the optional warnings, as for a game that groups operators from the right.
Compiler fussy_compiler(Dialect dialect) {
  return Compiler({.dialect = dialect,
                   .left_to_right = false,
                   .enabled_warnings = {warning_ids().begin(), warning_ids().end()}});
}

// As a build does when another script of the game lacks a name.
void search_for_names(const SourceFile& file) {
  const project::BuildPlan plan{.headers = {project::Input{}},
                                .units = {{project::UnitKind::Module, "fuzz.o", {file}, 1}},
                                .files = {}};
  project::UnseenNames names(plan);
  for (const std::string name : {"game_start", "a", "i", "x"}) {
    Diagnostic error{.id = "undeclared-name", .message = "'" + name + "' is not declared"};
    names.amend(error);
  }
}

// Up to a form feed, the text is a header.
bool run_source(std::string_view bytes) {
  Result<SourceFile> file = decode_source("fuzz.asc", bytes);
  if (!examine(file)) return false;
  search_for_names(*file);
  const std::size_t header_end = file->text.find('\f');
  static const Compiler kFussy3 = fussy_compiler(Dialect::Ags3);
  static const Compiler kFussy4 = fussy_compiler(Dialect::Ags4);
  bool is_accepted = false;
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    Compiler compiler = standard_compiler(dialect);
    if (bytes.size() % 2 != 0) compiler = dialect == Dialect::Ags3 ? kFussy3 : kFussy4;
    if (header_end != std::string::npos) {
      examine(true, compiler.add_header({"fuzz.ash", file->text.substr(0, header_end)}));
    }
    is_accepted |= compile_and_verify(compiler, {file->path, file->text.substr(header_end + 1)});
  }
  return is_accepted;
}

// Each conversion meets each sort of argument, since the format can skip as many as it likes.
bool run_format(std::string_view bytes) {
  static const Script kScript = compile(R"(
    String main(String format) {
      return String.Format(format, 7, "text", 1.5, -2147483647 - 1, null, format, 1114112, 'é',
                           new int[2], 3.0e38, 2147483647, 0.0);
    })");
  // Our compiler has a parser of its own for the formats that it can see.
  const std::string call = "void f() { Display(\"" + std::string(bytes) + "\", 1, 2.0, \"3\"); }";
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    examine(standard_compiler(dialect).compile({"fuzz.asc", call}));
  }

  EngineOptions options = tight_limits();
  options.text = bytes.size() % 2 == 0 ? TextMode::Utf8 : TextMode::Bytes;
  Engine engine(options);
  return examine(engine.call<std::string>(link_all(engine, {kScript}), "main", std::string(bytes)));
}

// What the script tests pass to String.Format.
Inputs test_formats() {
  Inputs formats;
  for (const std::string& source : test_sources()) {
    for (std::size_t at = 0; (at = source.find("Format(\"", at)) != std::string::npos;) {
      at = source.find('"', at) + 1;
      formats.push_back(source.substr(at, source.find('"', at) - at));
    }
  }
  return formats;
}

}  // namespace

const Target kSource = {"source", run_source, test_sources};
const Target kFormat = {"format", run_format, test_formats};

}  // namespace ccs::test::fuzz
