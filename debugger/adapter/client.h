// The editor's end of the Debug Adapter Protocol. Any thread may send it messages.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "debugger/core/debugger.h"
#include "debugger/refusal.h"
#include "support/json.h"

namespace ccs::debugger {

// A field of a message. Nothing if it is missing or null. Refuses one of another type.
template <typename T>
std::optional<T> field(const Json& object, const char* name) try {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? std::nullopt
                                                   : std::make_optional<T>(found->get<T>());
} catch (const Json::exception&) {
  refuse("'{}' has the wrong type", name);
}

template <typename T>
T required_field(const Json& object, const char* name) {
  std::optional<T> value = field<T>(object, name);
  if (!value) refuse("'{}' is missing", name);
  return *std::move(value);
}

// Empty unless the message is a request.
std::string command_of(const Json& message);
const Json& arguments_of(const Json& request);

class Client final : public Listener {
 public:
  explicit Client(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  // Gives the message its number.
  void send(Json message);
  void respond(const Json& request, Json body = Json::object());
  void decline(const Json& request, const std::string& reason);
  void notify(std::string_view event, Json body = Json::object());
  // The category is "stdout", "stderr", or "console" for what the debugger says.
  void output(std::string_view category, std::string_view text);
  // Keeps back the messages of other threads.
  std::unique_lock<std::recursive_mutex> hold() { return std::unique_lock(mutex_); }

  Json describe(const BreakpointStatus& status) const;

  void on_stop(const StopCause& cause) override;
  void on_log(const std::string& line) override { output("console", line + '\n'); }
  void on_breakpoint(const BreakpointStatus& changed) override;

  // What the editor calls the first line and the first column.
  std::atomic<int> first_line = 1;
  std::atomic<int> first_column = 1;

 private:
  std::recursive_mutex mutex_;
  std::function<void(std::string_view)> write_;
  std::int64_t last_number_ = 0;
};

}  // namespace ccs::debugger
