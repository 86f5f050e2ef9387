// Damages our own compiled test scripts, and loads and runs them. Whatever the damage, the host
// must get a result or a diagnostic.
#include <algorithm>
#include <map>

#include "ccscript/object_file.h"
#include "ccscript/opcodes.h"
#include "tests/harness/files.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"
#include "tests/properties/property.h"

namespace ccs::test {
namespace {

// Those that stand alone, and use no files.
std::vector<Script> sound_scripts() {
  std::vector<Script> scripts;
  for (const std::string area : {"ags4", "managed", "strings", "structs", "vm"}) {
    for (const std::string& path : find_files(source_path("tests/scripts/" + area), ".asc")) {
      const SourceFile file{path, read_text(path)};
      Result<Script> script = standard_compiler().compile(file);
      if (script && file.text.find("File") == std::string::npos) scripts.push_back(*script);
    }
  }
  return scripts;
}

// Most random changes only show that the verifier works. These mostly get past it.
void damage_instruction(Script& script) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < script.code.size(); at += info(Opcode{script.code[at]}).length()) {
    starts.push_back(at);
  }
  std::int32_t* const words = &script.code[any_of(starts)];
  const std::string_view operands = info(Opcode{words[0]}).operands;
  if (operands.empty() || one_in(3)) {
    do {
      words[0] = static_cast<std::int32_t>(1 + any_below(kOpcodes.size() - 1));
    } while (info(Opcode{words[0]}).operands.size() != operands.size());
    return;
  }
  const unsigned index = any_below(operands.size());
  const auto old = static_cast<std::uint32_t>(words[1 + index]);
  const std::array others = {old + 4, old - 4, old - 8,     old + 1,     0 - old,
                             0U,      0xFFFFU, 0x7FFFFFFFU, 0x80000000U, any_below(1 << 21),
                             ~0U};
  words[1 + index] = static_cast<std::int32_t>(operands[index] == 'r' ? any_below(kRegisterCount)
                                                                      : any_of(others));
}

std::string damaged_object(Script script) {
  for (unsigned left = any_below(4); left > 0; --left) damage_instruction(script);
  script.sctoc.reset();  // It would draw most of the damage, and only gives names.
  std::string bytes = write_object(script);
  for (unsigned left = any_below(3); left > 0; --left) {
    any_of(bytes) ^= static_cast<char>(1 << any_below(8));
  }
  return bytes;
}

// "no error", or the id of the first.
std::string ending_of(const std::string& bytes, EngineKind kind) {
  const Result<Script> script = read_object(bytes, "damaged.o");
  if (!script) return script.diagnostics().at(0).id;
  Engine engine({.kind = kind,
                 .jit_threshold = kTinyThreshold,
                 .translation_threshold = 0,
                 .memory_limit = 2 << 20,
                 .stack_size = 1 << 14,
                 .loop_limit = 2000,
                 .time_limit = std::chrono::milliseconds(20),
                 .random_seed = 1});
  const Result<std::vector<ModuleId>> modules = engine.link({*script});
  if (!modules) return modules.diagnostics().at(0).id;
  const Result<std::int32_t> result = engine.call(modules->at(0), "game_start");
  engine.count_live_objects();
  return result ? "no error" : result.diagnostics().at(0).id;
}

TEST(DamagedObjects, NeverCrashOrHangTheHost) {
  const std::vector<Script> scripts = sound_scripts();
  std::map<std::string, int> endings;
  expect_property([&] {
    // A crash cannot be shrunk, so each case may as well be many.
    for (int i = 0; i < 15; ++i) {
      const std::string bytes = damaged_object(any_of(scripts));
      for (const EngineKind kind : all_tiers()) {
        ++endings[ending_of(bytes, kind)];
      }
    }
  });
  for (const char* id : {"no error", "invalid-bytecode", "invalid-fixup", "invalid-address",
                         "null-pointer", "index-out-of-range"}) {
    EXPECT_GT(endings[id], 0) << id;
  }
}

TEST(DamagedObjects, AreNamedAlsoWhereTheErrorHasAPlaceInTheSource) {
  Script script = compile("void f() { Random(1); }");
  script.name = "damaged.o";
  std::ranges::replace(script.imports, std::string("Random^1"), std::string("String::Copy"));
  EXPECT_NE(link_errors({script}).find("note: the import is in damaged.o"), std::string::npos);
}

}  // namespace
}  // namespace ccs::test
