// ccs test: finds the tests, runs each with the modules that it needs, and reports.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/files.h"
#include "support/paths.h"
#include "tools/ccs_commands.h"
#include "tools/engine_flags.h"
#include "tools/loader.h"
#include "tools/locals_on_error.h"
#include "tools/test/discovery.h"
#include "tools/test/module_folder.h"
#include "tools/test/test_runner.h"

namespace ccs::tools {
namespace {

constexpr std::chrono::seconds kDefaultTestTime{10};

// All the tests of one command.
class TestSession {
 public:
  TestSession(TestRunner runner, TestReport& report, const std::vector<std::string>& filters)
      : runner_(std::move(runner)), report_(report), filters_(filters) {}

  void run_file(const std::string& path, ModuleFolder& folder) {
    if (was_interrupted_) return;
    const Result<std::vector<Script>> program = folder.program_for(path);
    if (!program) return fail_file({path, "", program.diagnostics()}, folder);
    runner_.console.report(program.diagnostics());

    const std::vector<std::string> names = tests_in(program->back());
    if (names.empty()) {
      runner_.console.report(Diagnostic{
          Severity::Warning, kNoTests, "no function's name begins with 'test_'", {path}});
    }
    for (const std::string& name : names) {
      if (was_interrupted_ || !is_wanted(path + ": " + name)) continue;
      const TestResult result = runner_.run(*program, name);
      if (result.name.empty()) return fail_file(result, folder);
      if (ended_in(result, "missing-import")) runner_.console.report(folder.take_errors());
      was_interrupted_ = ended_in(result, "interrupted");
      add(result);
    }
  }

  std::size_t passed = 0;
  std::size_t failed = 0;

 private:
  static bool ended_in(const TestResult& result, std::string_view id) {
    return !result.errors.empty() && result.errors.front().id == id;
  }

  bool is_wanted(const std::string& title) const {
    return filters_.empty() || std::ranges::any_of(filters_, [&](const std::string& filter) {
             return title.find(filter) != std::string::npos;
           });
  }

  // A module that does not compile is the likely cause.
  void fail_file(TestResult result, ModuleFolder& folder) {
    const Diagnostics causes = folder.take_errors();
    result.errors.insert(result.errors.begin(), causes.begin(), causes.end());
    runner_.console.report(result.errors);
    add(result);
  }

  void add(const TestResult& result) {
    ++(result.errors.empty() ? passed : failed);
    report_.add(result);
  }

  TestRunner runner_;
  TestReport& report_;
  const std::vector<std::string>& filters_;
  bool was_interrupted_ = false;
};

class TestCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.optional_operands(
        "PATH", paths_,
        "Test files, folders to search (this one by default), and modules from elsewhere");
    options.list("--filter", "TEXT", filters_,
                 "Run only the tests with this in their file or name");
    options.choice("--format", {"text", "tap", "junit"}, format_, "How results are written");
    options.text("--coverage", "FILE", coverage_path_,
                 "Write the modules' line coverage for lcov, and print a summary");
    options.flag("-g", shows_locals_, kLocalsHelp);
    engine_flags_.declare_lazy_imports(options);
    engine_flags_.declare(options);
    flags_.declare(options);
    package_flags_.declare(options);
  }

  ExitStatus run(Console& console) override {
    EngineOptions options = engine_flags_.engine_options(console);
    options.random_seed = options.random_seed.value_or(0);
    const TestOperands operands = sort_operands(paths_);
    const ModuleFolder::Setting setting = load(console, operands, options.lazy_imports);
    std::map<std::string, ModuleFolder> folders = open_folders(operands.tests, setting);

    const std::unique_ptr<TestReport> report = make_test_report(format_, console);
    TestSession session({console, options, package_flags_.to_load(), shows_locals_,
                         coverage_path_.empty() ? nullptr : &coverage_},
                        *report, filters_);
    for (const std::string& path : operands.tests) {
      session.run_file(path, folders.at(std::string(folder_of(path))));
    }
    for (auto& [path, folder] : folders) {
      if (const std::optional<Diagnostic> warning = folder.take_warning()) console.report(*warning);
    }
    report->finish(fmt::format("{}{} passed, {} failed\n",
                               coverage_path_.empty() ? "" : coverage_.summary(), session.passed,
                               session.failed));
    if (!coverage_path_.empty()) console.write(coverage_path_, coverage_.lcov());
    if (session.passed + session.failed == 0) {
      throw no_tests(filters_.empty() ? "the test files have no tests"
                                      : "no test matches --filter");
    }
    return session.failed == 0 ? ExitStatus::Success : ExitStatus::TestFailed;
  }

 private:
  static Failure no_tests(std::string message) {
    return {ExitStatus::BadInput, {{.id = kNoTests, .message = std::move(message)}}};
  }

  ModuleFolder::Setting load(Console& console, const TestOperands& operands, bool is_lazy) const {
    Loader loader(console, flags_);
    if (is_lazy) loader.offer_game_arrays();
    loader.add_packages(package_flags_.headers(console));
    std::vector<Script> modules = loader.load(operands.modules);
    ModuleFolder::Setting setting{loader.compiler(), flags_.encoding, std::move(modules), {}};
    for (const std::string& path : loader.files_read()) {
      setting.named_files.insert(canonical_path(path));
    }
    if (operands.tests.empty()) throw no_tests("there is no file named *_test.asc to run");
    for (const std::string& path : operands.tests) {
      if (!is_regular_file(path)) console.take(read_file(path), ExitStatus::BadInput);
    }
    refuse_to_overwrite(loader.files_read(), coverage_path_);
    refuse_to_overwrite(operands.tests, coverage_path_);
    return setting;
  }

  std::map<std::string, ModuleFolder> open_folders(const std::vector<std::string>& tests,
                                                   const ModuleFolder::Setting& setting) {
    std::map<std::string, ModuleFolder> folders;
    for (const std::string& test : tests) {
      const std::string path(folder_of(test));
      folders.try_emplace(path, path, setting);
    }
    if (coverage_path_.empty()) return folders;
    for (const Script& script : setting.named_modules) coverage_.add_script(script);
    for (const auto& [path, folder] : folders) {
      refuse_to_overwrite(folder.files_read(), coverage_path_);
      for (const Script* script : folder.scripts()) coverage_.add_script(*script);
    }
    return folders;
  }

  std::vector<std::string> paths_;
  std::vector<std::string> filters_;
  std::string format_;
  std::string coverage_path_;
  bool shows_locals_ = false;
  EngineFlags engine_flags_{kDefaultTestTime};
  CompilerFlags flags_;
  PackageFlags package_flags_;
  Coverage coverage_;
};

}  // namespace

const CommandInfo kTestCommand = {
    "test", "Run the tests of scripts", make_command<TestCommand>,
    "Runs each function test_* of each file *_test.asc in a fresh engine, with the modules beside\n"
    "it. --time-limit is for each test, and 10 seconds by default.\n"
    "The exit status is 1 if any test fails or does not compile, and 2 for a bad call or if there\n"
    "is no test."};

}  // namespace ccs::tools
