// Turns what the machine's observer hears, functions and positions, into the sites that hooks get.
// Each site is made once, as hooks may hear of it millions of times.
#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "ccscript/debugging.h"
#include "linker/script_index.h"
#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"

namespace ccs {
namespace {

// The machine reports the lines of whole functions, and this drops those that are not wanted.
class FilteredHooks final : public LineFilter {
 public:
  FilteredHooks(std::shared_ptr<Hooks> hooks, Machine& machine,
                std::function<void()> tell_of_change)
      : machine_(machine), tell_of_change_(std::move(tell_of_change)), hooks_(std::move(hooks)) {}

  void choose(ModuleId module, std::vector<std::uint32_t> positions) override {
    if (number_of(module) >= chosen_.size()) chosen_.resize(number_of(module) + 1);
    std::ranges::sort(positions);
    chosen_[number_of(module)] = std::move(positions);
    tell_of_change_();
  }
  void pass_every_line(bool is_on) override {
    if (std::exchange(passes_all_, is_on) != is_on) tell_of_change_();
  }
  void request_line() override {
    is_requested_ = true;
    machine_.request_lines();
  }

  bool passes_all() const { return passes_all_; }
  bool is_requested() const { return is_requested_; }
  void add_chosen_functions(const Program& program, std::unordered_set<FunctionId>& ids) const {
    for (std::size_t index = 0; index < std::min(chosen_.size(), program.modules().size());
         ++index) {
      const Module* module = program.modules()[index].get();
      if (module == nullptr) continue;
      for (const std::uint32_t position : chosen_[index]) {
        const auto after = std::ranges::upper_bound(module->bodies, position, {}, &Function::entry);
        if (after != module->bodies.begin()) ids.insert(std::prev(after)->id);
      }
    }
  }

  bool passes(const Module& module, std::uint32_t position) {
    return (is_requested_ && is_requested_.exchange(false)) || passes_all_ ||
           (module.index < chosen_.size() &&
            std::ranges::binary_search(chosen_[module.index], position));
  }
  Hooks& hooks() const { return *hooks_; }

 private:
  Machine& machine_;
  std::function<void()> tell_of_change_;
  std::vector<std::vector<std::uint32_t>> chosen_;  // By module.
  bool passes_all_ = false;
  std::atomic<bool> is_requested_ = false;
  std::shared_ptr<Hooks> hooks_;  // Last, as they may use the filter until they end.
};

class HookCaller final : public Observer {
 public:
  explicit HookCaller(EngineState& state) : state_(state) {
    state.context.calls.tell_of_task = [this](TaskId task) {
      tell_all([&](Hooks& each) { each.on_task(task); });
    };
    state.context.calls.tell_of_module = [this](ModuleId module) {
      for (const auto& each : filtered) each->choose(module, {});
      tell_all([&](Hooks& each) { each.on_module(module); });
    };
  }
  HookCaller(const HookCaller&) = delete;
  HookCaller& operator=(const HookCaller&) = delete;
  ~HookCaller() {
    state_.context.calls.tell_of_task = {};
    state_.context.calls.tell_of_module = {};
  }

  void enter(const Function& function, bool is_resumed) override {
    enter(&site_of(function), is_resumed);
  }

  void enter(const Native& native) override try { enter(site_of(native), false); } catch (...) {
    leave();  // Unlike a script function, it has no frame that would be unwound.
    throw;
  }

  void leave() noexcept override {
    if (state_.context.calls.is_in_hook || entered_.empty()) return;
    const CodeSite* site = entered_.back();
    entered_.pop_back();
    if (site != nullptr) call_each([&](Hooks& each) { each.on_leave(*site); });
  }

  void begin_line(const Function& function, std::uint32_t position) override {
    if (state_.context.calls.is_in_hook) return;
    const auto call = [&](Hooks& each) { each.on_line(site_of(function, position)); };
    call_each(call, Calls::Allowed);
    for (const auto& each : filtered) {
      if (each->passes(*function.module, position)) call_untimed(*each, call, Calls::Allowed);
    }
    if (state_.machine.are_lines_requested()) follow_filters();
  }

