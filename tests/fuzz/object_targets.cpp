// Object files: reading them, and running what the verifier lets through.
#include "ccscript/object_file.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/running.h"

namespace ccs::test::fuzz {
namespace {

bool run_object(std::string_view bytes) {
  const Result<Script> script = read_object(bytes, "fuzz.o");
  if (!examine(script)) return false;
  require(!disassemble(*script).empty(), "any script can be listed");
  const std::string written = write_object(*script);
  require(write_object(*read_object(written, "fuzz.o")) == written,
          "an object survives a write and a read");

  Engine engine(tight_limits());
  const Result<std::vector<ModuleId>> modules = engine.link({*script});
  if (!examine(modules)) return false;
  // Unlike a run, this translates every function.
  engine.list_translations(modules->front());
  return !engine.link_map().empty();
}

// The second call shows that the engine works on, whatever the first has done to it.
template <EngineKind Kind>
bool load_then_run(std::string_view bytes) {
  const Result<Script> script = read_object(bytes, "fuzz.o");
  if (!script) return false;
  Engine engine(tight_limits(Kind));
  const Result<std::vector<ModuleId>> modules = engine.link({*script});
  if (!modules) return false;
  const bool has_run = examine(engine.call(modules->front(), "game_start"));
  engine.heap_usage();
  if (!has_run) examine(engine.call(modules->front(), "game_start"));
  require(examine(engine.unlink(*modules)), "a module that has stopped can be removed");
  return has_run;
}

// A table of contents would draw most of the mutations, and running does not use it.
template <bool KeepsContents>
Inputs test_objects() {
  Inputs objects;
  for (const std::string& source : test_sources()) {
    for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
      Result<Script> script = standard_compiler(dialect).compile({"seed.asc", source});
      if (!script) continue;
      if (!KeepsContents) script->sctoc.reset();
      objects.push_back(write_object(*script));
    }
  }
  return objects;
}

}  // namespace

const Target kObject = {"object", run_object, test_objects<true>};
const Target kRunReference = {"run-reference", load_then_run<EngineKind::Reference>,
                              test_objects<false>};
const Target kRunInterpreter = {"run-interpreter", load_then_run<EngineKind::Interpreter>,
                                test_objects<false>};

}  // namespace ccs::test::fuzz
