// A host with a debug server, whose scripts run on another thread, and an editor attached to it.
#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "ccscript/debug_server.h"
#include "ccscript/scheduler.h"
#include "tests/debugger/editor.h"
#include "tests/harness/files.h"
#include "tests/harness/test_host.h"

namespace ccs::test {

class DebuggedHost : public TestHost {
 public:
  // It collects at every allocation, so that a value that the debugger fails to keep shows.
  explicit DebuggedHost(EngineOptions options = {.collects_at_every_allocation = true},
                        Dialect dialect = Dialect::Ags4)
      : TestHost(std::move(options), dialect) {}
  ~DebuggedHost() {
    editor_.reset();
    if (thread_.joinable()) thread_.join();
  }

  // Links the script, starts the server and attaches.
  Editor& debug(const std::string& text) {
    module = link_all(engine(), {compile(text, folder.write("game.asc", text))});
    serve_debugger(engine(), {connection, false, call_time_limit}).check();
    return attach_editor();
  }
  Editor& attach_editor() {
    editor_.emplace(*connect_locally(connection));
    editor_->ask("attach");
    editor_->ask("configurationDone");
    return *editor_;
  }

  // By default, `main` runs as a task, and `tick` in each frame for which that waits.
  void play(std::function<void()> game = {}) {
    thread_ = std::thread([this, game = std::move(game)] {
      game ? game() : run_frames();
      close_debug_server(engine());
    });
  }
  // Detaches, and gives what the scripts have displayed and the id of any error.
  std::string finish() {
    editor_.reset();
    thread_.join();
    return output_;
  }
  // The usual start: stopped at the line.
  Editor& stop_at(int line, const std::string& text) {
    debug(text).set_breakpoints(path, {line});
    play();
    editor_->stop();
    return *editor_;
  }

  TemporaryFolder folder;
  const std::string path = folder.path("game.asc");
  const std::string connection = folder.path("socket");
  std::chrono::nanoseconds call_time_limit{};
  Scheduler scheduler{engine()};
  ModuleId module{};

 private:
  void run_frames() {
    output_ += error_of(engine().start<void>(module, "main"));
    while (!engine().tasks().empty()) {
      if (engine().has_function(module, "tick")) engine().call<void>(module, "tick").check();
      scheduler.advance([&](TaskId, const auto& progress) { output_ += error_of(progress); });
    }
  }

  std::optional<Editor> editor_;
  std::thread thread_;
};

}  // namespace ccs::test
