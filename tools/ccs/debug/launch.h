// Runs a command of `ccs` for the `launch` request, on a thread of its own in this process.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "debugger/adapter/client.h"
#include "tools/cli/command.h"

namespace ccs::tools {

struct LaunchPlan {
  // From the request's arguments. It changes to their folder, and refuses what makes no sense.
  explicit LaunchPlan(const Json& given);

  std::vector<std::string> arguments;  // Of `ccs`.
  std::string source_folder;
  bool debugs;
  bool plays;                 // The scripts run in AGS's engine, which is another process.
  std::string connection;     // To that, if it is debugged.
  bool lacks_frames = false;  // It is a game that will end once it has started.
};

class Launch final : private Supervisor {
 public:
  Launch(const LaunchPlan& plan, std::shared_ptr<debugger::Debugger> debugger,
         debugger::Client& client);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  // Cancels the command, and ends the process if the command does not heed that.
  ~Launch();

  // Says whether, within that time, the command has come to its scripts or to its end. Refuses if
  // it has failed before them.
  bool wait_until_ready(std::chrono::milliseconds time);
  // For when the request has its response. The editor is then told of the command's end.
  void announce();
  void cancel();

 private:
  void run(const std::vector<std::string>& arguments);
  void print(Stream stream, std::string_view bytes) override;
  void take(Engine& engine) override;
  bool has_cancelled() const override { return is_cancelled_; }
  void report_end();

  std::shared_ptr<debugger::Debugger> debugger_;
  debugger::Client& client_;
  std::atomic<bool> is_cancelled_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_ready_ = false;
  bool is_announced_ = false;
  std::optional<int> status_;
  std::string first_error_;
  std::thread thread_;
};

}  // namespace ccs::tools
