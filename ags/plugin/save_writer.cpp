#include "ags/plugin/save_writer.h"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "ags/plugin/formats.h"
#include "ags/plugin/saving.h"
#include "ags/saved_game/saved_game.h"
#include "support/diagnostics.h"

namespace ccs::plugin {
namespace {

constexpr std::int32_t kUsualSlots = 1000;
// AGS's engine lists no slot this high.
constexpr std::int32_t kSlotForWaste = 99'999'999;

std::int32_t slot_for_copy(std::int32_t slot) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(slot) + kSlotForWaste + 1);
}

}  // namespace

// AGS 3.6.2 has emptied the file by the first event, so there the state is saved once on trial.
void SaveWriter::expect_save(const std::set<std::int32_t>& slots) {
  known_slots_.insert(slots.begin(), slots.end());
  if (bridge_.ags.version().starts_with("3.6.2.") && !save_scripts(bridge_, scripts_)) copy_slots();
}

void SaveWriter::prepare() {
  has_saved_ = true;
  Result<std::string> bytes = save_scripts(bridge_, scripts_);
  has_failed_ = !bytes;
  if (bytes) {
    prepared_ = *std::move(bytes);
    return;
  }
  prepared_ = kNoState;
  has_spoilt_slot_ = true;
  copy_slots();
  const Diagnostic& reason = bytes.diagnostics().front();
  bridge_.ags.log(AgsLog::Alert, "cannot save: " + to_text(reason));
  display(bridge_.ags, fmt::format("Unable to save the game: {}.", reason.message));
}

void SaveWriter::write(AgsStream& stream) {
  const std::string bytes = std::exchange(prepared_, {});
  stream.write(bytes.data(), bytes.size());
}

void SaveWriter::put_slots_back() {
  if (!std::exchange(has_spoilt_slot_, false)) return;
  const AgsEngine ags = bridge_.ags;
  for (const std::int32_t slot : slots_in_use()) {
    const bool had_save = copied_->contains(slot);
    if ((had_save && !exists(slot_for_copy(slot))) || !is_spoilt(slot)) continue;
    // In an older game, deleting a low slot moves another save into it.
    ags.call_api<void>("MoveSaveSlot", slot, kSlotForWaste);
    ags.call_api<void>("DeleteSaveSlot", kSlotForWaste);
    if (!had_save) continue;
    ags.call_api<void>("MoveSaveSlot", slot_for_copy(slot), slot);
    if (exists(slot_for_copy(slot))) {
      copied_->erase(slot);  // The file is still open, so the copy must stay.
    } else {
      ags.call_api<void>("CopySaveSlot", slot, slot_for_copy(slot));
    }
  }
}

void SaveWriter::begin_frame() {
  if (std::exchange(has_saved_, false)) end();
}

void SaveWriter::end() {
  if (!copied_) return;
  put_slots_back();
  for (const std::int32_t slot : *copied_)
    bridge_.ags.call_api<void>("DeleteSaveSlot", slot_for_copy(slot));
  copied_.reset();
}

std::set<std::int32_t> SaveWriter::slots_in_use() const {
  std::set<std::int32_t> slots = known_slots_;
  for (std::int32_t slot = 0; slot < kUsualSlots; ++slot) slots.insert(slot);
  std::erase_if(slots, [&](std::int32_t slot) { return !exists(slot); });
  return slots;
}

bool SaveWriter::exists(std::int32_t slot) const {
  const std::string path = path_of_slot(scripts_.bundle(), slot);
  return bridge_.ags.call_api<int>("File::Exists^1", path.c_str()) != 0;
}

// The file is unfinished if the game ends during the save.
bool SaveWriter::is_spoilt(std::int32_t slot) const {
  const std::optional<std::string> file =
      bridge_.ags.read_file(path_of_slot(scripts_.bundle(), slot));
  if (!file) return false;
  const auto data = as_result([&] { return find_plugin_data(*file, bundle::kPluginName); });
  return !data || *data == kNoState;
}

void SaveWriter::copy_slots() {
  if (copied_) return;
  for (const std::int32_t slot : copied_.emplace(slots_in_use()))
    bridge_.ags.call_api<void>("CopySaveSlot", slot, slot_for_copy(slot));
}

}  // namespace ccs::plugin
