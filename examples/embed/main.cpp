// A script that calls C++, and is called from it.
#include <iostream>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"

int main() try {
  ccs::Engine engine;
  engine.bind("Greet", [](std::string_view name) { std::cout << "Hello, " << name << "!\n"; });

  ccs::Compiler compiler;
  compiler.add_header({"host.ash", engine.script_header()});
  const char* source = "int visit(String who) { Greet(who); return who.Length; }";
  const ccs::ModuleId game = engine.link({*compiler.compile({"game.asc", source})})->front();

  const int letters = *engine.call<int>(game, "visit", "Roger");
  std::cout << letters << " letters\n";
} catch (const ccs::Error& error) {
  std::cerr << error.what();
  return 1;
}
