#include "compiler/emit/object.h"

#include <algorithm>
#include <vector>

#include "compiler/emit/emitter.h"

namespace ccs::compiler {

Script emit_script(const Unit& script, Reporter& reporter) {
  const CompileOptions& options = reporter.options();
  std::vector<const Unit*> units;
  for (const Unit* unit = &script; unit != nullptr;
       unit = unit->console ? unit->console->last_header : unit->previous) {
    units.push_back(unit);
  }
  std::ranges::reverse(units);

  Script object;
  object.name = script.source.path();
  object.version = options.dialect == Dialect::Ags3 ? kAgs3ObjectVersion : kAgs4ObjectVersion;
  Emitter emitter(object, units, options);
  for (const Unit* unit : units) {
    for (const checked::FunctionBody& body : unit->functions) {
      emit_function(emitter, body);
      if (!emitter.code.full()) continue;
      reporter.report(Problem::CodeTooLarge, body.function->location,
                      "this function takes the script's code past {} words; split the script",
                      kExportOffsetMask);
      return {};
    }
  }
  emitter.code.finish(script.source);
  emitter.linkage.finish(options.export_all);

  for (const Global* variable : emitter.linkage.imported_variables()) {
    emitter.reflection.add_import(*variable, emitter.linkage.import_index(*variable));
  }
  emitter.reflection.move_to(object);
  if (options.strip) {
    object.sctoc.reset();
    if (!emitter.needs_rtti) object.rtti.reset();
  }
  return object;
}

}  // namespace ccs::compiler
