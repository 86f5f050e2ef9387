// Runs the scripts that its build has embedded, and one that it compiles itself.
#include <iostream>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"
#include "game_scripts.h"

int main() try {
  ccs::Engine engine;
  engine.bind("Say", [](std::string_view text) { std::cout << text << '\n'; });

  engine.link({game_scripts::load("scripts/weather")}).check();
  for (const char* name : {"scripts/beach/room", "scripts/tower/room"}) {
    const ccs::ModuleId room = engine.link({game_scripts::load(name)})->front();
    engine.call<void>(room, "enter").check();
    engine.unlink({room}).check();
  }

  const ccs::Script sum = *ccs::Compiler().compile({"sum.asc", "int sum() { return 40 + 2; }"});
  std::cout << *engine.call<int>(engine.link({sum})->front(), "sum") << '\n';
  for (const ccs::Script& script : game_scripts::load_all()) std::cout << script.name << '\n';
  game_scripts::load("scripts/cellar/room");
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
}
