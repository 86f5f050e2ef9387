// ccs build: every script of an AGS project to a folder of objects, or into a packed game.
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/build/building.h"
#include "tools/ccs/build/game_folders.h"
#include "tools/ccs/commands.h"

namespace ccs::tools {
namespace {

class BuildCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("PROJECT", project_, kProjectHelp);
    app.add_option("-o,--output", output_, "Where to write the objects")->type_name("DIR");
    app.add_option("--into", game_, "Put the objects into this copy of the packed game")
        ->type_name("DIR");
    app.add_flag("--watch", watches_, "Build again whenever a file is saved");
    vm_.declare(app);
    flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    if (!output_.empty() && !game_.empty()) throw bad_call("give either -o or --into");
    if (vm_.is_wanted() && game_.empty())
      throw bad_call("--vm needs the packed game; add --into FOLDER, or use 'ccs play --vm'");
    project_ = locate_project(project_);
    if (!game_.empty()) game_ = locate_copy_of_game(game_, project_, console);
    if (const auto danger = find_danger_to_editors_game(output_, project_))
      console.report(as_warning(*danger));
    if (!watches_ || !is_regular_file(project_)) return build(console, nullptr);
    bool is_first = true;
    for (WatchedFiles watched;; watched.wait_for_change()) {
      try {
        build(console, &watched);
      } catch (const Failure& failure) {
        if (is_first && has(failure.diagnostics, Problem::BadCall)) throw;
        console.report(failure.diagnostics);
      }
      is_first = false;
      console.flush();
      console.tell("waiting for changes\n");
    }
  }

 private:
  ExitStatus build(Console& console, WatchedFiles* watched) {
    OpenProject open = flags_.open(project_, console, watched);
    if (game_.empty()) {
      const std::string usual = std::string(folder_of(project_)) + "Compiled/Scripts";
      return build_to_folder(open, output_.empty() ? usual : output_, console);
    }
    if (watched != nullptr) watched->add(game_);
    return vm_.build(std::move(open), open_game_in_place(game_, console), folder_holding(game_),
                     watches_, console);
  }

  std::string project_;
  std::string output_;
  std::string game_;
  bool watches_ = false;
  VmBuilder vm_;
  ProjectFlags flags_;
};

}  // namespace

const CommandInfo kBuildCommand = {
    "build", "Compile all the scripts of an AGS project", make_command<BuildCommand>,
    "Modules, dialogs and rooms each become an object with the name that AGS's engine loads, by\n"
    "default in the project's Compiled/Scripts. Only what has changed is compiled again. Options\n"
    "replace what ccs.ini says, and that replaces the project's own settings."};

}  // namespace ccs::tools
