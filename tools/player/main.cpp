// ccs-player: runs what `ccs export` has written. It links no compiler.
#include "ccscript/game_export.h"
#include "tools/cli/running/engine_flags.h"
#include "tools/cli/running/host_setup.h"
#include "tools/cli/running/interrupt_on_signal.h"
#include "tools/cli/running/package_flags.h"
#include "tools/cli/running/package_session.h"

namespace ccs::tools {
namespace {

class PlayerCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("OUT", folder_, "A folder from 'ccs export'")->required();
    add_number(app, "--frames", frames_, "Run this many frames, and stop");
    engine_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    GameExport game = console.take(read_export(folder_, linked_services()), ExitStatus::BadInput);
    Engine engine(engine_flags_.engine_options(console));
    bool has_errors = false;
    ScriptHostOptions options = host_options(console);
    options.report = [&](const Diagnostic& diagnostic) {
      console.report(diagnostic);
      has_errors = has_errors || diagnostic.severity == Severity::Error;
    };
    ScriptHost host(engine, std::move(options));
    furnish(engine, host, game.settings);
    const PackageSession packages(engine, console, {game.search, game.packages, &host});
    if (!host.load(game)) return ExitStatus::BadInput;

    play(engine, host);
    return has_errors ? ExitStatus::ScriptError : ExitStatus::Success;
  }

 private:
  void play(Engine& engine, ScriptHost& host) const {
    const InterruptOnSignal interrupt(engine);
    add_executor_factories(host);
    host.start();
    for (std::uint32_t done = 0; wants_frame(host, done, frames_) && !InterruptOnSignal::has_come();
         ++done) {
      host.frame();
    }
    host.stop();
  }

  std::string folder_;
  std::optional<std::uint32_t> frames_;
  EngineFlags engine_flags_;
};

}  // namespace
}  // namespace ccs::tools

int main(int argc, char** argv) {
  using namespace ccs::tools;
  return run_program(
      {"ccs-player", "Runs a game that 'ccs export' has written.", make_command<PlayerCommand>,
       "Without --frames, it runs one frame, and more while an entry is still starting. The exit\n"
       "status is 2 if a file has changed or is missing, and 3 after a script error."},
      {}, argc, argv);
}
