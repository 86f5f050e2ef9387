#include "linker/call_graph.h"

#include <algorithm>
#include <unordered_map>

namespace ccs {
namespace {

// For each function, by its number in the graph, the numbers of others.
using Edges = std::vector<std::vector<std::uint32_t>>;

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
  CallGraph(std::span<Module* const> modules, const Program& program) : program_(program) {
    for (Module* module : modules) {
      first_number_[module] = static_cast<std::uint32_t>(functions_.size());
      for (Function& function : module->bodies) functions_.push_back(&function);
    }
    callees_.resize(functions_.size());
    for (const Module* module : modules) {
      for (const CallSite& site : module->map.calls) add_call(*module, site);
    }
  }

  void mark_recursion() const {
    const std::vector<std::uint32_t> groups = find_recursion_groups(callees_);
    for (std::size_t i = 0; i < functions_.size(); ++i) {
      functions_[i]->recursion_group = number_of(functions_[groups[i]]->id);
      functions_[i]->is_recursive = std::ranges::any_of(
          callees_[i], [&](std::uint32_t callee) { return groups[callee] == groups[i]; });
    }
  }

  void mark_yielding() {
    for (Function* function : functions_) function->may_yield = false;
    if (yielding_.empty()) return;
    Edges callers(functions_.size());
    for (std::uint32_t caller = 0; caller < callees_.size(); ++caller) {
      for (const std::uint32_t callee : callees_[caller]) callers[callee].push_back(caller);
    }
    while (!yielding_.empty()) {
      const std::uint32_t next = yielding_.back();
      yielding_.pop_back();
      if (std::exchange(functions_[next]->may_yield, true)) continue;
      yielding_.insert(yielding_.end(), callers[next].begin(), callers[next].end());
    }
  }

 private:
  void add_call(const Module& module, const CallSite& site) {
    const std::uint32_t caller = first_number_.at(&module) + site.caller;
    const Instruction call(module.code, site.position);
    if (call.opcode() == Opcode::CallExt) {
      if (module.import_at(site.position - 1).symbol.yields) yielding_.push_back(caller);
      return;
    }
    const Function& callee = program_.function(FunctionId{call.callee()});
    if (const auto first = first_number_.find(callee.module); first != first_number_.end()) {
      callees_[caller].push_back(first->second + call.callee() - callee.module->first_function);
    } else if (callee.may_yield) {
      yielding_.push_back(caller);
    }
  }

  const Program& program_;
  std::vector<Function*> functions_;
  std::unordered_map<const Module*, std::uint32_t> first_number_;
  Edges callees_;
  std::vector<std::uint32_t> yielding_;  // Known to, but not marked yet.
};

}  // namespace

void analyse_calls(std::span<Module* const> modules, const Program& program) {
  CallGraph graph(modules, program);
  graph.mark_recursion();
  graph.mark_yielding();
}

}  // namespace ccs
