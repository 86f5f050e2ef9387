// The Language Server Protocol, 3.17, without its transport. The caller hands over the messages
// that have come, and lets the server work while there are none.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/messages/message_stream.h"
#include "tools/ccs/lsp/publisher.h"

namespace ccs::lsp {

class Server {
 public:
  using Message = MessageReader::Message;

  Server(const Setup& setup, std::function<void(const Json&)> send);

  // A request is not carried out if a later message of the batch cancels it.
  void handle(const std::vector<Message>& batch);

  // How long to wait for a message before calling work().
  std::chrono::milliseconds patience() const;
  // Does one short piece of what is left to do, or else looks for files that have changed.
  void work() { step(false); }
  // Does all that is left.
  void settle();

  // Once the client has asked the server to exit.
  std::optional<int> exit_status() const { return exit_status_; }

 private:
  enum class Stage { New, Running, ShutDown };

  void handle(const Json& message, bool is_cancelled);
  Json answer(const std::string& method, const Json& params);
  Json initialize(const Json& params);
  void take_notice(const std::string& method, const Json& params);
  void step(bool blocks);
  void look_at_disk();
  // Logs what the action throws.
  void guarded(const std::function<void()>& action);
  void notify(const char* method, Json params);
  void fail(const Json& id, ErrorCode code, const std::string& message);

  std::function<void(const Json&)> send_;
  Session session_;
  Publisher publisher_;
  Stage stage_ = Stage::New;
  std::optional<int> exit_status_;
  bool has_stale_colours_ = false;  // A header has changed, and so may any script's names.
  int requests_sent_ = 0;
};

}  // namespace ccs::lsp
