// What the user sees of an engine while its script is stopped, and can do with it. Only the thread
// of that script may use this. Frames and values are named by numbers that no later stop has again.
// Each failure is a Refusal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "debugger/core/step.h"
#include "debugger/values/evaluator.h"

namespace ccs::debugger {

// The script that runs. Each waiting task is another thread.
inline constexpr int kRunningThread = 1;

struct ThreadView {
  int id = kRunningThread;
  std::string name = "running script";
};

struct FrameView {
  int id;
  std::string function;
  std::string file;
  std::string script;  // The name of its module.
  std::uint32_t line;
};

struct ValueView {
  std::string name;
  std::string text{};
  std::string type{};
  std::string expression{};  // That gives this value.
  int reference = 0;         // For its members, if it has any.
  std::size_t element_count = 0;
  bool is_attribute = false;
  bool is_lazy = false;  // Its value is its only member, and is read when that is asked for.
};

// A part of a list.
struct Page {
  std::size_t first = 0;
  std::size_t most = SIZE_MAX;
};

// An engine's Debuggee and Evaluator, which last as long as its modules stay the same.
struct Evaluation {
  Evaluation(EngineState& state, const Options& options) : debuggee(state, options) {}

  Debuggee debuggee;
  Evaluator evaluator{debuggee};
};

class Stop {
 public:
  enum class Members { All, Named, Indexed };

  // `last_number` is that of the earlier stops.
  Stop(EngineState& state, std::function<Evaluation&()> current, int& last_number);

  std::vector<ThreadView> threads();
  std::size_t depth_of(int thread);
  std::vector<FrameView> frames(int thread, Page page);
  // The locals, and the globals of the frame's script, of other scripts and of the host.
  std::vector<ValueView> scopes(int frame);
  std::vector<ValueView> members(int reference, Members kind, Page page);

  // Without a frame, only globals are seen. A string is given whole.
  ValueView evaluate(const std::string& expression, std::optional<int> frame, Effects effects);
  ValueView set(const std::string& expression, const std::string& value, std::optional<int> frame);
  ValueView set_member(int reference, const std::string& name, const std::string& value);

  // The step that follows the stop.
  void plan(StepKind kind, int thread);
  const std::optional<Step>& step() const { return step_; }

 private:
  enum class Group { None, Locals, Globals, Shared, Host };
  struct Node {
    const DebugFrame* frame;
    Group group = Group::None;
    Operand operand{};
    std::string expression{};
  };
  struct Member {
    std::string name;
    Operand operand;
  };

  Debuggee& debuggee();
  const Task* task_of(int thread);
  const std::vector<DebugFrame>& frames_of(int thread);
  const DebugFrame* frame_with(std::optional<int> id);
  Node node_with(int reference);
  int add(Node node);
  std::vector<NamedValue> shared_with(const DebugFrame& frame);
  std::vector<Member> list(const Node& node, Members kind, Page page);
  std::optional<Operand> find_member(const Node& node, const std::string& name);
  std::string expression_for(const Node& parent, const std::string& name);
  ValueView view(std::string name, Node node);
  TypedValue value_of(const std::string& expression, const DebugFrame* frame, Effects effects);

  EngineState& state_;
  std::function<Evaluation&()> current_;
  Evaluation* evaluation_ = nullptr;
  int& last_number_;
  std::map<int, std::vector<DebugFrame>> threads_;
  std::map<int, const DebugFrame*> frames_;
  std::map<const DebugFrame*, int> frame_ids_;
  std::map<int, Node> nodes_;
  std::optional<Step> step_;
};

}  // namespace ccs::debugger
