// The calls on files that differ between systems, from which files.cpp makes the rest. The queries
// of files.h are defined beside them, in files_posix.cpp and files_windows.cpp.
#pragma once

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

namespace ccs::primitives {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

enum class Opening : unsigned { Read, Overwrite, Append, CreateNew };
enum class PathKind { Missing, Regular, Folder, Device };  // A pipe counts as a device.

inline std::error_code error_from_errno() { return {errno, std::generic_category()}; }

// It follows links.
PathKind kind_of(const std::string& path);

// Null after an error. Bytes pass unchanged.
File open(const std::string& path, Opening opening, std::error_code& error);
// After a failure, errno has the cause.
bool flush_to_disk(std::FILE* file);
// So that a rename in the folder outlasts a loss of power, where the system can do that.
std::error_code flush_folder(const std::string& path);

// Marks a new file as in use, for as long as the result is open or the process lives. Null after an
// error, which is "no such file" if remove_if_abandoned() was quicker.
File hold(std::FILE* file, std::error_code& error);
// Removes a regular file, unless it is held.
void remove_if_abandoned(const std::string& path);

// In one step. Who may use the target stays as it was, where a file does not inherit that.
std::error_code rename_over(const std::string& path, const std::string& target);
std::error_code link(const std::string& file, const std::string& path);
std::error_code make_folders(const std::string& path);
// A file or an empty folder. It is no error if there is none.
std::error_code remove(const std::string& path);

}  // namespace ccs::primitives
