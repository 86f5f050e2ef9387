#include "tests/runtime/saves/game.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace ccs::test {
namespace {

EngineOptions with(EngineOptions options, EngineKind kind) {
  options.kind = kind;
  options.translation_threshold = 0;
  options.verifies_translations = true;
  options.random_seed = options.random_seed.value_or(1);
  return options;
}

std::vector<std::string> paths_of(const std::vector<SourceFile>& files) {
  std::vector<std::string> paths;
  for (const SourceFile& file : files) paths.push_back(file.path);
  return paths;
}

}  // namespace

Game::Game(Setting setting, EngineOptions options)
    : TestHost(with(std::move(options), setting.kind), setting.dialect), setting_(setting) {
  engine.bind("Ask", [](Caller& caller) { return caller.suspend(), 0; });
  engine.bind_type<Lamp>("Lamp")
      .field("watts", &Lamp::Fields::watts)
      .attribute("Name", &Lamp::name)
      .method("Break", [](const Ref<Lamp>& lamp) { lamp.destroy(); });
  const auto make = [this](std::string_view name) {
    return engine.make<Lamp>(std::string(name), lamps);
  };
  engine.bind("Light", make);
  set_restorer(
      engine, "Lamp",
      {make, [](const Object& lamp) { return std::vector{Ref<Lamp>(lamp)->tag}; },
       [](const Object& lamp, std::vector<Object> tags) { Ref<Lamp>(lamp)->tag = tags.at(0); }});
}

Game::Game(const std::string& text, Setting setting) : Game(setting) { link({{"game.asc", text}}); }

std::vector<Script> Game::compile(const std::vector<SourceFile>& files) const {
  std::vector<Script> scripts = compile_files(files);
  for (Script& script : scripts) {
    if (!setting_.has_names) script.sctoc.reset();
    if (!setting_.has_names && setting_.dialect == Dialect::Ags3) script.rtti.reset();
  }
  return scripts;
}

void Game::link(const std::vector<SourceFile>& files) {
  const std::vector<Script> scripts = compile(files);
  for (const ModuleId module : *engine.link(scripts)) modules.push_back(module);
  for (const Script& script : scripts) names_.push_back(script.name);
}

std::string Game::run(std::string_view function) {
  std::string all;
  for (const ModuleId module : modules) {
    if (engine.has_function(module, function))
      all += take_output(engine.start<void>(module, function));
  }
  return all;
}

std::string Game::finish() {
  std::string all;
  for (auto tasks = engine.tasks(); !tasks.empty(); tasks = engine.tasks()) {
    all += take_output(engine.resume<void>(tasks.front().id, 1));
  }
  return all;
}

std::string Game::take_report(Result<RestoreReport> result) {
  report = result ? *result : RestoreReport();
  std::string lines;
  for (const Diagnostic& loss : report.losses) lines += loss.id + ": " + loss.message + '\n';
  return lines + take_output(result);
}

std::string Game::restore(const std::string& bytes, RestoreOptions options) {
  if (!options.accept) options.accept = [](const RestoreReport&) { return true; };
  std::istringstream stream(bytes);
  return take_report(ccs::restore(engine, stream, options));
}

std::string Game::reload(const std::vector<SourceFile>& files, RestoreOptions options) {
  if (!options.accept) options.accept = [](const RestoreReport&) { return true; };
  std::vector<ModuleVersion> versions;
  for (Script& script : compile(files)) {
    const auto place = std::ranges::find(names_, script.name) - names_.begin();
    versions.push_back({modules.at(static_cast<std::size_t>(place)), std::move(script)});
  }
  return take_report(ccs::reload(engine, std::move(versions), options));
}

std::string Game::save(const HostState& host) {
  std::ostringstream stream;
  ccs::save(engine, stream, host).check();
  return stream.str();
}

std::string carry_over(const std::vector<SourceFile>& before, const std::vector<SourceFile>& after,
                       const RestoreOptions& options, const std::vector<Dialect>& dialects) {
  std::optional<std::string> agreed;
  const auto go_on = [&](Game& game, std::string seen, const char* way) {
    game.engine.heap_usage();  // What a count has missed is freed now.
    seen += game.finish();
    seen += game.run("show");
    if (agreed.value_or(seen) != seen)
      throw std::runtime_error(*agreed + "but by a " + way + ":\n" + seen);
    agreed = seen;
  };
  for (const Dialect dialect : dialects) {
    for (const bool starts_on_reference : {false, true}) {
      Game first({dialect, starts_on_reference ? EngineKind::Reference : EngineKind::Interpreter});
      first.link(before);
      if (const std::string start = first.run("game_start"); !start.empty())
        throw std::runtime_error(start);

      // Nothing lies where it did.
      Game second({dialect, starts_on_reference ? EngineKind::Interpreter : EngineKind::Reference},
                  {.stack_size = 1 << 20, .random_seed = 2, .collects_at_every_allocation = true});
      second.link(after);
      go_on(second, second.restore(first.save(), options), "save");
      if (paths_of(before) == paths_of(after)) go_on(first, first.reload(after, options), "reload");
    }
  }
  return agreed.value();
}

std::string carry_over(const std::string& before, const std::string& after,
                       const RestoreOptions& options) {
  return carry_over({SourceFile{"game.asc", before}}, {SourceFile{"game.asc", after}}, options);
}

std::string carry_over_in_ags4(const std::string& before, const std::string& after,
                               const RestoreOptions& options) {
  return carry_over({{"game.asc", before}}, {{"game.asc", after}}, options, {Dialect::Ags4});
}

}  // namespace ccs::test
