// ccs play: builds a project's scripts into a copy of its packed game, and starts AGS's engine.
#include <fmt/core.h>

#include <csignal>

#include "ags/bundle/bundle.h"
#include "ccscript/debug_server.h"
#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/os/programs.h"
#include "tools/ccs/build/building.h"
#include "tools/ccs/build/game_folders.h"
#include "tools/ccs/build/play_folder.h"
#include "tools/ccs/build/play_reports.h"
#include "tools/ccs/commands.h"

namespace ccs::tools {
namespace {

Failure cannot_play(std::string message, std::string hint) {
  Diagnostic error = diagnose(Problem::CannotPlay, std::move(message));
  if (!hint.empty()) error.notes.push_back({std::move(hint)});
  return {ExitStatus::BadInput, {std::move(error)}};
}

// Only on Windows can it be started as it is.
std::string engine_from_editor(const std::string& main_file, const GameData& data) {
  const std::string beside =
      join_paths(folder_of(main_file), "../Windows/" + std::string(file_name(main_file)));
  for (const std::string& file : {main_file, beside}) {
    std::string engine = own_engine_of(file, data);
    if (kIsWindows && extension_of(engine) == ".exe") return engine;
  }
  return {};
}

// `own` is the one that the game came with, or empty.
std::string choose_ags_engine(const std::string& named, const std::string& own, Dialect dialect) {
  if (!named.empty()) {
    if (std::optional<std::string> found = find_program(named)) return *std::move(found);
    throw cannot_play(fmt::format("there is no program '{}'", named), "");
  }
  if (!own.empty()) return own;
  for (const std::string name : {"ags", "acwin", "scummvm"}) {
    if (name == "scummvm" && dialect == Dialect::Ags4) continue;  // It plays only older games.
    if (std::optional<std::string> found = find_program(name)) return *std::move(found);
  }
  throw cannot_play(dialect == Dialect::Ags4 ? "AGS's engine is not on the PATH"
                                             : "neither AGS's engine nor ScummVM is on the PATH",
                    "name the program with 'engine = FILE' in ccs.ini, or with --ags-engine");
}

std::vector<std::string> arguments_for(const std::string& engine, std::vector<std::string> own,
                                       const std::string& folder, const std::string& main_file) {
  const std::string real = canonical_path(folder);
  if (ascii::lower(engine).find("scummvm", folder_of(engine).size()) == std::string::npos) {
    own.push_back(real + '/' + std::string(file_name(main_file)));
  } else {
    own.insert(own.end(), {"--path=" + real, "--auto-detect"});
  }
  return own;
}

class PlayCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("PROJECT", project_, kProjectHelp);
    app.add_option("ARGUMENT", arguments_, "For AGS's engine; put -- before them");
    app.add_option("--ags-engine", engine_, "AGS's engine, or ScummVM")->type_name("FILE");
    app.add_option("--packed-game", packed_,
                   "The game to play, in place of the Editor's last build")
        ->type_name("DIR");
    app.add_option("-o,--output", output_,
                   "The folder to play in; .ccs-play in the project by default")
        ->type_name("DIR");
    vm_.declare(app);
    app.add_flag("--watch", watches_,
                 "With --vm, put each script that is saved into the running game");
    CLI::Option* debug =
        app.add_flag("--debug", debugs_, "With --vm, let an editor attach to the game");
    app.add_option("--connection", connection_, "The name that it attaches to; 'game' by default")
        ->type_name("NAME")
        ->needs(debug);
    reports_.declare(app);
    flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    if (project_.starts_with('-'))
      arguments_.insert(arguments_.begin(), std::exchange(project_, ""));
    check_options();
    if (debugs_) vm_.add_debugger();
    project_ = locate_project(project_);
    OpenProject open = flags_.open(project_, console, watches_ ? &watched_ : nullptr);
    const ProjectSettings& settings = open.settings;
    if (packed_.empty()) packed_ = settings.packed_game;
    // They are for the engine that the settings name.
    if (engine_.empty() || settings.ags_engine.empty()) {
      arguments_.insert(arguments_.begin(), settings.ags_engine_arguments.begin(),
                        settings.ags_engine_arguments.end());
    }

