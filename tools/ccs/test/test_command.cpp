// ccs test: finds the tests, runs each with the modules that it needs, and reports.
#include <fmt/core.h>

#include <map>

#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/test/discovery.h"
#include "tools/ccs/test/test_session.h"
#include "tools/cli/compiling/loader.h"
#include "tools/cli/running/engine_flags.h"
#include "tools/cli/running/locals_on_error.h"
#include "tools/cli/running/package_flags.h"

namespace ccs::tools {
namespace {

constexpr std::chrono::seconds kDefaultTestTime{10};

class TestCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option(
        "PATH", paths_,
        "Test files, folders to search (this one by default), and modules from elsewhere");
    app.add_option("--filter", filters_, "Run only the tests with this in their file or name")
        ->type_name("TEXT");
    add_choice(app, "--format", {"text", "tap", "junit"}, format_, "How results are written");
    app.add_option("--coverage", coverage_path_,
                   "Write the modules' line coverage for lcov, and print a summary")
        ->type_name("FILE");
    app.add_flag("-g", shows_locals_, kLocalsHelp);
    engine_flags_.declare_lazy_imports(app);
    engine_flags_.declare(app);
    flags_.declare(app);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    if (is_standard_output(coverage_path_) && (format_ == "tap" || format_ == "junit")) {
      throw bad_call(fmt::format(
          "--format {} needs standard output to itself; give --coverage a file", format_));
    }
    console.reserve_output_for(coverage_path_);
    flags_.add_settings_near(paths_);
    EngineOptions options = engine_flags_.engine_options(console);
    options.random_seed = options.random_seed.value_or(0);
    const TestOperands operands = sort_operands(paths_);
    const ModuleFolder::Setting setting = load(console, operands, options.lazy_imports);
    std::map<std::string, ModuleFolder> folders = open_folders(operands.tests, setting);

    const std::unique_ptr<TestReport> report = make_test_report(format_, console);
    TestSession session({console, options, package_flags_.to_load(), shows_locals_,
                         coverage_path_.empty() ? nullptr : &coverage_},
                        *report, filters_);
    for (auto& [path, folder] : folders) session.check_modules(folder);
    for (const std::string& path : operands.tests) {
      session.run_file(path, folders.at(std::string(folder_of(path))));
    }
    for (auto& [path, folder] : folders) {
      if (const std::optional<Diagnostic> warning = folder.take_warning()) console.report(*warning);
    }
    report->finish(fmt::format("{}{} passed, {} failed\n",
                               coverage_path_.empty() ? "" : coverage_.summary(), session.passed(),
                               session.failed()));
    if (!coverage_path_.empty()) console.write(coverage_path_, coverage_.lcov());
    if (session.passed() + session.failed() == 0) {
      throw no_tests(filters_.empty() ? "the test files have no tests"
                                      : "no test matches --filter");
    }
    return session.failed() == 0 ? ExitStatus::Success : ExitStatus::TestFailed;
  }

 private:
  static Failure no_tests(std::string message) {
    return {ExitStatus::BadInput, {diagnose(Problem::NoTests, std::move(message))}};
  }

  ModuleFolder::Setting load(Console& console, const TestOperands& operands, bool is_lazy) const {
    Loader loader(console, flags_);
    if (is_lazy) loader.offer_game_arrays(operands.tests);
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
    return setting;
  }

  std::map<std::string, ModuleFolder> open_folders(const std::vector<std::string>& tests,
                                                   const ModuleFolder::Setting& setting) {
    std::map<std::string, ModuleFolder> folders;
    for (const std::string& test : tests) {
      const std::string path(folder_of(test));
      folders.try_emplace(path, path, setting);
      refuse_to_overwrite({test, with_extension(test, ".ash")}, coverage_path_);
    }
    if (coverage_path_.empty()) return folders;
    for (const Script& script : setting.named_modules) coverage_.add_script(script);
    for (const auto& [path, folder] : folders) {
      refuse_to_overwrite(folder.files_read(), coverage_path_);
      for (const Script* script : folder.scripts()) coverage_.add_script(*script);
      for (const std::string& broken : folder.broken_scripts()) coverage_.leave_out(broken);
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
