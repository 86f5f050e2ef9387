#include "debugger/core/module_lines.h"

#include <set>

#include "linker/module.h"
#include "linker/script_index.h"

namespace ccs::debugger {

ModuleLines::ModuleLines(const Module& module) : script(module.script.name) {
  const ScriptIndex index(module.unpatched());
  std::set<std::uint32_t> loop_heads;
  for (const Instruction& next : index.instructions()) {
    if (next.is_jump() && next.jump_target() <= next.position())
      loop_heads.insert(next.jump_target());
  }

  auto mark = module.map.lines.begin();
  for (const Function& function : module.bodies) {
    std::map<std::pair<std::string, std::uint32_t>, Site> chosen;
    for (; mark != module.map.lines.end() && mark->position < function.end; ++mark) {
      if (mark->position < function.entry || !index.stack_depth_at(mark->position)) continue;
      const std::string file = module.place_at(mark->position).file;
      if (chosen.empty()) {
        functions.try_emplace(std::string(index.function_at(function.entry)),
                              Entry{file, mark->line, mark->position});
      }
      Site& site = chosen.try_emplace({file, mark->line}, Site{mark->position, chosen.empty()})
                       .first->second;
      if (loop_heads.contains(mark->position) && !loop_heads.contains(site.position))
        site.position = mark->position;
    }
    for (const auto& [place, site] : chosen) files[place.first].emplace(place.second, site);
  }
}

}  // namespace ccs::debugger
