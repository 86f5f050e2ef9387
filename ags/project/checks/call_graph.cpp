#include "ags/project/checks/call_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "ags/project/limits.h"
#include "support/symbol_name.h"

namespace ccs::project {
namespace {

constexpr std::string_view kSetAsPlayer = "Character::SetAsPlayer";

// The functions that call a wanted one, directly or not. No other is worth reading.
std::unordered_set<const Function*> leading_to(const GameCode& code,
                                               const CallGraph::ApiFilter& is_wanted) {
  std::unordered_set<const Function*> found;
  std::vector<const Function*> pending;
  const auto add = [&](const Function* function) {
    if (found.insert(function).second) pending.push_back(function);
  };
  for (const Module& module : code.modules()) {
    if (module.script == nullptr) continue;
    std::vector<bool> wanted;
    for (const std::string& name : module.script->imports)
      wanted.push_back(is_wanted(SymbolName(name).bare));
    for (const Function& function : module.functions) {
      for (const std::uint32_t import : function.imports) {
        if (wanted[import]) add(&function);
      }
    }
  }
  while (!pending.empty()) {
    const Function* callee = pending.back();
    pending.pop_back();
    for (const Function* caller : callee->callers) add(caller);
  }
  return found;
}

// An argument as the callee sees it.
Known as_parameter(const Known& value, std::int32_t index) {
  if (value.kind == Known::Kind::Import) return {value.kind, 0, value.name};
  if (value.kind == Known::Kind::Number) return {value.kind, value.bits, {}, true, index};
  if (value.kind == Known::Kind::Text) return {value.kind, 0, "\"", true};
  return {.is_callers = true};
}

class GraphBuilder {
 public:
  GraphBuilder(const GameCode& code, const CallGraph::ApiFilter& is_wanted,
               std::vector<CallGraph::Node>& nodes)
      : code_(code), is_wanted_(is_wanted), leading_(leading_to(code, is_wanted)), nodes_(nodes) {
    for (const Module& module : code.modules()) words_left_ += module.fixups.size();
  }

  void add(const EntryPoint& entry_point) {
    const Function& function = *entry_point.function;
    if (!leading_.contains(&function) || !entered_.insert(&function).second) return;
    // AGS's engine passes every value sooner or later.
    pending_.emplace_back(nodes_.size(), Arguments{{}, std::vector<Known>(function.parameters)});
    nodes_.push_back({&function, entry_point.predefined});
    while (!pending_.empty()) {
      const auto [node, arguments] = std::move(pending_.back());
      pending_.pop_back();
      read(node, arguments);
    }
  }

 private:
  void read(std::size_t node, const Arguments& arguments) {
    for (FoundCall& found : find_calls(code_, *nodes_[node].function, arguments)) {
      if (found.callee != nullptr ? !leading_.contains(found.callee) : !is_wanted_(found.name))
        continue;
      CallGraph::Call call{std::move(found)};
      if (call.callee != nullptr) {
        call.target = node_for(*call.callee, call.arguments, call.callee == nodes_[node].function);
        nodes_[call.target].callers.push_back({node, nodes_[node].calls.size()});
      }
      nodes_[node].calls.push_back(std::move(call));
    }
  }

  // Recursion could make new constants for ever.
  std::size_t node_for(const Function& callee, const Arguments& given, bool is_recursive) {
    const std::size_t size = callee.end - callee.begin;
    const bool keeps_constants = !is_recursive && size <= words_left_;
    const auto seen = [&](const Known& value, std::int32_t index) {
      return as_parameter(keeps_constants ? value : Known{}, index);
    };
    Arguments arguments{seen(given.object, -1),
                        {},
                        given.are_stored,
                        keeps_constants || given.flags == 0 ? given.flags : UINT64_MAX};
    std::string key =
        fmt::format("{} {} {}", given.are_stored, arguments.flags, arguments.object.name);
    for (std::size_t i = 0; i < callee.parameters; ++i) {
      const Known& value = arguments.values.emplace_back(
          seen(i < given.values.size() ? given.values[i] : Known{}, static_cast<std::int32_t>(i)));
      key += value.kind == Known::Kind::Number ? fmt::format(",{}", value.bits)
                                               : fmt::format(",{}", value.name);
    }
    const auto [entry, is_new] = known_[&callee].emplace(std::move(key), nodes_.size());
    if (is_new) {
      if (keeps_constants) words_left_ -= size;
      pending_.emplace_back(nodes_.size(), std::move(arguments));
      nodes_.push_back({&callee});
    }
    return entry->second;
  }

  const GameCode& code_;
  const CallGraph::ApiFilter& is_wanted_;
  std::unordered_set<const Function*> leading_;
  std::unordered_set<const Function*> entered_;
  std::vector<CallGraph::Node>& nodes_;
  std::unordered_map<const Function*, std::unordered_map<std::string, std::size_t>> known_;
  std::vector<std::pair<std::size_t, Arguments>> pending_;
  std::size_t words_left_ = kSpareWordsToFollow;
};

}  // namespace

CallGraph::CallGraph(const GameCode& code, std::span<const EntryPoint> entry_points,
                     const ApiFilter& is_wanted)
    : code_(code),
      may_change_player_(!code.is_whole() || code.uses(kSetAsPlayer) ||
                         code.uses("SetPlayerCharacter")) {
  const ApiFilter is_needed = [&](std::string_view name) {
    return name == kSetAsPlayer || is_wanted(name);
  };
  GraphBuilder builder(code, is_needed, nodes_);
  for (const EntryPoint& entry_point : entry_points) builder.add(entry_point);
  // A module may come from another game, with functions that this one has no use for.
  for (const Module& module : code.modules()) {
    if (!module.is(UnitKind::GlobalScript) && !module.is(UnitKind::Room)) continue;
    for (const Function& function : module.functions) {
      if (function.callers.empty()) builder.add({&function});
    }
  }

  const std::vector<Item>& characters = code.game().characters;
  const auto player = std::ranges::find(characters, code.game().player, &Item::id);
  if (!characters.empty())
    players_.insert(player != characters.end() ? player->name : characters.front().name);
  for (const Node& node : nodes_) {
    for (const Call& call : node.calls) {
      if (call.name == kSetAsPlayer) players_.insert(character_name(call.arguments.object));
    }
  }
  players_.erase("");
}

Place CallGraph::place_of(Site site) const {
  const Call& call = call_at(site);
  return code_.place_in(*nodes_[site.node].function->module, call.position, call.line, call.name);
}

std::string_view CallGraph::character_name(const Known& value) const {
  if (value.kind != Known::Kind::Import) return {};
  const std::vector<Item>& characters = code_.game().characters;
  // The array is where its first element is.
  if (value.name == "character" && !characters.empty()) return characters.front().name;
  return value.name;
}

bool CallGraph::is_player(const Known& value) const {
  return character_name(value) == "player" || (!may_change_player_ && is_ever_player(value));
}

bool CallGraph::is_ever_player(const Known& value) const {
  return players_.contains(character_name(value));
}

}  // namespace ccs::project
