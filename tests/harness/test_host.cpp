#include "tests/harness/test_host.h"

#include "support/diagnostics.h"

namespace ccs::test {

std::string thrown_by(const std::function<void()>& action) {
  try {
    action();
    return {};
  } catch (const Error& error) {
    return error.diagnostics().front().id;
  }
}

Compiler compiler_for(const Engine& engine, Dialect dialect) {
  Compiler compiler = standard_compiler(dialect);
  if (Diagnostics errors = compiler.add_header({"host.ash", engine.script_header()});
      has_errors(errors)) {
    throw Error(std::move(errors));
  }
  return compiler;
}

TestHost::TestHost(EngineOptions options, Dialect dialect) : dialect_(dialect) {
  options.display = [this](std::string_view line) { output_.append(line) += '\n'; };
  engine_.emplace(std::move(options));
}

std::vector<Script> TestHost::compile_files(const std::vector<SourceFile>& files) const {
  return compile_all(files, compiler_for(*engine_, dialect_));
}

Script TestHost::compile(std::string text, std::string path) const {
  return compile_files({{std::move(path), std::move(text)}}).front();
}

ModuleId TestHost::link(std::string text) { return link_all(engine(), {compile(std::move(text))}); }

std::string TestHost::call(ModuleId module, std::string_view function) {
  return take_output(engine().call<void>(module, function));
}

std::string TestHost::run_script(std::string text, std::string_view function) {
  const Result<std::vector<ModuleId>> modules = engine().link({compile(std::move(text))});
  return modules ? call(modules->front(), function) : error_of(modules);
}

std::string TestHost::run(const std::string& statements) {
  return run_script("void main() {\n" + statements + "\n}", "main");
}

}  // namespace ccs::test
