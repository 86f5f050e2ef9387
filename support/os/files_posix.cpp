#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <filesystem>

#include "support/ids.h"
#include "support/os/file_primitives.h"
#include "support/os/files.h"

namespace ccs {

namespace fs = std::filesystem;

primitives::PathKind primitives::kind_of(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (!fs::exists(status)) return PathKind::Missing;
  if (fs::is_directory(status)) return PathKind::Folder;
  return fs::is_regular_file(status) ? PathKind::Regular : PathKind::Device;
}

primitives::File primitives::open(const std::string& path, Opening opening,
                                  std::error_code& error) {
  constexpr std::array kModes = {"rb", "wb", "ab", "wbx"};
  File file(std::fopen(path.c_str(), kModes.at(number_of(opening))));
  if (!file) error = error_from_errno();
  return file;
}

bool primitives::flush_to_disk(std::FILE* file) {
  return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
}

// A folder that may not be read cannot be flushed, and neither can those of some file systems.
std::error_code primitives::flush_folder(const std::string& path) {
  const int folder = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return {};
  const bool has_failed = fsync(folder) != 0 && (errno == EIO || errno == ENOSPC);
  const std::error_code error = has_failed ? error_from_errno() : std::error_code();
  close(folder);
  return error;
}

// The lock ends with the last copy of the descriptor. Where there are no locks, nothing is removed.
primitives::File primitives::hold(std::FILE* file, std::error_code& error) {
  while (flock(fileno(file), LOCK_EX) != 0 && errno == EINTR) continue;
  if (struct stat facts{}; fstat(fileno(file), &facts) == 0 && facts.st_nlink == 0) {
    error = std::make_error_code(std::errc::no_such_file_or_directory);
    return nullptr;
  }
  const int copy = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
  if (File held{copy >= 0 ? fdopen(copy, "wb") : nullptr}) return held;
  error = error_from_errno();
  if (copy >= 0) close(copy);
  return nullptr;
}

void primitives::remove_if_abandoned(const std::string& path) {
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) return;
  const int file = ::open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return;
  if (flock(file, LOCK_SH | LOCK_NB) == 0) unlink(path.c_str());
  close(file);
}

std::error_code primitives::rename_over(const std::string& path, const std::string& target) {
  std::error_code error;
  const fs::file_status previous = fs::status(target, error);
  // A link that canonical_path could not follow, as /dev/stdout is to a deleted file.
  if (fs::exists(previous) && fs::is_symlink(target, error)) {
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }
  if (fs::exists(previous)) fs::permissions(path, previous.permissions(), error);
  fs::rename(path, target, error);
  return error;
}

std::error_code primitives::link(const std::string& file, const std::string& path) {
  std::error_code error;
  fs::create_symlink(file, path, error);
  return error;
}

std::error_code primitives::make_folders(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  return error;
}

std::error_code primitives::remove(const std::string& path) {
  std::error_code error;
  fs::remove(path, error);
  return error;
}

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  return names;
}

bool can_list_folder(const std::string& path) {
  std::error_code error;
  const fs::directory_iterator first(path, error);
  return !error;
}

std::uint64_t change_stamp(const std::string& path) {
  std::error_code error;
  const auto time = fs::last_write_time(path, error).time_since_epoch().count();
  const std::uint64_t size = error ? 0 : fs::file_size(path, error);
  return error ? 0 : static_cast<std::uint64_t>(time) ^ std::rotl(size, 32);
}

bool may_be_link(const std::string& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

std::int64_t time_of_change(const std::string& path) {
  struct stat facts {};
  return stat(path.c_str(), &facts) == 0 ? facts.st_mtime : 0;
}

std::string canonical_path(const std::string& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  return error ? path : canonical.string();
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

}  // namespace ccs
