// Answers one editor's requests with a Debugger. It only translates, and whoever owns it has
// started or found the program: `launch` and `attach` here both mean that this is done.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "debugger/adapter/client.h"
#include "debugger/core/debugger.h"
#include "support/messages/message_stream.h"

namespace ccs::debugger {

class Session {
 public:
  Session(std::shared_ptr<Debugger> debugger, std::shared_ptr<Client> client);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Gives each request to `answer`, until the input ends or one is `disconnect`. What that throws
  // becomes the response.
  void serve(MessageReader& input, const std::function<void(const Json&)>& answer);
  void answer(const Json& request);

 private:
  void initialize(const Json& request);
  void begin(const Json& request);
  void finish_configuration(const Json& request);
  void set_breakpoints(const Json& request);
  void set_function_breakpoints(const Json& request);
  void replace_breakpoints(const Json& request, const std::string& path);
  void set_exception_breakpoints(const Json& request);
  void pause(const Json& request);
  void go_on(const Json& request);
  void threads(const Json& request);
  void exception_info(const Json& request);
  void disconnect(const Json& request);

  std::shared_ptr<Debugger> debugger_;
  std::shared_ptr<Client> client_;
  bool has_begun_ = false;
  bool is_configured_ = false;
};

}  // namespace ccs::debugger
