#include "ccscript/debug_server.h"

#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "debugger/adapter/session.h"
#include "runtime/engine/engine_access.h"
#include "support/diagnostics.h"
#include "support/os/channel.h"

namespace ccs {
namespace {

class DebugServer {
 public:
  DebugServer(std::shared_ptr<debugger::Debugger> debugger, std::unique_ptr<LocalListener> listener)
      : debugger_(std::move(debugger)), listener_(std::move(listener)) {}
  DebugServer(const DebugServer&) = delete;
  DebugServer& operator=(const DebugServer&) = delete;
  ~DebugServer() { close(); }

  void close() {
    listener_->close();
    {
      const std::lock_guard lock(mutex_);
      is_closed_ = true;
      if (channel_ != nullptr) channel_->close();
    }
    // If a script is stopped, this call comes from an expression, which the thread waits for.
    if (thread_.joinable() && !debugger_->cause()) thread_.join();
  }

 private:
  void listen() {
    while (const std::shared_ptr<Channel> channel = listener_->accept()) {
      if (!talk_through(channel)) return;
      debugger::Session session(debugger_,
                                std::make_shared<debugger::Client>(
                                    [channel](std::string_view bytes) { channel->write(bytes); }));
      MessageReader input(
          [&](char* buffer, std::size_t size) { return channel->read(buffer, size); });
      session.serve(input, [&](const Json& request) { session.answer(request); });
      channel->close();
      talk_through(nullptr);
    }
  }

  bool talk_through(std::shared_ptr<Channel> channel) {
    const std::lock_guard lock(mutex_);
    channel_ = std::move(channel);
    return !is_closed_;
  }

  std::shared_ptr<debugger::Debugger> debugger_;
  std::unique_ptr<LocalListener> listener_;
  std::mutex mutex_;
  std::shared_ptr<Channel> channel_;
  bool is_closed_ = false;
  std::thread thread_{[this] { listen(); }};  // Last, as it uses the others.
};

}  // namespace

Result<void> serve_debugger(Engine& engine, const DebugServerOptions& options) {
  Extensions& extensions = extensions_of(engine);
  if (extensions.find<DebugServer>() != nullptr)
    return diagnose(Problem::CannotAttach, "the engine has a debug server already");
  Result<std::unique_ptr<LocalListener>> listener = listen_locally(options.connection);
  if (!listener) return listener.diagnostics();
  const auto debugger = std::make_shared<debugger::Debugger>(
      debugger::Options{.call_time_limit = options.call_time_limit, .may_be_in_plugin = true});
  if (Result<void> attached = debugger->attach(engine); !attached) return attached;
  extensions.add(std::make_shared<DebugServer>(debugger, std::move(*listener)),
                 Extensions::End::BeforeModules);
  if (options.waits_for_editor) debugger->wait_for_start();
  return {};
}

void close_debug_server(Engine& engine) {
  if (auto* server = extensions_of(engine).find<DebugServer>()) server->close();
}

}  // namespace ccs
