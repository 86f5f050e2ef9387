// The Dark Lighthouse. `adventure` plays it, `adventure FOLDER` takes the compiled scripts from
// there, and `adventure --header` prints what they are compiled against. At any prompt, `save FILE`
// and `restore FILE` do just that.
#include <iostream>
#include <memory>
#include <sstream>

#include "examples/adventure/game.h"

namespace {

using adventure::Game;

// A save goes into a new game, so the old one can go on if anything is wrong with it.
void save_or_restore(std::unique_ptr<Game>& game, const std::string& folder,
                     const std::string& verb, const std::string& noun) try {
  const std::string path = noun.empty() ? "lighthouse.sav" : noun;
  if (verb == "save") {
    game->save(path);
    std::cout << "Saved.\n";
    return;
  }
  auto restored = std::make_unique<Game>(folder);
  restored->restore(path);
  game = std::move(restored);
} catch (const std::exception& error) {
  std::cerr << error.what();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string argument = argc > 1 ? argv[1] : OBJECTS_FOLDER;
  auto game = std::make_unique<Game>(argument);
  if (argument == "--header") return (std::cout << game->script_header() << std::flush) ? 0 : 1;

  game->start();
  while (!game->is_over()) {
    std::cout << "> ";
    std::string line;
    if (!std::getline(std::cin, line)) break;
    // The first word and the last, so "talk to the keeper" will do.
    std::istringstream words(line);
    std::string verb;
    std::string noun;
    words >> verb;
    for (std::string word; words >> word;) noun = word;
    if (verb == "save" || verb == "restore") {
      save_or_restore(game, argument, verb, noun);
    } else {
      game->play_turn(verb, noun);
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 1;
}