  void allocate(const ManagedType& type, std::uint32_t bytes) override {
    call_each([&](Hooks& each) { each.on_allocation(type.name, bytes); });
  }

  void fail(Diagnostic& error) override {
    if (state_.context.calls.is_in_hook) return;
    const auto call = [&](Hooks& each) { each.on_error(error); };
    call_each(call);
    for (const auto& each : filtered) call_untimed(*each, call, Calls::Refused);
  }

  void forget(const Module& module) override {
    for (const Function& function : module.bodies) {
      if (number_of(function.id) < functions_.size()) functions_[number_of(function.id)].reset();
    }
  }

  void attend() {
    state_.machine.observe(this, hooks.empty() ? Attention::SomeLines : Attention::Everything);
    follow_filters();
  }

  void follow_filters() {
    Machine& machine = state_.machine;
    std::unordered_set<FunctionId> functions;
    for (const auto& each : filtered) each->add_chosen_functions(state_.env.program, functions);
    machine.need_every_line(std::ranges::any_of(filtered, &FilteredHooks::passes_all));
    if (std::ranges::any_of(filtered, &FilteredHooks::is_requested)) machine.request_lines();
    machine.need_lines_of(std::move(functions));
  }

  std::vector<Hooks*> hooks;
  std::vector<std::unique_ptr<FilteredHooks>> filtered;

 private:
  enum class Calls { Refused, Allowed };

  struct FunctionSites {
    CodeSite whole;
    std::unordered_map<std::uint32_t, CodeSite> lines{};  // By position.
  };

  class InHook {
   public:
    InHook(HookCaller& caller, Calls calls)
        : caller_(caller), refusals_(calls == Calls::Refused ? 1 : 0) {
      caller_.state_.context.calls.is_in_hook = true;
      caller_.state_.context.calls.refusals += refusals_;
    }
    InHook(const InHook&) = delete;
    InHook& operator=(const InHook&) = delete;
    ~InHook() {
      caller_.state_.context.calls.is_in_hook = false;
      caller_.state_.context.calls.refusals -= refusals_;
    }

   private:
    HookCaller& caller_;
    std::size_t refusals_;
  };

  template <typename Call>
  void call_each(Call call, Calls calls = Calls::Refused) {
    if (state_.context.calls.is_in_hook) return;
    const InHook in_hook(*this, calls);
    for (Hooks* each : hooks) call(*each);
  }

  template <typename Call>
  void call_untimed(const FilteredHooks& each, Call call, Calls calls) {
    const InHook in_hook(*this, calls);
    const Watchdog::Pause pause(state_.machine.watchdog());
    call(each.hooks());
  }

  // Even from within a hook.
  template <typename Call>
  void tell_all(Call call) {
    for (Hooks* each : hooks) call(*each);
    for (const auto& each : filtered) call(each->hooks());
  }

  void enter(const CodeSite* site, bool is_resumed) {
    if (state_.context.calls.is_in_hook) return;
    entered_.push_back(site);
    if (site == nullptr) return;
    // All will hear of the leaving, so all must hear of this, even if one throws.
    std::exception_ptr first_thrown;
    call_each([&](Hooks& each) {
      try {
        each.on_enter(*site, is_resumed);
      } catch (...) {
        if (first_thrown == nullptr) first_thrown = std::current_exception();
      }
    });
    if (first_thrown != nullptr) std::rethrow_exception(first_thrown);
  }

  CodeSite make_site(std::string name, const Module& module, std::uint32_t position) {
    Place place = module.place_at(position);
    return {site_count_++, std::move(name),        std::move(place.file),
            place.line,    ModuleId{module.index}, position};
  }

  const CodeSite& site_of(const Function& function) {
    const std::size_t index = number_of(function.id);
    if (index >= functions_.size()) functions_.resize(index + 1);
    if (functions_[index] == nullptr) {
      functions_[index] = std::make_unique<FunctionSites>(
          FunctionSites{make_site(function.name(), *function.module, function.entry)});
    }
    return functions_[index]->whole;
  }

