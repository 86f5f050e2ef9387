// ccs debug: a server of the Debug Adapter Protocol. It starts or finds the program, and leaves all
// other requests to a Session, here or in the program's own process.
#include <optional>

#include "ags/project/dialog_lines.h"
#include "ags/stand_in/play/session.h"
#include "ccscript/debug_server.h"
#include "ccscript/project_settings.h"
#include "debugger/adapter/session.h"
#include "support/os/channel.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/debug/launch.h"
#include "tools/ccs/debug/relay.h"

namespace ccs::tools {
namespace {

// Tells the session where the sources lie, and where in Game.agf the lines of dialogs do.
void add_sources(Json& arguments, const std::string& folder) {
  arguments["cwd"] = folder;
  const std::optional<std::string> path = find_project(folder);
  if (!path) return;
  const Result<std::string> bytes = read_file(*path);
  const Result<project::Game> game =
      bytes ? project::read_game(*path, *bytes, "") : bytes.diagnostics();
  if (!game) return;
  for (const project::Dialog& dialog : game->dialogs) {
    Json lines = Json::array();
    for (const project::FilePosition& start : dialog.line_starts) lines.push_back(start.line);
    arguments["embeddedFiles"].push_back(
        {{"name", project::file_of(dialog)}, {"path", *path}, {"lines", std::move(lines)}});
  }
}

class DebugAdapter {
 public:
  void serve() {
    MessageReader input(
        [&](char* buffer, std::size_t size) { return editor_->read(buffer, size); });
    session_.serve(input, [&](const Json& request) { answer(request); });
  }

 private:
  void answer(const Json& request) {
    const std::string command = debugger::command_of(request);
    if (command == "launch" || command == "attach") {
      if (launch_ || relay_) debugger::refuse("this session has a program already");
      return command == "launch" ? launch(request) : attach(request);
    }
    if (command == "terminate") return terminate(request);
    if (command == "disconnect") {
      relay_.reset();
      if (launch_) launch_->cancel();
    }
    if (relay_ && relay_->forward(request)) return;
    session_.answer(request);
    const bool sets_up = command == "initialize" || command == "configurationDone" ||
                         command.ends_with("Breakpoints");
    if (sets_up && !launch_) earlier_.push_back(request);
  }

  void launch(Json request) {
    constexpr std::chrono::milliseconds kPause{20};
    const LaunchPlan plan(debugger::arguments_of(request));
    add_sources(request["arguments"], plan.source_folder);
    if (!plan.debugs) debugger_->disconnect();
    if (plan.lacks_frames)
      client_->on_log(R"(the game only starts; to run frames, add "args": ["--frames", "2400"])");
    launch_.emplace(plan, debugger_, *client_);
    try {
      while (!relay_ && !launch_->wait_until_ready(kPause)) {
        if (plan.connection.empty()) continue;
        if (auto channel = connect_locally(plan.connection))
          relay_.emplace(std::move(*channel), *client_, earlier_, nullptr);
      }
      if (!relay_ || !relay_->forward(request)) session_.answer(request);
    } catch (const debugger::Refusal& refusal) {
      client_->decline(request, refusal.what());
      launch_->cancel();
    }
    launch_->announce();
  }

  void attach(Json request) {
    const Json& arguments = debugger::arguments_of(request);
    const std::string folder = debugger::field<std::string>(arguments, "cwd").value_or(".");
    Result<std::unique_ptr<Channel>> channel =
        connect_locally(debugger::field<std::string>(arguments, "connection")
                            .value_or(DebugServerOptions().connection));
    if (!channel) {
      debugger::refuse("{}; start the game with 'ccs play --vm --debug', or call serve_debugger",
                       channel.diagnostics().front().message);
    }
    add_sources(request["arguments"], is_absolute(folder) ? folder : canonical_path(folder));
    relay_.emplace(std::move(*channel), *client_, earlier_,
                   [this] { client_->notify("terminated"); });
    if (!relay_->forward(request)) debugger::refuse("the program has ended");
  }

  // A program that was attached to is only let go.
  void terminate(const Json& request) {
    client_->respond(request);
    relay_.reset();
    if (launch_) return launch_->cancel();
    client_->notify("terminated");
  }

  std::unique_ptr<Channel> editor_ = take_standard_streams();
  std::shared_ptr<debugger::Client> client_ =
      std::make_shared<debugger::Client>([this](std::string_view bytes) { editor_->write(bytes); });
  std::shared_ptr<debugger::Debugger> debugger_ = std::make_shared<debugger::Debugger>(
      debugger::Options{.call_time_limit = DebugServerOptions().call_time_limit,
                        .harmless_error = std::string(stand_in::kGameEnded)});
  debugger::Session session_{debugger_, client_};
  std::vector<Json> earlier_;
  std::optional<Launch> launch_;
  std::optional<Relay> relay_;  // Last: a game that is stopped cannot end.
};

class DebugCommand : public Command {
 public:
  void declare(CLI::App& /*app*/) override {}

  ExitStatus run(Console& /*console*/) override {
    DebugAdapter().serve();
    return ExitStatus::Success;
  }
};

}  // namespace

const CommandInfo kDebugCommand = {
    "debug", "Debug scripts for an editor", make_command<DebugCommand>,
    "It speaks the Debug Adapter Protocol on standard input and output, so an editor starts it."};

}  // namespace ccs::tools
