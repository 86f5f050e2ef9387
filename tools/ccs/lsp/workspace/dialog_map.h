// Where each byte of a dialog's script lies in Game.agf, which may spell it as an entity, in one of
// several CDATA sections, or with other line ends.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ags/project/game.h"
#include "tools/ccs/lsp/workspace/text.h"

namespace ccs::lsp {

class DialogMap {
 public:
  // The script is looked for in `file` from the offset on.
  DialogMap(const project::Dialog& dialog, const Text& file, std::size_t from);

  const Text& script() const { return script_; }
  // The offset in the file after the script, or 0 if it was not found there.
  std::size_t end() const { return offsets_.empty() ? 0 : offsets_.back(); }

  std::optional<std::size_t> offset_in_file(Position position) const;
  std::optional<Position> position_in_script(std::size_t offset) const;

 private:
  Text script_;
  std::vector<std::uint32_t> offsets_;  // One more than the script has bytes.
};

}  // namespace ccs::lsp
