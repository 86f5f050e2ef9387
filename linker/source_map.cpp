#include "linker/source_map.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/os/paths.h"
#include "support/symbol_name.h"

namespace ccs {
namespace {

std::string file_at(const Script& script, std::uint32_t position) {
  const auto after = std::ranges::upper_bound(script.sections, position, {}, &Section::offset);
  if (after == script.sections.begin()) return script.name;

  // A section has a bare file name, often without its extension. The last is the script's own,
  // whose whole path is known if it was compiled just now.
  const std::string& section = std::prev(after)->name;
  if (section == file_name(script.name)) return script.name;
  if (script.sections.back().name != with_extension(file_name(script.name), "")) return section;
  if (after != script.sections.end())
    return extension_of(section).empty() ? section + ".ash" : section;
  return extension_of(script.name) == ".o" ? section + ".asc" : script.name;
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
