#include <fmt/core.h>

#include "linker/program.h"

namespace ccs {
namespace {

void list_exports(const Module& module, std::string& out) {
  const Script& script = module.script;
  for (std::size_t i = 0; i < script.exports.size(); ++i) {
    const std::uint32_t offset = export_offset(script.export_addr[i]);
    out += export_kind(script.export_addr[i]) == ExportKind::Function
               ? fmt::format("  export    {} at word {}\n", script.exports[i], offset)
               : fmt::format("  export    {} at {:#010x}\n", script.exports[i],
                             module.data.address + offset);
  }
}

void list_imports(const Module& module, std::string& out) {
  for (const Module::Import& import : module.imports) {
    const Module* owner = import.symbol.owner;
    out += fmt::format("  import    {} -> {} in {}\n", import.name, import.resolved_name,
                       owner != nullptr ? owner->script.name : "the host");
  }
}

}  // namespace

std::string link_map(const Program& program) {
  std::string out;
  for (const auto& module : program.modules()) {
    if (module == nullptr) continue;
    const Script& script = module->script;
    out += fmt::format("module {} (version {})\n", script.name, script.version);
    out += fmt::format("  code      {} words\n", module->code.size());
    out +=
        fmt::format("  globals   {:#010x}, {} bytes\n", module->data.address, module->globals_size);
    out += fmt::format("  literals  {:#010x}, {} bytes\n", module->literals_address,
                       script.strings.size());
    list_exports(*module, out);
    list_imports(*module, out);
  }
  return out;
}

}  // namespace ccs
