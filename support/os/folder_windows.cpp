#include <algorithm>
#include <cerrno>
#include <limits>

#include "support/os/file_primitives.h"
#include "support/os/files.h"
#include "support/os/folder.h"
#include "support/os/win32.h"

namespace ccs::os {
namespace {

// Leaves the cause of a failure in errno.
bool succeeds(std::error_code error) {
  const std::error_condition cause = error.default_error_condition();
  if (error) errno = cause.category() == std::generic_category() ? cause.value() : EIO;
  return !error;
}

std::time_t to_time(FILETIME time) {
  constexpr std::int64_t kTicksPerSecond = 10'000'000, kSecondsFrom1601To1970 = 11'644'473'600;
  const std::int64_t ticks = std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime;
  // A 32-bit time_t must not wrap.
  return static_cast<std::time_t>(
      std::clamp<std::int64_t>(ticks / kTicksPerSecond - kSecondsFrom1601To1970, -1,
                               std::numeric_limits<std::time_t>::max()));
}

// Windows finds a file by its name in any case, and by a short name.
std::string name_on_disk(const std::wstring& path, const std::string& given) {
  WIN32_FIND_DATAW found{};
  const HANDLE search = FindFirstFileW(path.c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return given;
  FindClose(search);
  return win32::to_narrow(found.cFileName);
}

}  // namespace

struct Folder::Handle {
  std::string operator/(const std::string& name) const { return path + '/' + name; }

  std::string path;
};

std::optional<std::tm> local_time(std::time_t time) {
  std::tm fields{};
  return localtime_s(&fields, &time) == 0 ? std::optional(fields) : std::nullopt;
}

std::optional<std::int64_t> seek(std::FILE* file, std::int64_t offset, int origin) {
  return _fseeki64(file, offset, origin) == 0 ? std::optional(_ftelli64(file)) : std::nullopt;
}

std::optional<Folder> Folder::open(const std::string& path) {
  if (!is_folder(path)) return std::nullopt;
  return Folder(std::make_shared<Handle>(Handle{path}));
}

Entry Folder::look_at(const std::string& name) const {
  const std::wstring path = win32::native_path(*handle_ / name);
  WIN32_FILE_ATTRIBUTE_DATA facts{};
  if (GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &facts) == FALSE) return {name};
  const auto has = [&](DWORD attribute) { return (facts.dwFileAttributes & attribute) != 0; };
  // Symbolic links and junctions are both reparse points.
  if (has(FILE_ATTRIBUTE_REPARSE_POINT)) return {name, Entry::Kind::Other};
  if (has(FILE_ATTRIBUTE_DIRECTORY)) return {name_on_disk(path, name), Entry::Kind::Folder};
  return {name_on_disk(path, name), Entry::Kind::File, to_time(facts.ftLastWriteTime)};
}

void Folder::for_each_name(const std::function<void(const std::string&)>& visit) const {
  for (const std::string& name : list_folder(handle_->path)) visit(name);
}

bool Folder::is_same_file(const std::string& name, const Folder& other,
                          const std::string& other_name) const {
  return ccs::is_same_file(*handle_ / name, *other.handle_ / other_name);
}

std::optional<Folder> Folder::enter(const std::string& name) const {
  if (look_at(name).kind == Entry::Kind::Folder) return open(*handle_ / name);
  errno = ENOTDIR;
  return std::nullopt;
}

bool Folder::make_folder(const std::string& name) const {
  return succeeds(primitives::make_folders(*handle_ / name));
}

Stream Folder::open_file(const std::string& name, FileMode mode) const {
  using primitives::Opening;
  if (look_at(name).kind == Entry::Kind::Other) {
    errno = EINVAL;
    return nullptr;
  }
  const Opening writing = mode == FileMode::Write ? Opening::Overwrite : Opening::Append;
  std::error_code error;
  primitives::File file =
      primitives::open(*handle_ / name, mode == FileMode::Read ? Opening::Read : writing, error);
  return succeeds(error) ? Stream(std::move(file)) : nullptr;
}

bool Folder::remove(const std::string& name) const {
  return succeeds(primitives::remove(*handle_ / name));
}

bool Folder::rename(const std::string& name, const Folder& to, const std::string& new_name) const {
  return succeeds(primitives::rename_over(*handle_ / name, *to.handle_ / new_name));
}

}  // namespace ccs::os