    const std::string packed =
        packed_.empty() ? locate_editors_build(open.project) : locate_packed_game(packed_, console);
    const std::string engine =
        choose_ags_engine(engine_.empty() ? settings.ags_engine : engine_,
                          engine_from_editor(packed, open_game_in_place(packed, console).data),
                          open.options.compile.dialect);

    PlayFolder folder(output_.empty() ? std::string(folder_of(project_)) + ".ccs-play" : output_,
                      open.project);
    const std::string main_file = folder.link_to(packed);
    const auto open_game = [&, program = read_program(engine)] {
      PackedGame game = open_game_in_place(main_file, console);
      game.ags_engine = program;
      game.data_fingerprint = folder.data_fingerprint();
      return game;
    };
    auto variables = reports_.begin(open.project, folder.path());
    if (debugs_) variables[bundle::kConnectionVariable] = connection_;
    if (debugs_ && console.is_supervised()) variables[bundle::kWaitVariable] = "1";
    const ExitStatus status =
        vm_.build(std::move(open), open_game(), folder.path(), watches_, console);
    if (status != ExitStatus::Success) return status;

    console.print(fmt::format("playing {} with {}\n", packed, engine));
    console.flush();
    // Without this, the plugin's messages would go nowhere.
    if (kIsWindows && vm_.is_wanted()) arguments_.emplace_back("--console-attach");
    const std::vector<std::string> arguments =
        arguments_for(engine, arguments_, folder.path(), main_file);
    const bool stays = watches_ || reports_.are_wanted() || debugs_ || console.is_supervised();
    // Ctrl-C ends the game, whose reports are still wanted. The game would inherit SIG_IGN.
    if (stays) std::signal(SIGINT, [](int) {});
    ChildProgram child;
    if (const std::error_code error =
            stays ? child.start(engine, arguments, variables) : hand_over_to(engine, arguments)) {
      throw cannot_play(fmt::format("cannot start '{}': {}", engine, error.message()), "");
    }
    while (watched_.wait_for_change([&] { return has_ended(child, console); }))
      build_again(open_game, folder.path(), console);
    reports_.write(project_, folder.path(), console);
    return static_cast<ExitStatus>(child.poll().value_or(0));
  }

 private:
  void check_options() const {
    if (!vm_.is_wanted() && (watches_ || debugs_ || reports_.are_wanted()))
      throw bad_call("only our VM can reload, debug, profile or cover a game's scripts; add --vm");
    if (watches_ && reports_.wants_coverage())
      throw bad_call("an edit moves the lines that --coverage counts; leave out --watch");
  }

  // A game that an editor has cancelled gets some time to end by itself.
  bool has_ended(ChildProgram& child, const Console& console) {
    constexpr int kPatience = 15;
    if (console.is_cancelled()) child.terminate(++requests_to_end_ > kPatience);
    return child.poll().has_value();
  }

  void build_again(const std::function<PackedGame()>& open_game, const std::string& folder,
                   Console& console) {
    try {
      OpenProject open = flags_.open(project_, console, &watched_);
      vm_.build(std::move(open), open_game(), folder, true, console);
    } catch (const Failure& failure) {
      console.report(failure.diagnostics);
    }
    console.flush();
  }

  std::string project_;
  std::vector<std::string> arguments_;
  std::string engine_;
  std::string packed_;
  std::string output_;
  bool watches_ = false;
  bool debugs_ = false;
  std::string connection_ = DebugServerOptions().connection;
  int requests_to_end_ = 0;
  VmBuilder vm_;
  PlayReports reports_;
  ProjectFlags flags_;
  WatchedFiles watched_;
};

}  // namespace

const CommandInfo kPlayCommand = {
    "play", "Build an AGS project's scripts, and play the game with them",
    make_command<PlayCommand>,
    "It takes all but the scripts from the Editor's last build, which it does not change. It then\n"
    "starts the engine that ccs.ini names, the game's own, or ags or scummvm from the PATH, and\n"
    "ends with that program's exit status."};

}  // namespace ccs::tools
