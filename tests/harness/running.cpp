#include "tests/harness/running.h"

#include "tests/harness/tiers.h"

#include <fmt/core.h>

#include <stdexcept>

namespace ccs::test {
namespace {

std::string errors_in(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::Error) text += to_text(diagnostic);
  }
  return text;
}

struct Outcome {
  std::string text;
  std::size_t live_objects = 0;

  bool operator==(const Outcome&) const = default;
};

Outcome run_on(EngineKind kind, const std::vector<Script>& scripts, EngineOptions options) {
  std::string output;
  options.display = [&](std::string_view line) { output.append(line) += '\n'; };
  Engine engine(on_tier(kind, std::move(options)));
  const std::string result = describe(engine.call(link_all(engine, scripts), "main"));
  return {output + result, engine.count_live_objects()};
}

}  // namespace

const Compiler& standard_compiler(Dialect dialect) {
  static const Compiler kAgs3({.dialect = Dialect::Ags3});
  static const Compiler kAgs4({.dialect = Dialect::Ags4});
  return dialect == Dialect::Ags3 ? kAgs3 : kAgs4;
}

std::vector<Script> compile_all(const std::vector<SourceFile>& files, Compiler compiler) {
  std::vector<Script> scripts;
  Diagnostics of_headers;
  for (const SourceFile& file : files) {
    if (file.path.ends_with(".ash")) {
      for (Diagnostic& found : compiler.add_header(file)) of_headers.push_back(std::move(found));
      continue;
    }
    Result<Script> script = compiler.compile(file);
    if (!script) {
      of_headers.insert(of_headers.end(), script.diagnostics().begin(), script.diagnostics().end());
      throw std::runtime_error(errors_in(of_headers));
    }
    scripts.push_back(*std::move(script));
  }
  return scripts;
}

Script compile(std::string text, Dialect dialect) {
  return compile_all({{"test.asc", std::move(text)}}, standard_compiler(dialect)).front();
}

ModuleId link_all(Engine& engine, std::vector<Script> scripts) {
  const Result<std::vector<ModuleId>> modules = engine.link(std::move(scripts));
  if (!modules) throw std::runtime_error(errors_in(modules.diagnostics()));
  return modules->back();
}

std::string link_errors(std::vector<Script> scripts) {
  return errors_in(Engine().link(std::move(scripts)).diagnostics());
}

std::string describe(const Result<std::int32_t>& result) {
  return result ? std::to_string(*result) : to_text(result.diagnostics().front());
}

std::string run(const std::vector<Script>& scripts, const EngineOptions& options) {
  const Outcome expected = run_on(EngineKind::Reference, scripts, options);
  for (const EngineKind kind : all_tiers()) {
    if (kind == EngineKind::Reference) continue;
    const Outcome actual = run_on(kind, scripts, options);
    if (actual == expected) continue;
    throw std::runtime_error(fmt::format(
        "the reference tier leaves {} objects, and gives:\n{}\nthe {} tier leaves {}, and "
        "gives:\n{}",
        expected.live_objects, expected.text, name_of(kind), actual.live_objects, actual.text));
  }
  return expected.text;
}

std::string translations(std::vector<Script> scripts) {
  Engine engine;
  return engine.list_translations(link_all(engine, std::move(scripts)));
}

}  // namespace ccs::test
