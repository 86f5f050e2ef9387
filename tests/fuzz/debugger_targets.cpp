// What an editor sends to the debugger: expressions, and requests of any shape.
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>

#include "debugger/adapter/session.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/running.h"

namespace ccs::test::fuzz {
namespace {

constexpr const char* kDebugged = R"(enum Mood { eCalm, eAngry };
managed struct Box { char size; Mood mood; Box* next; String name; import attribute int Twice; };
int get_Twice(this Box*) { return this.size * 2; }
struct Spot { float x; int cells[2, 2]; };
Spot spots[2];
int Add(int a, int b) { return a + b; }
void main() {
  Box* box = new Box; int list[] = new int[3]; Dictionary* ages = Dictionary.Create();
  ages.Set("a", "b");
  for (int i = 0; i < 3; i++) list[i] = Add(i, box.size);
})";

// Each part of the input is a request or else an expression. They come once the script has stopped
// in its loop.
bool debug_script(std::string_view bytes) {
  static const Script kScript = compile(kDebugged);
  Engine engine(tight_limits());
  const ModuleId module = link_all(engine, {kScript});
  const auto debugger =
      std::make_shared<debugger::Debugger>(debugger::Options{std::chrono::milliseconds(100)});
  debugger->attach(engine).check();

  std::mutex mutex;
  std::condition_variable changed;
  bool is_accepted = false;
  bool has_stopped = false;
  const auto wake = [&] {
    const std::lock_guard lock(mutex);
    has_stopped = true;
    changed.notify_one();
  };
  const auto client = std::make_shared<debugger::Client>([&](std::string_view message) {
    if (message.find(R"("event":"stopped")") != std::string_view::npos) wake();
    if (message.find(R"("command":"evaluate","body")") != std::string_view::npos)
      is_accepted = true;
  });
  std::future<void> script;  // It is waited for once the session has let it go.
  debugger::Session session(debugger, client);
  debugger->set_breakpoints("/test.asc", {{.line = 10}});
  script = std::async(std::launch::async, [&] {
    examine(engine.call<void>(module, "main"));
    wake();
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return has_stopped; });
  lock.unlock();

  const auto request = [](const char* command, Json arguments) {
    return frame_message(
        {{"type", "request"}, {"command", command}, {"arguments", std::move(arguments)}});
  };
  std::string messages = request("stackTrace", {{"threadId", 1}});
  for (const std::string& part : parts_of(bytes)) {
    messages += part.starts_with('{')
                    ? fmt::format("Content-Length: {}\r\n\r\n{}", part.size(), part)
                    : request("evaluate", {{"expression", part}, {"frameId", 1}});
  }
  std::string_view unread = messages;
  MessageReader input([&](char* buffer, std::size_t size) {
    const std::size_t copied = unread.copy(buffer, size);
    unread.remove_prefix(copied);
    return copied;
  });
  session.serve(input, [&](const Json& each) { session.answer(each); });
  return is_accepted;
}

Inputs debugger_seeds() {
  return {
      "box.Twice + list[i] * Add(1, spots[1].cells[0, 1]) > 2.5 ? eAngry : -i\fbox.next = box",
      "box.name = String.Format(\"%s%d\", ages.Get(\"a\"), list.Length)\fbox.name.Chars[0] << 1",
      "box\f"
      R"({"type":"request","command":"variables","arguments":{"variablesReference":2,"start":1}})"
      "\f"
      R"({"type":"request","command":"setVariable","arguments":{"variablesReference":2,"name":"size","value":"3"}})"
      "\f"
      R"({"type":"request","command":"setBreakpoints","arguments":{"source":{"path":"/test.asc"},)"
      R"("breakpoints":[{"line":6,"condition":"a","hitCondition":"%2","logMessage":"{b}"}]}})"
      "\f"
      R"({"type":"request","command":"stepIn"})"};
}

}  // namespace

const Target kDebugger = {"debugger", debug_script, debugger_seeds};

}  // namespace ccs::test::fuzz
