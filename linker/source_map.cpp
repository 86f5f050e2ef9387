#include "linker/source_map.h"

#include <fmt/core.h>

#include <algorithm>

#include "linker/symbol_name.h"

namespace ccs {
namespace {

std::string file_at(const Script& script, std::uint32_t position) {
  const auto after = std::ranges::upper_bound(script.sections, position, {}, &Section::offset);
  if (after == script.sections.begin()) return script.name;

  // A section has a bare file name, but a script that was compiled just now has its whole path.
  const std::string& section = std::prev(after)->name;
  const std::string_view path = script.name;
  return path.substr(path.find_last_of("/\\") + 1) == section ? script.name : section;
}

}  // namespace

std::uint32_t line_at(const LineTable& lines, std::uint32_t position) {
  const auto after = std::ranges::upper_bound(lines, position, {}, &LineMark::position);
  return after == lines.begin() ? 0 : std::prev(after)->line;
}

Place place_at(const Script& script, const LineTable& lines, std::uint32_t position) {
  return {.file = file_at(script, position), .line = line_at(lines, position)};
}

std::string function_name(const Script& script, std::uint32_t entry) {
  const auto exported =
      std::ranges::find(script.export_addr, export_address(ExportKind::Function, entry));
  if (exported != script.export_addr.end()) {
    const auto index = static_cast<std::size_t>(exported - script.export_addr.begin());
    return std::string(SymbolName(script.exports[index]).bare);
  }
  if (script.sctoc) {
    for (const ScriptToc::Function& function : script.sctoc->functions) {
      if (function.scope_begin == entry && (function.flags & ScriptToc::Function::kImported) == 0) {
        return std::string(script.sctoc->names.at(function.name));
      }
    }
  }
  return fmt::format("function_{}", entry);
}

}  // namespace ccs