  const CodeSite& site_of(const Function& function, std::uint32_t position) {
    const std::string& name = site_of(function).function;
    auto& lines = functions_[number_of(function.id)]->lines;
    if (const auto known = lines.find(position); known != lines.end()) return known->second;
    return lines.emplace(position, make_site(name, *function.module, position)).first->second;
  }

  // Null for those that only the compiler calls.
  const CodeSite* site_of(const Native& native) {
    if (native.name.starts_with("__Builtin_")) return nullptr;
    const auto [entry, is_new] = natives_.try_emplace(native.name);
    if (is_new) entry->second = {site_count_++, native.name};
    return &entry->second;
  }

  EngineState& state_;
  std::vector<std::unique_ptr<FunctionSites>> functions_;  // By FunctionId.
  std::unordered_map<std::string, CodeSite> natives_;
  std::uint32_t site_count_ = 0;
  std::vector<const CodeSite*> entered_;
};

Diagnostics refuse_while_running() {
  return {
      diagnose(Problem::CannotAttach, "hooks cannot be attached or detached while a script runs")};
}

// Null while that is refused.
HookCaller* caller_to_attach_to(EngineState& state) {
  if (state.machine.is_running() || state.context.calls.is_in_hook) return nullptr;
  auto* caller = state.extensions.find<HookCaller>();
  if (caller == nullptr) {
    caller =
        &state.extensions.add(std::make_shared<HookCaller>(state), Extensions::End::AfterObjects);
  }
  return caller;
}

}  // namespace

Result<void> attach(Engine& engine, Hooks& hooks) {
  HookCaller* caller = caller_to_attach_to(EngineState::of(engine));
  if (caller == nullptr) return refuse_while_running();
  if (std::ranges::count(caller->hooks, &hooks) == 0) caller->hooks.push_back(&hooks);
  caller->attend();
  return {};
}

Result<LineFilter*> attach_filtered(Engine& engine, std::shared_ptr<Hooks> hooks) {
  HookCaller* caller = caller_to_attach_to(EngineState::of(engine));
  if (caller == nullptr) return refuse_while_running();
  caller->filtered.push_back(std::make_unique<FilteredHooks>(
      std::move(hooks), EngineState::of(engine).machine, [caller] { caller->follow_filters(); }));
  caller->attend();
  return caller->filtered.back().get();
}

Result<void> detach(Engine& engine, Hooks& hooks) {
  EngineState& state = EngineState::of(engine);
  if (state.machine.is_running() || state.context.calls.is_in_hook) return refuse_while_running();
  auto* caller = state.extensions.find<HookCaller>();
  if (caller == nullptr) return {};
  std::erase(caller->hooks, &hooks);
  std::erase_if(caller->filtered, [&](const auto& each) { return &each->hooks() == &hooks; });
  if (caller->hooks.empty() && caller->filtered.empty()) {
    state.machine.observe(nullptr);
    state.extensions.remove<HookCaller>();
  } else {
    caller->attend();
  }
  return {};
}

std::chrono::nanoseconds time_stopped(Engine& engine) {
  return EngineState::of(engine).machine.watchdog().time_paused();
}

std::size_t call_depth(Engine& engine) { return EngineState::of(engine).machine.depth(); }

TaskId running_task(Engine& engine) { return EngineState::of(engine).machine.running_task(); }

Result<std::vector<CodeSite>> list_lines(const Script& script) {
  const Result<CodeMap> map = verify(script);
  if (!map) return map.diagnostics();
  const ScriptIndex index(script);
  std::vector<CodeSite> lines;
  auto mark = map->lines.begin();
  for (const FunctionBounds& function : map->functions) {
    const std::string name(index.function_at(function.entry));
    for (; mark != map->lines.end() && mark->position < function.end; ++mark) {
      if (mark->position < function.entry || !index.stack_depth_at(mark->position)) continue;
      lines.push_back({0, name, place_at(script, map->lines, mark->position).file, mark->line,
                       std::nullopt, mark->position});
    }
  }
  return lines;
}

}  // namespace ccs
