#include "tools/ccs/debug/relay.h"

#include <chrono>
#include <utility>

#include "support/messages/message_stream.h"

namespace ccs::tools {

Relay::Relay(std::unique_ptr<Channel> channel, debugger::Client& client,
             const std::vector<Json>& earlier, std::function<void()> on_end)
    : channel_(std::move(channel)), client_(client) {
  constexpr std::chrono::seconds kPatience{10};
  for (const Json& request : earlier) send(request, true);
  std::unique_lock lock(mutex_);
  if (changed_.wait_for(lock, kPatience, [&] { return pending_.empty(); }) && !has_ended_) {
    on_end_ = std::move(on_end);
    return;
  }
  lock.unlock();
  close();
  debugger::refuse("the program does not answer; is another editor attached to it?");
}

void Relay::close() {
  {
    const std::lock_guard lock(mutex_);
    on_end_ = nullptr;
  }
  channel_->close();
  thread_.join();
}

bool Relay::forward(const Json& request) { return send(request, false); }

bool Relay::send(const Json& request, bool is_repeated) {
  Json numbered = request;
  {
    const std::lock_guard lock(mutex_);
    if (has_ended_) return false;
    numbered["seq"] = ++last_number_;
    pending_.emplace(last_number_, Pending{request, is_repeated});
  }
  channel_->write(frame_message(numbered));
  return true;
}

void Relay::receive() {
  MessageReader input([&](char* buffer, std::size_t size) { return channel_->read(buffer, size); });
  while (std::optional<MessageReader::Message> message = input.next()) {
    if (message->json.is_object()) pass_on(std::move(message->json));
  }
  const std::lock_guard lock(mutex_);
  has_ended_ = true;
  for (const auto& [number, unanswered] : std::exchange(pending_, {})) {
    if (!unanswered.is_repeated) client_.decline(unanswered.request, "the program has ended");
  }
  changed_.notify_all();
  if (on_end_) on_end_();
}

void Relay::pass_on(Json message) {
  const Json number = message.value("request_seq", Json());
  if (!number.is_number_integer()) {
    if (message.value("event", Json()) != "initialized") client_.send(std::move(message));
    return;
  }
  const std::lock_guard lock(mutex_);
  const auto answered = pending_.extract(number.get<std::int64_t>());
  changed_.notify_all();
  if (answered.empty()) return;
  if (!answered.mapped().is_repeated) {
    message["request_seq"] = answered.mapped().request.value("seq", Json(0));
    return client_.send(std::move(message));
  }
  // The same requests have given the breakpoints the same ids there.
  if (!message["body"].is_object()) return;
  for (const Json& breakpoint : message["body"]["breakpoints"])
    client_.notify("breakpoint", {{"reason", "changed"}, {"breakpoint", breakpoint}});
}

}  // namespace ccs::tools
