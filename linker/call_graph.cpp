#include "linker/call_graph.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace ccs {
namespace {

// For each function, by its number in the graph, the numbers of others.
class Edges {
 public:
  using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  Edges(std::size_t count, const Pairs& from_and_to)
      : starts_(count + 1), targets_(from_and_to.size()) {
    for (const auto& [from, to] : from_and_to) ++starts_[from];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto edge = from_and_to.rbegin(); edge != from_and_to.rend(); ++edge)
      targets_[--starts_[edge->first]] = edge->second;
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::span<const std::uint32_t> operator[](std::size_t from) const {
    return {targets_.data() + starts_[from], targets_.data() + starts_[from + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> targets_;
};

// Gives each function the number of a member of its strongly connected component. This is Tarjan's
// algorithm, with a stack of its own: a chain of calls can be of any length.
std::vector<std::uint32_t> find_recursion_groups(const Edges& callees) {
  constexpr std::uint32_t kNone = ~0U;
  struct Visit {
    std::uint32_t function;
    std::size_t next_callee = 0;
  };
  std::vector<std::uint32_t> group(callees.size(), kNone);
  std::vector<std::uint32_t> order(callees.size(), kNone);
  std::vector<std::uint32_t> lowest(callees.size());  // The least order that a function leads to.
  std::vector<std::uint32_t> ungrouped;
  std::vector<Visit> path;
  std::uint32_t visited = 0;

  const auto enter = [&](std::uint32_t function) {
    order[function] = lowest[function] = visited++;
    ungrouped.push_back(function);
    path.push_back({function});
  };
  const auto leave = [&](std::uint32_t function) {
    path.pop_back();
    if (lowest[function] != order[function]) {
      std::uint32_t& of_caller = lowest[path.back().function];
      of_caller = std::min(of_caller, lowest[function]);
      return;
    }
    while (group[function] == kNone) {
      group[ungrouped.back()] = function;
      ungrouped.pop_back();
    }
  };

  for (std::uint32_t root = 0; root < callees.size(); ++root) {
    if (order[root] == kNone) enter(root);
    while (!path.empty()) {
      const std::uint32_t function = path.back().function;
      if (path.back().next_callee == callees[function].size()) {
        leave(function);
        continue;
      }
      const std::uint32_t callee = callees[function][path.back().next_callee++];
      if (order[callee] == kNone) {
        enter(callee);
      } else if (group[callee] == kNone) {
        lowest[function] = std::min(lowest[function], order[callee]);
      }
    }
  }
  return group;
}

class CallGraph {
 public:
  CallGraph(std::span<Module* const> modules, const Program& program)
      : program_(program), first_module_(modules.front()->index) {
    first_numbers_.resize(modules.back()->index + 1 - first_module_);
    for (Module* module : modules) {
      first_numbers_[module->index - first_module_] = static_cast<std::uint32_t>(functions_.size());
      for (Function& function : module->bodies) functions_.push_back(&function);
    }
    for (const Module* module : modules) {
      for (const CallSite& site : module->map.calls) add_call(*module, site);
    }
  }

  void mark_recursion() const {
    const Edges callees(functions_.size(), calls_);
    const std::vector<std::uint32_t> groups = find_recursion_groups(callees);
    for (std::size_t i = 0; i < functions_.size(); ++i) {
      functions_[i]->recursion_group = number_of(functions_[groups[i]]->id);
      functions_[i]->is_recursive = std::ranges::any_of(
          callees[i], [&](std::uint32_t callee) { return groups[callee] == groups[i]; });
    }
  }

  // It uses up the calls.
  void mark_yielding() {
    for (Function* function : functions_) function->may_yield = false;
    if (yielding_.empty()) return;
    for (auto& [from, to] : calls_) std::swap(from, to);
    const Edges callers(functions_.size(), std::exchange(calls_, {}));
    while (!yielding_.empty()) {
      const std::uint32_t next = yielding_.back();
      yielding_.pop_back();
      if (std::exchange(functions_[next]->may_yield, true)) continue;
      yielding_.insert(yielding_.end(), callers[next].begin(), callers[next].end());
    }
  }

 private:
  void add_call(const Module& module, const CallSite& site) {
    const std::uint32_t caller = first_numbers_[module.index - first_module_] + site.caller;
    const Symbol* import = site.is_far ? &module.import_in(site.target).symbol : nullptr;
    if (import != nullptr && import->kind != Symbol::Kind::ScriptFunction) {
      if (import->yields) yielding_.push_back(caller);
      return;
    }
    const Function& callee = import != nullptr ? program_.function(FunctionId{import->value})
                                               : module.function_at(site.target);
    if (const Module& home = *callee.module; home.index >= first_module_) {
      calls_.emplace_back(caller, first_numbers_[home.index - first_module_] +
                                      number_of(callee.id) - home.first_function);
    } else if (callee.may_yield) {
      yielding_.push_back(caller);
    }
  }

  const Program& program_;
  std::vector<Function*> functions_;
  std::uint32_t first_module_;
  std::vector<std::uint32_t> first_numbers_;  // Of the modules from that one on.
  Edges::Pairs calls_;
  std::vector<std::uint32_t> yielding_;  // Known to, but not marked yet.
};

}  // namespace

void analyse_calls(std::span<Module* const> modules, const Program& program) {
  CallGraph graph(modules, program);
  graph.mark_recursion();
  graph.mark_yielding();
}

}  // namespace ccs
