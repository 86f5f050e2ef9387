// Writes the scripts' state into a saved game, or else keeps the player's old save.
//
// A plugin can neither stop a save of AGS's engine nor learn its slot. So if the state cannot be
// saved, all slots are copied before the file is opened, and the spoilt one is put back later.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "ags/plugin/scripts.h"

namespace ccs::plugin {

class SaveWriter {
 public:
  // Both must outlive this.
  SaveWriter(Bridge& bridge, const Scripts& scripts) : bridge_(bridge), scripts_(scripts) {}

  // For the end of a script that has asked for a save, perhaps to these slots.
  void expect_save(const std::set<std::int32_t>& slots);

  // The two events of each save. The first tells the player of a failure.
  void prepare();
  void write(AgsStream& stream);

  // For when AGS's engine has closed the file. The copies stay for further saves of this frame.
  void put_slots_back();
  // These delete them.
  void begin_frame();
  void end();

  // Whether the last save has failed, and nothing has called forget_failure() since.
  bool has_failed() const { return has_failed_; }
  void forget_failure() { has_failed_ = false; }

 private:
  std::set<std::int32_t> slots_in_use() const;
  bool exists(std::int32_t slot) const;
  bool is_spoilt(std::int32_t slot) const;
  void copy_slots();

  Bridge& bridge_;
  const Scripts& scripts_;
  std::set<std::int32_t> known_slots_;  // Scripts may use more than the usual ones.
  std::optional<std::set<std::int32_t>> copied_;
  std::string prepared_;
  bool has_saved_ = false;  // In this frame.
  bool has_spoilt_slot_ = false;
  bool has_failed_ = false;
};

}  // namespace ccs::plugin
