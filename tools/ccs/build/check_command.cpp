// ccs check: a build of an AGS project that writes nothing.
#include <fmt/core.h>

#include <algorithm>

#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/wording.h"
#include "tools/ccs/build/building.h"
#include "tools/ccs/commands.h"

namespace ccs::tools {
namespace {

class CountingHost : public ConsoleHost {
 public:
  using ConsoleHost::ConsoleHost;

  void report(const Diagnostic& diagnostic) override {
    ++(is_error(diagnostic) ? errors : warnings);
    ConsoleHost::report(diagnostic);
  }

  std::size_t errors = 0;
  std::size_t warnings = 0;
};

class CheckCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", operands_,
                   "A project, or some of its scripts and headers; by default the nearest project");
    flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    const auto is_project = [](const std::string& path) {
      return is_folder(path) || extension_of(path) == ".agf";
    };
    const auto named = std::ranges::find_if(operands_, is_project);
    std::string project = named != operands_.end() ? *named : "";
    if (named != operands_.end()) operands_.erase(named);
    for (const std::string& file : operands_) {
      if (is_project(file)) throw bad_call("only one project can be checked at a time");
      if (!is_regular_file(file)) require_success(read_file(file));
    }
    if (is_folder(project)) project = find_project(project).value_or(project);
    if (project.empty() && !operands_.empty()) project = project_of(operands_.front());

    OpenProject open = flags_.open(locate_project(project), console);
    require_listed(open.project);
    open.options.reported_files = operands_;
    CountingHost host(console);
    const BuildSummary summary = open.project.build(open.options, host);
    console.print(fmt::format("{}, {}\n", count_of(host.errors, "error"),
                              count_of(host.warnings, "warning")));
    return summary.succeeded ? ExitStatus::Success : ExitStatus::CompileError;
  }

 private:
  static std::string project_of(const std::string& file) {
    if (std::optional<std::string> project = find_project(file)) return *std::move(project);
    throw bad_call(
        fmt::format("there is no Game.agf beside or above '{}'; name the project too, or use 'ccs "
                    "link' for loose scripts",
                    file));
  }

  void require_listed(const Project& project) const {
    if (operands_.empty()) return;
    const std::vector<std::string> files = project.files();
    for (const std::string& file : operands_) {
      if (std::ranges::any_of(
              files, [&](const std::string& listed) { return is_same_file(listed, file); }))
        continue;
      throw bad_call(fmt::format("{} does not list '{}'; add it to the game in the Editor",
                                 project.path(), file));
    }
  }

  std::vector<std::string> operands_;
  ProjectFlags flags_;
};

}  // namespace

const CommandInfo kCheckCommand = {"check",
                                   "Check an AGS project or one of its files, and write nothing",
                                   make_command<CheckCommand>,
                                   "It gives all the errors and warnings of a full build. A script "
                                   "or header is checked as part of\n"
                                   "its game, and only what concerns it is shown."};

}  // namespace ccs::tools
