// Files and folders, with failures as diagnostics. Paths are UTF-8 on every system.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"

namespace ccs {

Result<std::string> read_file(const std::string& path);

// These two take a regular file of any size. A part is shorter than asked for if the file ends.
Result<std::uint64_t> size_of_file(const std::string& path);
Result<std::string> read_part_of_file(const std::string& path, std::uint64_t offset,
                                      std::uint64_t size);

// Whether a file must outlast a loss of power, which takes far longer.
enum class Durability { Cached, OnDisk };

// Gives the file these contents, or leaves it as it was and gives the error. No reader ever sees
// half a file. A link is followed, and a device or a pipe is simply written to. OnDisk also flushes
// the folder, whose failure comes after the file is replaced, and clears it of the temporary files
// that killed processes have left.
Result<void> replace_file(const std::string& path, std::string_view bytes,
                          Durability durability = Durability::Cached);

struct NamedBytes {
  std::string_view name;
  std::string_view bytes;
};

// Replaces or makes files in one folder, but none until the bytes of all are written. It follows no
// link: a name that is taken by anything but a regular file is an error.
Result<void> replace_files(const std::string& folder, std::span<const NamedBytes> files);

// Makes the folder and those that lead to it, unless they exist.
Result<void> make_folders(const std::string& path);
Result<void> remove_file(const std::string& path);
// Within one file system. It replaces a file at `to`, and moves a link itself.
Result<void> move_file(const std::string& from, const std::string& to);

// Makes `path`, which must not exist, another name for a file. No bytes are copied.
Result<void> link_file(const std::string& file, const std::string& path);

// The names in a folder, in no order. None if it cannot be read.
std::vector<std::string> list_folder(const std::string& path);
bool can_list_folder(const std::string& path);
// The path of a file or folder, as Windows would find it. `folder` is empty or ends in a slash.
std::optional<std::string> find_in_any_case(const std::string& folder, std::string_view name);

// The path with ".1" after it, or the first such number that is free.
std::string unused_name_beside(const std::string& path);

// Whether it is what link_file() makes. On Windows, where no name of a file is the link, any file
// is.
bool may_be_link(const std::string& path);
bool is_regular_file(const std::string& path);
bool is_folder(const std::string& path);

// A number that changes with a file's size or its time of change. 0 if there is no such file.
std::uint64_t change_stamp(const std::string& path);

// In seconds, for comparing with another file's.
std::int64_t time_of_change(const std::string& path);

// One spelling for all the paths that lead to a file.
std::string canonical_path(const std::string& path);

// Whether both paths exist and lead to one file.
bool is_same_file(const std::string& a, const std::string& b);

// Standard output is buffered, so an error may come from a later write or from the flush.
Result<void> write_standard_output(std::string_view bytes);
Result<void> flush_standard_output();

}  // namespace ccs
