// The engine saves all that scripts have, their waiting too. The game adds what only it knows: who
// and what is where, and which replies are on offer.
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "ccscript/saves.h"
#include "examples/adventure/game.h"

namespace adventure {

void Game::bind_restorers() {
  const auto item = [this](std::string_view id) {
    return engine_.make<Item>(Item{std::stoul(std::string(id))});
  };
  const auto flame = [this](std::string_view turns) {
    ccs::Ref<Flame> made = engine_.make<Flame>(Flame{std::stoi(std::string(turns))});
    flames_.emplace_back(made);
    return made;
  };
  ccs::set_restorer(engine_, "Item", {item});
  ccs::set_restorer(engine_, "Flame", {flame});
}

void Game::save(const std::string& path) { ccs::save(engine_, path, {write_world()}).check(); }

// The room's script has to be linked first, and the game's own part says which that is.
void Game::restore(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path + '\n');
  read_world(ccs::summarise_save(file)->host_bytes);
  global_script_ = engine_.link({load("Things"), load("GlobalScript")})->back();
  link_room(*linked_room_);

  const auto go_on = [](const ccs::RestoreReport&) { return true; };
  const ccs::RestoreReport report = *ccs::restore(engine_, file.seekg(0), {.accept = go_on});
  for (const ccs::Diagnostic& loss : report.losses) std::cerr << ccs::to_text(loss);
  if (!report.hook_errors.empty()) throw ccs::Error(report.hook_errors);
  if (!engine_.is_suspended(choosing_)) {  // The conversation itself has been edited.
    choosing_ = ccs::TaskId::None;
    replies_.clear();
  }
  show_replies();
}

std::string Game::write_world() const {
  std::ostringstream text;
  const auto number_of = [&](const Room* room) {
    return room != nullptr ? room - rooms_.data() + 1 : 0;
  };
  text << number_of(linked_room_) << ' ';
  for (const Character& character : characters_) text << number_of(character.room) << ' ';
  text << items_.size() << ' ';
  for (const ItemRecord& item : items_) {
    text << std::quoted(item.name) << ' ' << number_of(item.room) << ' ' << item.is_carried << ' ';
  }
  text << static_cast<std::uint64_t>(choosing_);
  for (const std::string& reply : replies_) text << ' ' << std::quoted(reply);
  return text.str();
}

void Game::read_world(const std::string& text) {
  std::istringstream words(text);
  const auto number = [&] {
    std::uint64_t value = 0;
    if (!(words >> value)) throw std::runtime_error("this is not a save of this game\n");
    return value;
  };
  const auto room = [&](std::uint64_t which) { return &rooms_.at(which - 1); };
  linked_room_ = room(number());
  for (Character& character : characters_) character.room = room(number());
  for (std::uint64_t count = number(); count > 0; --count) {
    ItemRecord& item = items_.emplace_back();
    words >> std::quoted(item.name);
    const std::uint64_t place = number();
    item.room = place != 0 ? room(place) : nullptr;
    item.is_carried = number() != 0;
  }
  choosing_ = ccs::TaskId{number()};
  for (std::string reply; words >> std::quoted(reply);) replies_.push_back(reply);
}

}  // namespace adventure
