#include "tools/ccs/test/test_session.h"

#include <algorithm>

#include "support/diagnostics.h"
#include "tools/ccs/test/discovery.h"

namespace ccs::tools {

// To the last error, if the file misses a name.
void TestSession::add_advice(Diagnostics& diagnostics) const {
  if (!has(diagnostics, Problem::UndeclaredName) && !has(diagnostics, Problem::UnresolvedImport))
    return;
  if (!unused_project_.empty() && has(diagnostics, Problem::UndeclaredName)) {
    // Hundreds of errors may have this one cause.
    diagnostics = {Diagnostic(*find_error(diagnostics))};
    diagnostics.back().notes.push_back(
        {"tests get the game of " + unused_project_ +
         " only with AGS's API header: put agsdefns.sh beside it, or name that with --api-header"});
    return;
  }
  std::vector<Note>& notes = diagnostics.back().notes;
  if (runner_.game != nullptr && !runner_.game->setup.is_default_game) {
    notes.push_back(
        {"a test sees what the game's headers declare, but not the variables and functions of a "
         "room"});
    return;
  }
  notes.push_back({"a module from another folder goes on the command line, before the tests"});
  if (runner_.options.lazy_imports || runner_.game != nullptr) return;
  notes.push_back({"one that uses the game engine needs --api-header"});
}

void TestSession::check_modules(ModuleFolder& folder) {
  for (const Diagnostics& errors : folder.take_syntax_errors()) {
    runner_.console.report(errors);
    add({find_error(errors)->place.file, "", errors});
  }
}

void TestSession::run_file(const std::string& path, ModuleFolder& folder) {
  if (was_interrupted_) return;
  const Result<std::vector<Script>> program = folder.program_for(path);
  if (!program) return fail_file({path, "", program.diagnostics()}, folder);
  // Tests that are hidden must not pass for tests that have passed.
  for (Diagnostic warning : program.diagnostics()) {
    if (!is(warning, Problem::TextAfterNul) || warning.place.file != path) continue;
    warning.severity = Severity::Error;
    return fail_file({path, "", {std::move(warning)}}, folder);
  }
  runner_.console.report(program.diagnostics());

  const std::vector<std::string> names = tests_in(program->back());
  if (names.empty()) {
    runner_.console.report(
        as_warning(diagnose(Problem::NoTests, "no function's name begins with 'test_'", {path})));
  }
  const std::string title_start = path + ": ";
  for (const std::string& name : names) {
    if (was_interrupted_ || !is_wanted(title_start + name)) continue;
    TestResult result = runner_.run(*program, name);
    if (result.name.empty()) return fail_file(std::move(result), folder);
    if (has(result.errors, Problem::MissingImport)) {
      runner_.console.report(folder.take_errors());
      Diagnostic& error = result.errors.back();
      if (const std::optional<Diagnostic> cause = folder.cause_of(error)) {
        error.message = "a module that the test needs does not compile";
        error.notes = {{"this is its first error", {cause->place.file, cause->place.line}}};
      } else {
        error.notes.push_back({"the test file can define a stand-in for it"});
      }
    }
    was_interrupted_ = has(result.errors, Problem::Interrupted);
    add(result);
  }
}

bool TestSession::is_wanted(const std::string& title) const {
  return filters_.empty() || std::ranges::any_of(filters_, [&](const std::string& filter) {
           return title.find(filter) != std::string::npos;
         });
}

// A module that does not compile is the likely cause.
void TestSession::fail_file(TestResult result, ModuleFolder& folder) {
  const Diagnostics causes = folder.take_errors();
  std::optional<Diagnostic> cause;
  std::erase_if(result.errors, [&](const Diagnostic& error) {
    const auto its = is(error, Problem::UnresolvedImport) ? folder.cause_of(error) : std::nullopt;
    if (its) cause = its;
    return its.has_value();
  });
  result.errors.insert(result.errors.begin(), causes.begin(), causes.end());
  if (!cause) add_advice(result.errors);
  runner_.console.report(result.errors);
  // It was shown with an earlier file.
  if (result.errors.empty() && cause) result.errors.push_back(*cause);
  add(result);
}

void TestSession::add(const TestResult& result) {
  ++(result.errors.empty() ? passed_ : failed_);
  report_.add(result);
}

}  // namespace ccs::tools
