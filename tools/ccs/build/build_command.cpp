// ccs build: every script of an AGS project to a folder of objects.
#include <fmt/core.h>

#include "ccscript/project.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/build/compiler_stamp.h"
#include "tools/ccs/build/object_folder.h"
#include "tools/ccs/commands.h"
#include "tools/cli/compiling/compiler_flags.h"

namespace ccs::tools {
namespace {

class FolderHost : public BuildHost {
 public:
  FolderHost(ObjectFolder& folder, Console& console) : folder_(folder), console_(console) {}

  std::optional<Script> find(const ObjectKey& key) override { return folder_.find(key); }
  void keep(const ObjectKey& key, const Script& script) override { folder_.keep(key, script); }
  bool has_better(const ObjectKey& key, const Script& script) override {
    return folder_.has_better(key, script);
  }
  void report(const Diagnostic& diagnostic) override { console_.report(diagnostic); }
  void progress(const ObjectKey& key, std::size_t done, std::size_t total) override {
    console_.show_progress(fmt::format("[{}/{}] {}", done + 1, total, key.name));
  }

 private:
  ObjectFolder& folder_;
  Console& console_;
};

Failure no_api_header(Dialect dialect) {
  Diagnostic error = diagnose(Problem::NoApiHeader,
                              "a game needs AGS's own API header; give it with --api-header FILE");
  error.notes.push_back({fmt::format(
      "this game needs that of AGS {}, which is part of AGS's source: https://raw."
      "githubusercontent.com/adventuregamestudio/ags/{}/Editor/AGS.Editor/Resources/agsdefns.sh",
      static_cast<int>(dialect), dialect == Dialect::Ags3 ? "master" : "ags4")});
  return {ExitStatus::BadInput, {error}};
}

class BuildCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("PROJECT", project_, "Game.agf, or the folder that holds it")->required();
    app.add_option("-o,--output", output_, "Where to write the objects")->type_name("DIR");
    add_number(app, "-j,--jobs", jobs_, "Compile N scripts at once; by default one a processor");
    app.add_option("--plugin-header", plugin_headers_, "The script header of a plugin")
        ->type_name("FILE");
    app.add_option("--override-version", version_, "What #ifver compares with")
        ->type_name("VERSION");
    flags_.declare_for_project(app);
  }

  ExitStatus run(Console& console) override {
    const Project project =
        console.take(Project::load(project_, flags_.encoding), ExitStatus::BadInput);
    const BuildOptions options = build_options(project, console);
    if (output_.empty()) output_ = std::string(folder_of(project.path())) + "Compiled/Scripts";

    ObjectFolder folder(output_, kCompilerStamp);
    FolderHost host(folder, console);
    const BuildSummary summary = project.build(options, host);
    folder.finish(summary);

    if (summary.up_to_date > 0) console.print(fmt::format("{} up to date\n", summary.up_to_date));
    console.print(fmt::format("{} compiled, {} failed\n", summary.compiled, summary.failed));
    return summary.succeeded ? ExitStatus::Success : ExitStatus::CompileError;
  }

 private:
  BuildOptions build_options(const Project& project, Console& console) const {
    const auto read_header = [&](const std::string& path) {
      const std::string bytes = console.take(read_file(path), ExitStatus::BadInput);
      return console.take(project.decode(path, bytes), ExitStatus::BadInput);
    };
    CompileOptions compile = project.options();
    compile.version = version_;
    compile = flags_.applied_to(std::move(compile), project_warning_ids());
    if (flags_.api_header.empty()) throw no_api_header(compile.dialect);

    BuildOptions options{std::move(compile), read_header(flags_.api_header), {}, jobs_.value_or(0)};
    for (const std::string& path : plugin_headers_) {
      options.plugin_headers.push_back(read_header(path));
    }
    return options;
  }

  std::string project_;
  std::string output_;
  std::optional<std::uint32_t> jobs_;
  std::vector<std::string> plugin_headers_;
  std::string version_;
  CompilerFlags flags_;
};

}  // namespace

const CommandInfo kBuildCommand = {
    "build", "Compile all the scripts of an AGS project", make_command<BuildCommand>,
    "Modules, dialogs and rooms each become an object with the name that the engine loads, by\n"
    "default in the project's Compiled/Scripts. Only what has changed is compiled again. The\n"
    "project's own settings hold unless an option replaces them; --api-header is always needed."};

}  // namespace ccs::tools
