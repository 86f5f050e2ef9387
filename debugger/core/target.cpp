#include "debugger/core/target.h"

#include <algorithm>
#include <utility>

namespace ccs::debugger {

Target::Target(std::shared_ptr<Debugger> debugger, Engine& engine)
    : debugger_(std::move(debugger)), engine_(engine), state_(EngineState::of(engine)) {}

Target::~Target() {
  const std::lock_guard lock(debugger_->mutex_);
  std::erase(debugger_->targets_, this);
}

void Target::begin(LineFilter& filter) {
  filter_ = &filter;
  {
    const std::lock_guard lock(debugger_->mutex_);
    debugger_->targets_.push_back(this);
    if (debugger_->is_interrupted_) interrupt();
  }
  std::vector<ModuleId> ids;
  for (const Module* module : saves::modules_of(state_.env.program))
    ids.push_back(ModuleId{module->index});
  read_modules(ids);
}

void Target::offer_modules(std::vector<DebuggedModule*>& modules) {
  for (auto& [id, module] : modules_) modules.push_back(&module);
  has_new_breakpoints_ = true;
  request_line();
}

void Target::choose_lines() {
  if (!std::exchange(has_new_breakpoints_, false)) return;
  for (const auto& [id, module] : modules_) {
    std::vector<std::uint32_t> positions;
    for (const auto& [position, breakpoint] : module.breakpoints) positions.push_back(position);
    filter_->choose(id, std::move(positions));
  }
}

void Target::on_module(ModuleId module) {
  if (evaluation_ != nullptr) evaluation_->debuggee.is_stale = true;
  read_modules({&module, 1});
}

void Target::read_modules(std::span<const ModuleId> ids) {
  std::map<ModuleId, DebuggedModule> read;
  for (const ModuleId id : ids) {
    if (const auto& module = state_.env.program.modules()[number_of(id)])
      read.emplace(id, DebuggedModule{ModuleLines(*module)});
  }
  std::unique_lock lock(debugger_->mutex_);
  for (const ModuleId id : ids) modules_.erase(id);
  modules_.merge(read);
  const std::vector<BreakpointStatus> changed = debugger_->bind_breakpoints();
  choose_lines();
  lock.unlock();
  for (const BreakpointStatus& status : changed)
    debugger_->tell([&](Listener& listener) { listener.on_breakpoint(status); });
}

void Target::on_task(TaskId task) {
  if (step_) step_->note_task(task, call_depth(engine_));
}

void Target::on_line(const CodeSite& site) {
  std::vector<std::shared_ptr<Breakpoint>> here;
  std::unique_lock lock(debugger_->mutex_);
  choose_lines();
  const auto [first, last] = modules_.at(*site.module).breakpoints.equal_range(site.position);
  for (auto next = first; next != last; ++next) here.push_back(next->second);
  const std::optional<StopCause::Kind> pause = debugger_->pause_;
  if (debugger_->listener_ == nullptr) step_.reset();
  lock.unlock();

  StopCause cause{pause.value_or(StopCause::Kind::Step)};
  for (const auto& breakpoint : here) {
    if (!is_hit(*breakpoint)) continue;
    cause.kind = breakpoint->request.function.empty() ? StopCause::Kind::Breakpoint
                                                      : StopCause::Kind::FunctionBreakpoint;
    cause.breakpoints.push_back(breakpoint->id);
  }
  const auto begins_function = [&] {
    return std::ranges::binary_search(state_.context.modules.at(number_of(*site.module)).bodies,
                                      site.position, {}, &Function::entry);
  };
  if (step_) step_->note_running(state_.machine.running_task(), state_.machine.outer_depth());
  if (pause || !cause.breakpoints.empty() ||
      (step_ && step_->ends_at(engine_, site.line, begins_function()))) {
    state_.machine.deoptimise();  // So that the callers' locals can be set.
    stop(cause);
    lock.lock();
    choose_lines();
  }
  if (evaluation_ != nullptr) evaluation_->debuggee.let_go();
  filter_->pass_every_line(step_.has_value());
}

// A condition that fails stops the script, so that its mistake is noticed.
bool Target::is_hit(Breakpoint& breakpoint) {
  const BreakpointRequest& request = breakpoint.request;
  try {
    if (!request.condition.empty()) {
      const TypedValue value = evaluate(request.condition);
      if (!evaluation().debuggee.values.is_true(value)) return false;
    }
  } catch (const Refusal& refusal) {
    log(fmt::format("the condition '{}' has failed: {}", request.condition, refusal.what()));
    return true;
  }
  if (!breakpoint.hit_condition->is_met_by(++breakpoint.hits)) return false;
  if (!request.log_message.empty()) log(fill_in(request.log_message));
  return request.log_message.empty();
}

TypedValue Target::evaluate(const std::string& expression) {
  Evaluation& current = evaluation();
  const DebugFrame frame = current.debuggee.frames.running_frames().front();
  return with_refusals([&] {
    return current.debuggee.read(current.evaluator.evaluate(expression, &frame, Effects::Calls));
  });
}

// Each {expression} becomes its value.
std::string Target::fill_in(const std::string& message) {
  std::string line;
  std::size_t done = 0;
  while (true) {
    const std::size_t open = message.find('{', done);
    const std::size_t close = message.find('}', open);
    if (close == std::string::npos) return line + message.substr(done);
    line += message.substr(done, open - done);
    done = close + 1;
    try {
      const TypedValue value = evaluate(message.substr(open + 1, close - open - 1));
      ValueReader& reader = evaluation().debuggee.values.reader;
      const std::optional<std::string_view> text = reader.text_of(value);
      line += text ? std::string(*text) : reader.summarise(value);
    } catch (const Refusal& refusal) {
      line += fmt::format("<{}>", refusal.what());
    }
  }
}

void Target::log(const std::string& line) {
  debugger_->tell([&](Listener& listener) { listener.on_log(line); });
}

void Target::on_error(Diagnostic& error) {
  if (error.stack.empty() || is(error, Problem::Interrupted) ||
      error.id == debugger_->options_.harmless_error)
    return;
  std::unique_lock lock(debugger_->mutex_);
  if (!debugger_->stops_on_error_) return;
  lock.unlock();
  // The instruction that has failed may have left its frame half changed.
  const Heap::Pause no_collection(state_.env.heap);
  stop({StopCause::Kind::Error, {}, error});
  if (evaluation_ != nullptr) evaluation_->debuggee.let_go();
  request_line();  // For the step.
}

void Target::stop(const StopCause& cause) {
  Stop stopped(
      state_, [this]() -> Evaluation& { return evaluation(); }, debugger_->last_number_);
  debugger_->hold(stopped, cause);
  step_ = stopped.step();
}

Evaluation& Target::evaluation() {
  if (evaluation_ == nullptr || evaluation_->debuggee.is_stale)
    evaluation_ = std::make_unique<Evaluation>(state_, debugger_->options_);
  return *evaluation_;
}

}  // namespace ccs::debugger
