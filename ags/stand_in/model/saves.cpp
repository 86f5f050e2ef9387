// The slots of saved games, and all that ends a game. A slot has only its description, so restoring
// one ends the game too.
#include <algorithm>

#include "ags/stand_in/model/subjects.h"
#include "support/ascii.h"

namespace ccs::stand_in {
namespace {

const SavedGame* find_save(const World& world, int slot) {
  const auto found = std::ranges::find(world.saves, slot, &SavedGame::slot);
  return found != world.saves.end() ? &*found : nullptr;
}

void delete_save(World& world, int slot) {
  std::erase_if(world.saves, [&](const SavedGame& save) { return save.slot == slot; });
}

void write_save(World& world, SavedGame save) {
  delete_save(world, save.slot);
  world.saves.push_back(std::move(save));
}

void save_game(Call& c) {
  require_blockable(c.world);
  c.world.scripts.delay(frame::Dispatcher::Command::Save,
                        [&world = c.world, save = SavedGame{c.number(0), c.text(1)}] {
                          write_save(world, save);
                          send_event(world, GameEvent::GameSaved, {save.slot});
                        });
}

void copy_save(Call& c) {
  const SavedGame* save = find_save(c.world, c.number(0));
  if (save == nullptr || c.number(0) == c.number(1)) return;
  write_save(c.world, {c.number(1), save->description});
  if (c.member.key == "MoveSaveSlot") delete_save(c.world, c.number(0));
}

void list_saves(Call& c) {
  constexpr int kLastSlot = 99, kByTime = 2, kByDescription = 3, kDescending = 2;
  std::vector<SavedGame> saves = c.world.saves;
  std::erase_if(saves, [&](const SavedGame& save) {
    return save.slot < c.number(0) || save.slot > c.number(1, kLastSlot);
  });
  const int order = c.number(2, kByTime);
  if (order != kByTime) std::ranges::sort(saves, {}, &SavedGame::slot);
  if (order == kByDescription)
    std::ranges::stable_sort(saves, {},
                             [](const SavedGame& s) { return ascii::lower(s.description); });
  if (c.number(3, kDescending) == kDescending) std::ranges::reverse(saves);

  c.forward("ListBox::Clear", c.self, {});
  for (const SavedGame& save : saves) {
    c.self.set(indexed("SaveGameSlots", static_cast<int>(c.self.items.size())), save.slot);
    c.self.items.emplace_back(save.description);
  }
  if (!saves.empty()) c.self.set("SelectedIndex", 0);
}

void end_with(World& world, Ending ending) {
  world.ending = std::move(ending);
  world.host.end_game();
}

// With a slot, only if that has been saved.
void replace_game(Call& c, std::optional<int> slot) {
  require_blockable(c.world);
  c.world.scripts.delay(
      frame::Dispatcher::Command::EndGame,
      [&world = c.world, slot, ending = Ending{c.member.key, place_of_call(c.world), true}] {
        if (!slot || find_save(world, *slot) != nullptr) return end_with(world, ending);
        invoke(world, "DisplayAt", world.game, {"Unable to restore the saved game."});
      });
}

}  // namespace

void model_saves(Model& model) {
  model.add("SaveGameSlot", [](Call& c) { save_game(c); });
  model.add("DeleteSaveSlot", [](Call& c) { delete_save(c.world, c.number(0)); });
  model.add("CopySaveSlot,MoveSaveSlot", [](Call& c) { copy_save(c); });
  model.add("Game::GetSaveSlotDescription", [](Call& c) {
    const SavedGame* save = find_save(c.world, c.number(0));
    return save != nullptr ? Value(save->description) : Value();
  });
  model.add("ListBox::FillSaveGameList", [](Call& c) { list_saves(c); });
  model.add("RestoreGameSlot", [](Call& c) { replace_game(c, c.number(0)); });
  model.add("RestartGame,RunAGSGame", [](Call& c) { replace_game(c, std::nullopt); });
  model.add("QuitGame", [](Call& c) {
    end_with(c.world, {c.member.key, place_of_call(c.world), false});
  });
}

}  // namespace ccs::stand_in
