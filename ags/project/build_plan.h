// All the text of a game, read or generated, and which headers each script sees. Making a plan is
// the only part of a build that reads the project's files.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ags/project/game.h"
#include "ccscript/project.h"

namespace ccs::project {

// Some text, and what was wrong in getting it. After an error the text may be empty.
struct Input {
  SourceFile file;
  Diagnostics problems{};
  bool is_missing = false;  // The project lists a file that does not exist.
};

enum class UnitKind { Module, GlobalScript, Dialogs, Room };

// A script that becomes an object.
struct Unit {
  UnitKind kind;
  std::string object;
  Input script;
  std::size_t header_count;  // It sees this many of the plan's headers, and then `room_header`.
  std::optional<SourceFile> room_header{};
  std::vector<std::string> other_names{};  // The object is also written under these.
  Room room{};                             // Empty unless it is a room whose file could be read.
};

struct BuildPlan {
  std::vector<Input> headers;  // The API header is the first.
  // How many come before the script modules' own. What those import, the author need not define.
  std::size_t engine_header_count = 0;
  std::vector<Unit> units;         // In the order of loading.
  std::vector<std::string> files;  // All that were read, or looked for.
};

BuildPlan plan_build(const Game& game, const BuildOptions& options);

// A hash of what each unit is made from. Folders do not count, so a project can move.
std::vector<std::uint64_t> fingerprints(const BuildPlan& plan, const CompileOptions& options,
                                        std::string_view code_page);

}  // namespace ccs::project
