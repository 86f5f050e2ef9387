// What the plugin for AGS's engine needs of an engine.
#include "runtime/engine/plugin_access.h"

#include <fmt/core.h>

#include "tests/harness/tiers.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

void bind_constant(Engine& engine, const std::string& import, raw::Word value) {
  const raw::ScriptType number{raw::ScriptType::Kind::Int};
  raw::bind_import(engine, import,
                   engine.context().make_function(
                       {number, {number}}, [value](raw::Word, std::span<const raw::Word> words) {
                         return value + words[0];
                       }));
}

TEST_P(Embedding, AnImportCanBeBoundByItsExactName) {
  const std::string header = engine().script_header();
  EXPECT_TRUE(is_library_import(engine(), "Random^1"));
  EXPECT_FALSE(is_library_import(engine(), "Random^2"));
  bind_constant(engine(), "Random^1", 100);
  bind_constant(engine(), "Own^1", 200);
  EXPECT_FALSE(is_library_import(engine(), "Own^1"));
  EXPECT_EQ(engine().script_header(), header);
  EXPECT_EQ(
      run_script(R"(import int Own(int n); void go() { Display("%d %d", Random(1), Own(2)); })",
                 "go"),
      "101 202\n");
}

TEST_P(Embedding, TheTextModeCanChangeUnderExistingStrings) {
  engine().bind("UseBytes", [&](bool bytes) {
    set_text_mode(engine(), bytes ? TextMode::Bytes : TextMode::Utf8);
  });
  EXPECT_EQ(run("String text = \"a\xC3\xA9z\"; text = text.Append(\"!\");"
                R"(
    for (int i = 0; i < 4; i++) { UseBytes(i % 2); Display("%d %d", text.Length, text.Chars[2]); })"),
            "4 122\n5 169\n4 122\n5 169\n");
}

// The outer loop runs 80 times before the pause, and `after` times after it.
std::string loop_around(EngineKind kind, const std::string& pause, int after) {
  TestHost host(on_tier(kind, {.loop_limit = 100}));
  host.engine().bind("Frame", [&] { restart_loop_counts(host.engine()); });
  const std::string outer = fmt::format(
      "import void Far(); void Near() {{ int i; while (i < 2) {{ Frame(); i++; }} }}"
      "void go() {{ int i; while (i < {}) {{ i++; if (i == 80) {{ {} }} }} }}",
      80 + after, pause);
  const std::vector<ModuleId> modules = *host.engine().link(
      host.compile_files({{"far.asc", "void Far() { int i; while (i < 2) { Frame(); i++; } }"},
                          {"outer.asc", outer}}));
  // By the last call, the tiered engine has compiled all of it.
  std::string errors;
  for (int i = 0; i < 4; ++i) errors += host.call(modules.back(), "go") + ';';
  return errors;
}

TEST(LoopCounts, RestartForEveryRunningLoopOnEachTier) {
  const std::string hung = "loop-limit;loop-limit;loop-limit;loop-limit;";
  for (const EngineKind kind : all_tiers()) {
    SCOPED_TRACE(name_of(kind));
    EXPECT_EQ(loop_around(kind, "", 80), hung);
    for (const char* pause : {"Frame();", "Near();", "Far();"}) {
      EXPECT_EQ(loop_around(kind, pause, 80), ";;;;") << pause;
      EXPECT_EQ(loop_around(kind, pause, 110), hung) << pause;
    }
  }
}

}  // namespace
}  // namespace ccs::test
