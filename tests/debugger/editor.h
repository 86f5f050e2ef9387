// The editor's end of the Debug Adapter Protocol. It waits for messages, and never for time. If the
// other end leaves too early, that is thrown, which fails the test.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/messages/message_stream.h"
#include "support/os/channel.h"

namespace ccs::test {

class Editor {
 public:
  // Sends `initialize`.
  explicit Editor(std::unique_ptr<Channel> channel);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  void write(std::string_view bytes) { channel_->write(bytes); }
  // The body of the response or, if the request has failed, "refused: " and the message.
  Json ask(const std::string& command, Json arguments = Json::object());
  // The body of the next event of this kind. It may have come already.
  Json await(const std::string& event);
  // Reads all that still comes. Says whether a script has stopped unawaited.
  bool stops_again();

  // Each breakpoint is a line, or a SourceBreakpoint. Gives their lines, with "?" after one that is
  // not verified.
  std::string set_breakpoints(const std::string& path, const std::vector<Json>& breakpoints);

  // Waits for a stop, and gives its reason and its innermost frame, as in "step main:4".
  std::string stop();
  std::string go(const std::string& command, int thread = 1);
  // As in "f:2 main:9". It also selects the frame at that level.
  std::string stack(int thread = 1, std::size_t level = 0);

  // The rest is about the selected frame.
  std::string evaluate(const std::string& expression, const char* context = "repl");
  int scope(const std::string& name);
  int reference_of(const std::string& expression);
  // Each as in "int x = 1".
  std::vector<std::string> variables(int reference, Json arguments = Json::object());
  std::string set(int reference, const std::string& name, const std::string& value);

  std::string output;  // Of all categories.

 private:
  bool receive(Json& message);

  std::unique_ptr<Channel> channel_;
  MessageReader reader_;
  std::deque<Json> events_;
  int requests_ = 0;
  int received_ = 0;
  int frame_ = 0;
};

}  // namespace ccs::test
