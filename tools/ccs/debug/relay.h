// Joins the editor to a game or a host in another process, which speaks the protocol itself.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "debugger/adapter/client.h"
#include "support/os/channel.h"

namespace ccs::tools {

class Relay {
 public:
  // `earlier` has the requests that set up the session, and that the editor has had answers to. The
  // other process gets them first. Refuses if it does not answer. `on_end` is called, on another
  // thread, if it leaves after that.
  Relay(std::unique_ptr<Channel> channel, debugger::Client& client,
        const std::vector<Json>& earlier, std::function<void()> on_end);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() { close(); }

  // False if the other process has left.
  bool forward(const Json& request);

 private:
  struct Pending {
    Json request;
    bool is_repeated;
  };

  bool send(const Json& request, bool is_repeated);
  void receive();
  void pass_on(Json message);
  void close();

  std::unique_ptr<Channel> channel_;
  debugger::Client& client_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> on_end_;
  std::map<std::int64_t, Pending> pending_;  // By our own number for each.
  std::int64_t last_number_ = 0;
  bool has_ended_ = false;
  std::thread thread_{[this] { receive(); }};  // Last, as it uses the others.
};

}  // namespace ccs::tools
