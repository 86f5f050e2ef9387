// ccs test: finds the tests, runs each with the modules that it needs, and reports.
#include <fmt/core.h>

#include <map>

#include "ags/stand_in/play/testing.h"
#include "ccscript/project_settings.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/game/game_flags.h"
#include "tools/ccs/test/discovery.h"
#include "tools/ccs/test/exploring.h"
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
        "A Game.agf, test files, folders to search (this one by default), and other modules");
    app.add_option("--filter", filters_, "Run only the tests with this in their file or name")
        ->type_name("TEXT");
    add_choice(app, "--format", {"text", "tap", "junit"}, format_, "How results are written");
    app.add_option("--coverage", coverage_path_,
                   "Write the modules' line coverage for lcov, and print a summary")
        ->type_name("FILE");
    profile_.declare_sampling(app);
    CLI::Option* explore = app.add_flag("--explore", explores_,
                                        "Run no tests, but play the game at random to find errors");
    add_number(app, "--steps", steps_,
               "How many steps --explore takes; by default 2000, for at most 30 seconds", 1)
        ->needs(explore);
    app.add_flag("-g", shows_locals_, kLocalsHelp);
    engine_flags_.declare_lazy_imports(app);
    engine_flags_.declare(app);
    flags_.declare(app);
    game_flags_.declare(app);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    if (std::ranges::any_of(outputs(), is_standard_output) &&
        (format_ == "tap" || format_ == "junit")) {
      throw bad_call(fmt::format(
          "--format {} needs standard output to itself; give --coverage or --profile-out a file",
          format_));
    }
    for (const std::string& output : outputs()) console.reserve_output_for(output);
    const std::optional<std::string> named = take_project_operand();
    flags_.add_settings_near(paths_);
    EngineOptions options = engine_flags_.engine_options(console);
    options.random_seed = options.random_seed.value_or(0);
    const TestOperands operands = explores_ ? TestOperands() : sort_operands(paths_);
    const std::optional<std::string> project = named ? named : project_around(operands, options);
    const ModuleFolder::Setting setting = project ? load_game(*project, console, operands)
                                                  : load(console, operands, options.lazy_imports);
    std::map<std::string, ModuleFolder> folders = open_folders(operands.tests, setting);

    const std::unique_ptr<TestReport> report = make_test_report(format_, console);
    const TestRunner runner{console,
                            options,
                            package_flags_.to_load(),
                            shows_locals_,
                            coverage_path_.empty() ? nullptr : &coverage_,
                            profile_,
                            setting.game};
    TestSession session(runner, *report, filters_, project_without_header_);
    const std::string explored = explores_ ? explore_game(runner, *project, steps_, session) : "";
    for (auto& [path, folder] : folders) session.check_modules(folder);
    for (const std::string& path : operands.tests) {
      session.run_file(path, folders.at(std::string(folder_of(path))));
    }
    for (auto& [path, folder] : folders) {
      if (const std::optional<Diagnostic> warning = folder.take_warning()) console.report(*warning);
    }
    report->finish(fmt::format("{}{}{} passed, {} failed\n",
                               coverage_path_.empty() ? "" : coverage_.summary(), explored,
                               session.passed(), session.failed()));
    if (!coverage_path_.empty()) console.write(coverage_path_, coverage_.lcov());
    profile_.report(console);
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

  std::array<std::string, 2> outputs() const { return {coverage_path_, profile_.path()}; }
  void protect(const std::vector<std::string>& inputs) const {
    for (const std::string& output : outputs()) refuse_to_overwrite(inputs, output);
  }

  // Its folder is searched, unless other paths are given.
  std::optional<std::string> take_project_operand() {
    const auto operand = std::ranges::find_if(paths_, is_project_file);
    if (operand == paths_.end()) return std::nullopt;
    std::string project = std::move(*operand);
    paths_.erase(operand);
    if (paths_.empty() && !folder_of(project).empty()) paths_.emplace_back(folder_of(project));
    // The settings are this project's, wherever the tests lie.
    flags_.add_settings(project);
    return project;
  }

  // Whoever names modules, packages or --lazy-imports wants to test those without the game.
  std::optional<std::string> project_around(const TestOperands& operands,
                                            const EngineOptions& options) {
    const std::optional<std::string> project = find_project(paths_.empty() ? "." : paths_.front());
    if (explores_ && !project) throw bad_call("--explore needs a project; name its Game.agf");
    const bool wants_modules = !operands.modules.empty() || options.lazy_imports ||
                               package_flags_.names_any() || flags_.ignores_settings;
    if (project && !wants_modules && flags_.api_header.empty()) project_without_header_ = *project;
    return explores_ || (!wants_modules && !flags_.api_header.empty()) ? project : std::nullopt;
  }

  void check_tests(const TestOperands& operands, Console& console) const {
    if (operands.tests.empty() && !explores_)
      throw no_tests("there is no file named *_test.asc to run");
    for (const std::string& path : operands.tests) {
      if (!is_regular_file(path)) console.take(read_file(path), ExitStatus::BadInput);
    }
  }

  ModuleFolder::Setting load_game(const std::string& project, Console& console,
                                  const TestOperands& operands) {
    if (!operands.modules.empty()) {
      throw bad_call(
          fmt::format("a project has its own modules, and '{}' is no test file or folder",
                      operands.modules.front()));
    }
    const stand_in::Program& game =
        game_.emplace(game_flags_.open(project, flags_, package_flags_, console));
    check_tests(operands, console);
    protect(game.files);
    // The Editor does not write tests, so they are not in the game's code page.
    ModuleFolder::Setting setting{
        stand_in::compiler_for_tests(game), flags_.encoding, {}, {}, &game};
    for (const std::string& path : game.files) setting.named_files.insert(canonical_path(path));
    for (const Script* script : game.scripts()) {
      // The author has not written that one.
      if (!coverage_path_.empty() && script->name != "_GlobalVariables.asc")
        coverage_.add_script(*script);
    }
    for (const auto& [name, lines] : game.dialog_lines) coverage_.place_in(name, game.path, lines);
    return setting;
  }

  // With an API header, modules get the stand-in's default game. Objects and packages cannot.
  ModuleFolder::Setting load(Console& console, const TestOperands& operands, bool is_lazy) {
    const bool has_game = !flags_.api_header.empty() && !package_flags_.names_any() &&
                          std::ranges::none_of(operands.modules, [](const std::string& path) {
                            return compiled_kind_of_file(path).has_value();
                          });
    flags_.strip = flags_.strip && !has_game;
    Loader loader(console, flags_, has_game ? stand_in::for_stand_in({}) : CompileOptions());
    if (has_game) {
      loader.adapt_api_header([this](SourceFile header) {
        game_ = stand_in::default_program(flags_.applied_to(),
                                          stand_in::open_api_header(std::move(header)));
        return game_->headers.front();
      });
    }
    if (is_lazy || has_game) loader.offer_game_arrays(operands.tests);
    loader.add_packages(package_flags_.headers(console));
    std::vector<Script> modules = loader.load(operands.modules);
    ModuleFolder::Setting setting{loader.compiler(), flags_.encoding, std::move(modules), {}};
    if (game_) setting.game = &*game_;
    for (const std::string& path : loader.files_read()) {
      setting.named_files.insert(canonical_path(path));
    }
    check_tests(operands, console);
    protect(loader.files_read());
    return setting;
  }

  std::map<std::string, ModuleFolder> open_folders(const std::vector<std::string>& tests,
                                                   const ModuleFolder::Setting& setting) {
    std::map<std::string, ModuleFolder> folders;
    for (const std::string& test : tests) {
      const std::string path(folder_of(test));
      folders.try_emplace(path, path, setting);
      protect({test, with_extension(test, ".ash")});
    }
    for (const auto& [path, folder] : folders) protect(folder.files_read());
    if (coverage_path_.empty()) return folders;
    for (const Script& script : setting.named_modules) coverage_.add_script(script);
    for (const auto& [path, folder] : folders) {
      for (const Script* script : folder.scripts()) coverage_.add_script(*script);
      for (const std::string& broken : folder.broken_scripts()) coverage_.leave_out(broken);
    }
    return folders;
  }

  std::vector<std::string> paths_;
  std::vector<std::string> filters_;
  std::string format_;
  std::string coverage_path_;
  std::string project_without_header_;
  bool explores_ = false;
  std::optional<std::uint32_t> steps_;
  bool shows_locals_ = false;
  EngineFlags engine_flags_{kDefaultTestTime};
  CompilerFlags flags_;
  GameFlags game_flags_;
  PackageFlags package_flags_;
  std::optional<stand_in::Program> game_;
  Coverage coverage_;
  ProfileFlags profile_;
};

}  // namespace

const CommandInfo kTestCommand = {
    "test", "Run the tests of scripts", make_command<TestCommand>,
    "Runs each function test_* of each file *_test.asc in a fresh engine, with the modules beside\n"
    "it. In a project, each gets a freshly started game under a stand-in for AGS's engine.\n"
    "--time-limit is for each test, and 10 seconds by default.\n"
    "The exit status is 1 if any test fails or does not compile, and 2 for a bad call or if there\n"
    "is no test."};

}  // namespace ccs::tools
