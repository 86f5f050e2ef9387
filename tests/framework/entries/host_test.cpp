#include "tests/framework/entries/host_test.h"

#include <fmt/core.h>

#include <filesystem>

namespace ccs::test {
namespace {

EngineOptions displaying(EngineOptions options, Lines& lines) {
  options.display = [&lines](std::string_view text) { lines.emplace_back(text); };
  return options;
}

}  // namespace

Game::Game(ScriptTreeOptions tree_options, EngineOptions options)
    : tree(std::move(tree_options)),
      engine(displaying(std::move(options), lines)),
      host(engine, {.report = [this](const Diagnostic& problem) { reported += to_text(problem); },
                    .log =
                        [this](const LogRecord& record) {
                          lines.push_back(fmt::format("{} {}:{} {}", record.time, record.place.file,
                                                      record.place.line, record.text));
                        },
                    .clock = [this] { return host.frame_index(); },
                    .queue_limit = kQueueLimit}) {}

void Game::start() {
  static_cast<void>(host.load(tree));
  host.start();
}

void Game::frames(int count) {
  for (int i = 0; i < count; ++i) host.frame();
}

Lines Game::states() const {
  Lines all;
  for (const EntryInfo& entry : host.entries()) {
    all.push_back(fmt::format("{}:{}", entry.manifest.id, to_string(entry.state)));
  }
  return all;
}

void HostTest::write(const std::string& name, std::string_view text) const {
  folder_.write("Scripts/" + name, text);
}

void HostTest::remove(const std::string& name) const {
  std::filesystem::remove_all(folder_.path("Scripts/" + name));
}

std::string tracing(const Lines& phases) {
  std::string text;
  for (const std::string& phase : phases) {
    text +=
        fmt::format("void {}(ScriptContext* c) {{ Display(\"%s.%s\", c.Id, c.Phase); }}\n", phase);
  }
  return text;
}

}  // namespace ccs::test
