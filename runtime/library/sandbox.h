// Turns a script's path into a place inside a folder that the host has mapped.
//
// A path never goes to the operating system. It is split into names, ".." is worked out on the
// text alone, and the names are then entered one by one through os::Folder, which follows no link.
// A name that would mean something special on Windows is refused on every system.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/library/library.h"
#include "support/os/folder.h"

namespace ccs {

// The two differ in where a path without a $FOLDER$ leads.
enum class PathRules { Ags3, Ags4 };

enum class Purpose {
  Read,
  List,    // The last name is a mask.
  Change,  // The folder must be a writable one.
  Create,  // The same, and the folders on the way are made.
};

struct FilePlace {
  std::optional<os::Folder> folder;  // Empty if a folder on the way is missing.
  os::Entry entry;
  std::string path;  // From its $FOLDER$ on, and spelt as on the disk.

  bool is_file() const { return entry.kind == os::Entry::Kind::File; }
};

// The places that the path may mean, the preferred one first. A refusal warns, and gives none.
std::vector<FilePlace> find_places(Library& library, std::string_view path, Purpose purpose,
                                   PathRules rules);

// Warns that "File cannot use '<path>': <reason>".
void warn_of_path(const Library& library, std::string_view path, std::string_view reason);

// What errno says.
std::string last_system_error();

}  // namespace ccs
