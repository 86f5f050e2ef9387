#include "debugger/core/breakpoints.h"

#include <algorithm>
#include <utility>

#include "support/ascii.h"

namespace ccs::debugger {
namespace {

constexpr auto kPending = BreakpointStatus::State::Pending;
constexpr auto kBound = BreakpointStatus::State::Bound;
constexpr auto kFailed = BreakpointStatus::State::Failed;

}  // namespace

std::optional<HitCondition> HitCondition::parse(std::string_view text) {
  text = ascii::trim(text);
  if (text.empty()) return HitCondition{">=", 0};
  for (const std::string_view comparison : {">=", "<=", "==", ">", "<", "=", "%", ""}) {
    if (!text.starts_with(comparison)) continue;
    const auto number =
        ascii::parse_number<std::uint64_t>(ascii::trim(text.substr(comparison.size())));
    if (!number || (comparison == "%" && number == 0U)) break;
    return HitCondition{comparison, *number};
  }
  return std::nullopt;
}

bool HitCondition::is_met_by(std::uint64_t hits) const {
  if (comparison == "%") return hits % number == 0;
  if (hits == number) return comparison != "<" && comparison != ">";
  return comparison.starts_with(hits < number ? '<' : '>');
}

Breakpoint::Breakpoint(int its_id, const std::string& path, BreakpointRequest its_request)
    : id(its_id),
      request(std::move(its_request)),
      hit_condition(HitCondition::parse(request.hit_condition)),
      status{id, hit_condition ? kPending : kFailed, path, request.line,
             hit_condition ? "no script that is loaded has this code"
                           : "a hit count is like 5, >= 5, < 5 or % 5"} {}

void Breakpoints::set(const std::string& path, const std::vector<BreakpointRequest>& requests) {
  if (!path.empty()) paths.add_known(path);
  std::multimap<std::uint32_t, std::shared_ptr<Breakpoint>> old;
  for (auto& breakpoint : std::exchange(by_path_[path], {}))
    old.emplace(breakpoint->request.line, breakpoint);
  for (const BreakpointRequest& request : requests) {
    const auto [first, last] = old.equal_range(request.line);
    const auto same = std::find_if(
        first, last, [&](const auto& each) { return each.second->request == request; });
    if (same != last) {
      by_path_[path].push_back(old.extract(same).mapped());
      continue;
    }
    by_path_[path].push_back(std::make_shared<Breakpoint>(++last_id_, path, request));
  }
}

std::vector<BreakpointStatus> Breakpoints::statuses(const std::string& path) const {
  std::vector<BreakpointStatus> listed;
  for (const auto& breakpoint : by_path_.at(path)) listed.push_back(breakpoint->status);
  return listed;
}

std::vector<BreakpointStatus> Breakpoints::bind(std::span<DebuggedModule* const> modules) {
  Statuses found;
  for (DebuggedModule* module : modules) {
    module->breakpoints.clear();
    if (by_path_.empty()) continue;
    bind_lines(*module, found);
    bind_functions(*module, found);
  }
  std::vector<BreakpointStatus> changed;
  for (const auto& [breakpoint, status] : found) {
    if (std::exchange(breakpoint->status, status) != status) changed.push_back(status);
  }
  std::ranges::sort(changed, {}, &BreakpointStatus::id);
  return changed;
}

// A line without code stands for the next that has some, but not for a function further down.
void Breakpoints::bind_lines(DebuggedModule& module, Statuses& found) {
  for (const auto& [file, sites] : module.lines.files) {
    const std::string& path = paths.locate(file, module.lines.script);
    const auto wanted = path.empty() ? by_path_.end() : by_path_.find(path);
    if (wanted == by_path_.end()) continue;
    for (const auto& breakpoint : wanted->second) {
      const int id = breakpoint->id;
      const std::uint32_t asked = breakpoint->request.line;
      const std::optional<std::uint32_t> line = paths.inner_line(file, asked);
      if (!breakpoint->hit_condition || !line) continue;
      auto site = sites.lower_bound(*line);
      if (site == sites.end() || (site->second.begins_function && site->first - *line > 1)) {
        found.try_emplace(breakpoint.get(),
                          BreakpointStatus{id, kFailed, path, asked, "this line has no code"});
        continue;
      }
      found[breakpoint.get()] = {id, kBound, path, paths.outer_line(file, site->first)};
      for (const auto end = sites.upper_bound(site->first); site != end; ++site)
        module.breakpoints.emplace(site->second.position, breakpoint);
    }
  }
}

void Breakpoints::bind_functions(DebuggedModule& module, Statuses& found) {
  for (const auto& breakpoint : by_path_[""]) {
    std::string name = breakpoint->request.function;
    if (const std::size_t dot = name.find('.'); dot != std::string::npos)
      name.replace(dot, 1, "::");
    const auto function = module.lines.functions.find(name);
    if (function == module.lines.functions.end() || !breakpoint->hit_condition) continue;
    const auto& [file, line, position] = function->second;
    found.try_emplace(breakpoint.get(), BreakpointStatus{breakpoint->id, kBound,
                                                         paths.locate(file, module.lines.script),
                                                         paths.outer_line(file, line)});
    module.breakpoints.emplace(position, breakpoint);
  }
}

}  // namespace ccs::debugger
