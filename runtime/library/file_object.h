// A File object: reading and writing what has been opened.
#pragma once

#include <string>

#include "runtime/library/library.h"
#include "support/os/folder.h"

namespace ccs {

// The File closes the stream, at the latest when it is disposed of.
Handle new_file(Library& library, os::Stream stream, os::FileMode mode, std::string path);

// All that a save holds of a File, which comes back closed.
struct FileState {
  std::string path;
  bool is_open;
};
// Nothing unless the data is a File's.
std::optional<FileState> file_state(const HostData& data);
Handle new_closed_file(Library& library, std::string path);

void define_file_members(Library& library);

}  // namespace ccs
