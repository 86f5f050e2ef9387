#include "tools/ccs/debug/launch.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <utility>

#include "support/ascii.h"
#include "support/os/channel.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/os/process.h"
#include "tools/ccs/commands.h"

namespace ccs::tools {
namespace {

std::string default_command_for(const std::string& program) {
  if (ascii::lower(program).ends_with("_test.asc")) return "test";
  if (!is_folder(program)) return "run";
  return find_in_any_case(program + '/', "Game.agf") ? "run" : "host";
}

// Line by line, so that no character is cut in two.
void pass_on_output(Channel& captured, debugger::Client& client) {
  std::array<char, 4096> buffer{};
  std::string text;
  while (const std::size_t count = captured.read(buffer.data(), buffer.size())) {
    text.append(buffer.data(), count);
    const std::size_t end = text.size() > 16 * buffer.size() ? text.size() : text.rfind('\n') + 1;
    client.output("stdout", std::string_view(text).substr(0, end));
    text.erase(0, end);
  }
  client.output("stdout", text);
}

}  // namespace

LaunchPlan::LaunchPlan(const Json& given)
    : debugs(!debugger::field<bool>(given, "noDebug").value_or(false)) {
  using debugger::field, debugger::refuse;
  const std::string folder = field<std::string>(given, "cwd").value_or(".");
  if (!change_folder(folder)) refuse("there is no folder '{}'", folder);
  std::string program = join_paths(is_absolute(folder) ? folder : canonical_path("."),
                                   debugger::required_field<std::string>(given, "program"));
  if (!is_regular_file(program) && !is_folder(program))
    refuse("there is no file or folder '{}'", program);
  const std::string command =
      field<std::string>(given, "command").value_or(default_command_for(program));
  plays = command == "play";
  if (command != "run" && command != "test" && command != "host" && !plays)
    refuse("'command' is run, test, host or play, and not '{}'", command);
  if (command == "run" && is_folder(program))
    program = find_in_any_case(program + '/', "Game.agf").value_or(program);
  source_folder = is_folder(program) ? program : std::string(folder_of(program));

  arguments = {command};
  if (command == "test" && debugs) arguments.emplace_back("--time-limit=0");
  if (plays) arguments.insert(arguments.end(), {program, "--vm"});
  if (plays && debugs) {
    connection = fmt::format("launch-{:08x}", std::random_device()());
    arguments.insert(arguments.end(), {"--debug", "--connection", connection});
  }
  for (std::string& argument :
       field<std::vector<std::string>>(given, "args").value_or(std::vector<std::string>()))
    arguments.push_back(std::move(argument));
  const auto sets_frames = [](const std::string& word) { return word.starts_with("--frames"); };
  lacks_frames = command == "run" && extension_of(program) == ".agf" &&
                 std::ranges::none_of(arguments, sets_frames);
  if (!plays) arguments.push_back(program);
}

Launch::Launch(const LaunchPlan& plan, std::shared_ptr<debugger::Debugger> debugger,
               debugger::Client& client)
    : debugger_(std::move(debugger)),
      client_(client),
      is_ready_(plan.plays && !plan.debugs),
      thread_([this, arguments = plan.arguments] { run(arguments); }) {}

Launch::~Launch() {
  constexpr std::chrono::seconds kGrace{3};
  cancel();
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, kGrace, [&] { return status_.has_value(); })) std::_Exit(0);
  lock.unlock();
  thread_.join();
}

void Launch::cancel() {
  if (is_cancelled_.exchange(true)) return;
  debugger_->interrupt();
  debugger_->disconnect();
  debugger_->start();
}

// A package or AGS's engine may write to the standard streams itself.
void Launch::run(const std::vector<std::string>& arguments) {
  const std::array commands = {kRunCommand, kTestCommand, kHostCommand, kPlayCommand};
  int status = static_cast<int>(ExitStatus::BadInput);
  try {
    const std::unique_ptr<Channel> captured = capture_standard_output();
    const std::jthread reader([&] { pass_on_output(*captured, client_); });
    status = run_arguments({"ccs", "", nullptr}, commands, arguments, this);
    captured->close();
  } catch (const std::system_error& error) {
    print(Stream::Errors, fmt::format("error: cannot start the program: {}\n", error.what()));
  }
  const std::lock_guard lock(mutex_);
  status_ = status;
  if (is_announced_) report_end();
  changed_.notify_all();
}

void Launch::print(Stream stream, std::string_view bytes) {
  client_.output(stream == Stream::Output ? "stdout" : "stderr", bytes);
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  const std::lock_guard lock(mutex_);
  if (stream == Stream::Errors && first_error_.empty() && line.find("error[") != std::string::npos)
    first_error_ = line;
}

// The editor's breakpoints are answered once the scripts are linked.
void Launch::take(Engine& engine) {
  debugger_->attach(engine).check();
  {
    const std::lock_guard lock(mutex_);
    is_ready_ = true;
    changed_.notify_all();
  }
  debugger_->wait_for_start();
}

bool Launch::wait_until_ready(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, time, [&] { return is_ready_ || status_; })) return false;
  if (is_ready_ || status_ == 0) return true;
  throw debugger::Refusal(first_error_.empty()
                              ? fmt::format("the program has ended with status {}", *status_)
                              : first_error_);
}

void Launch::announce() {
  const std::lock_guard lock(mutex_);
  is_announced_ = true;
  if (status_) report_end();
}

void Launch::report_end() {
  client_.notify("exited", {{"exitCode", *status_}});
  client_.notify("terminated");
}

}  // namespace ccs::tools
