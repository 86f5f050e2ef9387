// frame_host SCRIPT FRAMES [--precompile]: prints each frame's time in ms, and then the checksum.
#include <ctime>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words, words + count);
  std::stringstream text;
  text << std::ifstream(arguments.at(1)).rdbuf();
  ccs::Engine engine;
  const ccs::Script script = *ccs::Compiler().compile({arguments.at(1), text.str()});
  const ccs::ModuleId game = engine.link({script})->front();
  if (arguments.back() == "--precompile") engine.precompile(game);
  engine.call<void>(game, "setup").check();

  const auto frame = *engine.find_function<int()>(game, "frame");
  std::vector<std::clock_t> times(std::stoul(arguments.at(2)));
  int checksum = 0;
  for (std::clock_t& time : times) {
    const std::clock_t start = std::clock();  // As Lua's os.clock.
    checksum = *frame();
    time = std::clock() - start;
  }
  for (const std::clock_t time : times) {
    std::cout << 1000 * static_cast<double>(time) / CLOCKS_PER_SEC << '\n';
  }
  std::cout << checksum << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
