// C++, Lua and AGS Script pass one event round, a frame at a time.
#include <cstdint>
#include <iostream>
#include <memory>
#include <string>

#include "ccscript/script_host.h"
#include "ccscript/script_tree.h"
#include "examples/lua_bridge/lua_language.h"

namespace {

struct Ball {
  std::int32_t hits = 0;
  std::string from;
  std::string to;
};

}  // namespace

int main() try {
  ccs::Engine engine({.display = [](std::string_view text) { std::cout << text << '\n'; }});
  ccs::ScriptHost host(
      engine, {.report = [](const ccs::Diagnostic& problem) { std::cerr << to_text(problem); }});

  const ccs::EventType<Ball> ball(
      host.bus(), "Ball", {{"Hits", &Ball::hits}, {"From", &Ball::from}, {"To", &Ball::to}});
  const auto hit_back = [&](const Ball& event, double /*time*/) {
    if (event.to != "C++") return;
    std::cout << "C++ gets ball " << event.hits << " from " << event.from << '\n';
    ball.fire({event.hits + 1, "C++", "Lua"}).check();
  };
  ball.listen(hit_back).check();

  ccs::ScriptTree tree({.data_paths = {EXAMPLE_FOLDER}, .roots = {}});
  if (!host.load(tree)) return 1;
  host.start();

  ccs::Language& lua = **host.add_language("lua", std::make_unique<LuaLanguage>());
  lua.run_file(EXAMPLE_FOLDER "/player.lua").check();
  lua.run_string("events.fire('Ball', {Hits = 1, From = 'Lua', To = 'AGS Script'})").check();

  for (int frame = 0; frame < 6; ++frame) host.frame();
  host.stop();
} catch (const ccs::Error& error) {
  std::cerr << error.what();
  return 1;
}
