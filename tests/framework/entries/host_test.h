// A ScriptHost over a real folder, with all that it says and reports kept for the test.
#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "ccscript/script_host.h"
#include "ccscript/script_tree.h"
#include "tests/harness/files.h"

namespace ccs::test {

using Lines = std::vector<std::string>;

// One run of a game. Its clock counts frames.
struct Game {
  explicit Game(ScriptTreeOptions tree_options, EngineOptions options = {});

  // Loads and starts, whatever fails.
  void start();
  void frames(int count);
  // These give what has come since they were last called. A problem is its whole text.
  Lines said() { return std::exchange(lines, {}); }
  std::string problems() { return std::exchange(reported, {}); }
  // Each as "id:State", in load order.
  Lines states() const;

  Lines lines;
  std::string reported;
  ScriptTree tree;
  Engine engine;
  ScriptHost host;
};

inline constexpr std::size_t kQueueLimit = 8;

class HostTest : public testing::Test {
 protected:
  // The name starts from the Scripts folder.
  void write(const std::string& name, std::string_view text) const;
  void remove(const std::string& name) const;
  ScriptTreeOptions tree_options() const { return {.roots = {folder_.path()}}; }

  // A problem that the test has not asked for fails it.
  void TearDown() override { EXPECT_EQ(game_.problems(), ""); }

  TemporaryFolder folder_;
  Game game_{tree_options()};
  ScriptHost& host_ = game_.host;
  Bus& bus_ = host_.bus();
};

// Functions for these phases, each of which says "id.Phase".
std::string tracing(const Lines& phases);

inline auto has(const std::string& text) { return testing::HasSubstr(text); }

// Of the first diagnostic, or "ok".
template <typename T>
std::string id_of(const Result<T>& result) {
  return result ? "ok" : result.diagnostics().front().id;
}

}  // namespace ccs::test
