#include "tools/ccs/lsp/workspace/tests.h"

#include <memory>

#include "ags/project/room_names.h"
#include "support/os/paths.h"
#include "tools/ccs/test/assertions.h"
#include "tools/ccs/test/discovery.h"

namespace ccs::lsp {

bool is_module_header(const std::string& path) {
  return extension_of(path) == ".ash" && !tools::is_test_file(with_extension(path, ".asc"));
}

Workspace::Slot add_test_api(std::vector<Workspace::Slot>& slots, std::optional<std::size_t> after,
                             const project::BuildPlan* game, Dialect dialect) {
  const std::size_t assertions = slots.size();
  slots.push_back({{"<assertions>", ""}, CheckedFile::Kind::Header, after});
  slots.back().prepare = [has_game = game != nullptr](Compiler& compiler) {
    tools::add_assertions(compiler, has_game);
  };
  if (game == nullptr) return {{}, CheckedFile::Kind::PrivateScript, assertions};

  const auto rooms = std::make_shared<stand_in::Program>();
  rooms->options.dialect = dialect;
  for (const project::Unit& unit : game->units) {
    for (const auto& [type, name] : names_in(unit.room)) {
      stand_in::Part& part = rooms->setup.rooms[0].room.parts.emplace_back();
      part.type = type;
      part.name = name;
    }
  }
  slots.push_back({{"<playing>", ""}, CheckedFile::Kind::Header, assertions});
  slots.back().prepare = [rooms](Compiler& compiler) {
    tools::add_names_for_playing(compiler, *rooms);
  };
  return {{}, CheckedFile::Kind::PrivateScript, assertions + 1, assertions};
}

}  // namespace ccs::lsp
