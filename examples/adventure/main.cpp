// The Dark Lighthouse. `adventure` plays it, `adventure FOLDER` takes the compiled scripts from
// there, and `adventure --header` prints what they are compiled against.
#include <iostream>
#include <sstream>

#include "examples/adventure/game.h"

int main(int argc, char** argv) try {
  adventure::Game game;
  const std::string argument = argc > 1 ? argv[1] : OBJECTS_FOLDER;
  if (argument == "--header") return (std::cout << game.script_header() << std::flush) ? 0 : 1;

  game.start(argument);
  while (!game.is_over()) {
    std::cout << "> ";
    std::string line;
    if (!std::getline(std::cin, line)) break;
    // The first word and the last, so "talk to the keeper" will do.
    std::istringstream words(line);
    std::string verb;
    std::string noun;
    words >> verb;
    for (std::string word; words >> word;) noun = word;
    game.play_turn(verb, noun);
  }
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 1;
}
