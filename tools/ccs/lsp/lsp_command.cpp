// ccs lsp: a thread reads the messages, so that the server can tell whether more are waiting.
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/lsp/server.h"
#include "tools/cli/running/host_setup.h"

namespace ccs::tools {
namespace {

class Inbox {
 public:
  using Batch = std::vector<MessageReader::Message>;

  // Returns after the last message, as nothing could interrupt a read.
  void fill(MessageReader reader) {
    for (bool is_last = false; !is_last;) {
      std::optional<MessageReader::Message> message = reader.next();
      is_last = !message || (lsp::field(message->json, "/method") == "exit" &&
                             lsp::field(message->json, "/id").is_null());
      const std::lock_guard lock(mutex_);
      if (message) messages_.push_back(*std::move(message));
      is_closed_ = is_last;
      arrival_.notify_one();
    }
  }

  // Empty if none has come in that time, and nothing if none ever will.
  std::optional<Batch> take(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    if (patience.count() > 0) {
      arrival_.wait_for(lock, patience, [&] { return !messages_.empty() || is_closed_; });
    }
    if (messages_.empty() && is_closed_) return std::nullopt;
    return std::exchange(messages_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrival_;
  Batch messages_;
  bool is_closed_ = false;
};

void make_absolute(std::string& path, Console& console) {
  if (path.empty()) return;
  console.take(size_of_file(path), ExitStatus::BadInput);
  path = join_paths(canonical_path("."), path);
}

class LspCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_flag("--stdio", is_on_stdio_, "Speak on standard input and output, as it always does");
    app.add_option("--plugin-header", plugin_headers_, "For a game, the script header of a plugin")
        ->type_name("FILE");
    app.add_option("--header", headers_, "Outside a game, a header that every script sees")
        ->type_name("FILE");
    declare_event_option(app, events_);
    flags_.declare(app);
    packages_.declare(app);
  }

  ExitStatus run(Console& console) override {
    make_absolute(flags_.api_header, console);
    for (std::string& path : plugin_headers_) make_absolute(path, console);
    for (std::string& path : headers_) make_absolute(path, console);
    const lsp::Setup setup{console, flags_, plugin_headers_, headers_, events_, packages_};
    lsp::Server server(setup, [&](const Json& message) {
      try {
        console.print_verbatim(frame_message(message));
        console.flush();
      } catch (const Failure&) {
        // The editor has gone, so the input is about to end too.
      }
    });

    Inbox inbox;
    std::thread reader([&] { inbox.fill(MessageReader::of_standard_input()); });
    while (const std::optional<Inbox::Batch> batch = inbox.take(server.patience())) {
      if (batch->empty()) {
        server.work();
      } else {
        server.handle(*batch);
      }
    }
    reader.join();
    if (!server.exit_status()) server.settle();
    return static_cast<ExitStatus>(server.exit_status().value_or(1));
  }

 private:
  std::vector<std::string> plugin_headers_;
  std::vector<std::string> headers_;
  std::vector<std::string> events_;
  bool is_on_stdio_ = true;
  CompilerFlags flags_;
  PackageFlags packages_;
};

}  // namespace

const CommandInfo kLspCommand = {
    "lsp", "Serve an editor through the Language Server Protocol", make_command<LspCommand>,
    "An editor starts it. It finds the game, the entries or the loose scripts that each file "
    "belongs\n"
    "to, with their settings. The exit status is 1 unless the editor has shut it down."};

}  // namespace ccs::tools
