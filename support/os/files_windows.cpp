// MinGW's <filesystem> will not do here. It sees no links, rounds times to seconds, and knows
// neither network paths nor those of more than 260 characters.
#include <fcntl.h>
#include <io.h>

#include <array>
#include <bit>
#include <optional>

#include "support/ids.h"
#include "support/os/file_primitives.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/os/win32.h"

namespace ccs {
namespace {

using win32::error_unless;
using win32::native_path;

// As on POSIX, a file that is open can be read, written, renamed and removed.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

OwnedHandle own(HANDLE handle) {
  return {handle != INVALID_HANDLE_VALUE ? handle : nullptr, &CloseHandle};
}

// Only a handle tells of the file that a link leads to.
OwnedHandle open_to_ask(const std::string& path) {
  return own(CreateFileW(native_path(path).c_str(), 0, kShareAll, nullptr, OPEN_EXISTING,
                         FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

std::optional<BY_HANDLE_FILE_INFORMATION> facts_of(const std::string& path) {
  const OwnedHandle handle = open_to_ask(path);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!handle || GetFileInformationByHandle(handle.get(), &facts) == FALSE) return std::nullopt;
  return facts;
}

constexpr std::uint64_t joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

}  // namespace

primitives::PathKind primitives::kind_of(const std::string& path) {
  if (native_path(path).starts_with(LR"(\\.\)")) return PathKind::Device;  // As NUL and CON do.
  const auto facts = facts_of(path);
  if (!facts) return PathKind::Missing;
  return (facts->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? PathKind::Folder
                                                                   : PathKind::Regular;
}

primitives::File primitives::open(const std::string& path, Opening opening,
                                  std::error_code& error) {
  struct Way {
    DWORD access;
    DWORD creation;
    int flags;
    const char* mode;
  };
  constexpr std::array<Way, 4> kWays = {{{GENERIC_READ, OPEN_EXISTING, _O_RDONLY, "rb"},
                                         {GENERIC_WRITE, CREATE_ALWAYS, _O_WRONLY, "wb"},
                                         {GENERIC_WRITE, OPEN_ALWAYS, _O_WRONLY | _O_APPEND, "ab"},
                                         {GENERIC_WRITE, CREATE_NEW, _O_WRONLY, "wb"}}};
  const Way& way = kWays.at(number_of(opening));
  const std::wstring native = native_path(path);
  const HANDLE handle = CreateFileW(native.c_str(), way.access, kShareAll, nullptr, way.creation,
                                    FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle == INVALID_HANDLE_VALUE) {
    error = win32::last_error();
    if (is_folder(path)) error = std::make_error_code(std::errc::is_a_directory);
    return nullptr;
  }
  const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), way.flags);
  if (File file{descriptor >= 0 ? _fdopen(descriptor, way.mode) : nullptr}) return file;
  error = error_from_errno();
  if (descriptor >= 0) {
    _close(descriptor);
  } else {
    CloseHandle(handle);
  }
  return nullptr;
}

bool primitives::flush_to_disk(std::FILE* file) {
  return std::fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

// Not every file system can flush a folder, so a failure is no error.
std::error_code primitives::flush_folder(const std::string& path) {
  const OwnedHandle folder =
      own(CreateFileW(native_path(path).c_str(), GENERIC_WRITE, kShareAll, nullptr, OPEN_EXISTING,
                      FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  if (folder) FlushFileBuffers(folder.get());
  return {};
}

// A file is held for as long as it is open, since remove_if_abandoned() shares it with nobody.
primitives::File primitives::hold(std::FILE* file, std::error_code& error) {
  const int copy = _dup(_fileno(file));
  if (File held{copy >= 0 ? _fdopen(copy, "wb") : nullptr}) return held;
  error = error_from_errno();
  if (copy >= 0) _close(copy);
  return nullptr;
}

void primitives::remove_if_abandoned(const std::string& path) {
  const std::wstring native = native_path(path);
  constexpr DWORD kNotRegular = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT;
  if ((GetFileAttributesW(native.c_str()) & kNotRegular) != 0) return;
  const OwnedHandle removed = own(CreateFileW(native.c_str(), DELETE, 0, nullptr, OPEN_EXISTING,
                                              FILE_FLAG_DELETE_ON_CLOSE, nullptr));
}

// Virus scanners and indexers hold a new file for a moment, so a refusal is not final at once.
std::error_code primitives::rename_over(const std::string& path, const std::string& target) {
  constexpr DWORD kLongestPause = 256;  // In milliseconds.
  const std::wstring from = native_path(path);
  const std::wstring to = native_path(target);
  for (DWORD pause = 1; MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) == FALSE;
       pause *= 2) {
    const DWORD cause = GetLastError();
    const bool is_held = cause == ERROR_ACCESS_DENIED || cause == ERROR_SHARING_VIOLATION;
    if (!is_held || pause > kLongestPause) return win32::last_error();
    Sleep(pause);
  }
  return {};
}

// A symbolic link needs a privilege, which most users lack.
std::error_code primitives::link(const std::string& file, const std::string& path) {
  return error_unless(
      CreateHardLinkW(native_path(path).c_str(), native_path(file).c_str(), nullptr));
}

std::error_code primitives::make_folders(const std::string& path) {
  if (is_folder(path)) return {};
  const std::string parent(folder_of(path.substr(0, path.find_last_not_of("/\\") + 1)));
  if (parent.size() > root_of(path).size()) {
    if (const std::error_code error = make_folders(parent)) return error;
  }
  const std::wstring native = native_path(path);
  const std::error_code error = error_unless(CreateDirectoryW(native.c_str(), nullptr));
  return is_folder(path) ? std::error_code() : error;  // Another program may have been quicker.
}

std::error_code primitives::remove(const std::string& path) {
  const std::wstring native = native_path(path);
  const std::error_code error = error_unless(is_folder(path) ? RemoveDirectoryW(native.c_str())
                                                             : DeleteFileW(native.c_str()));
  return error == std::errc::no_such_file_or_directory ? std::error_code() : error;
}

std::vector<std::string> list_folder(const std::string& path) {
  if (path.empty()) return {};
  WIN32_FIND_DATAW found{};
  const HANDLE first = FindFirstFileW(native_path(path + "/*").c_str(), &found);
  if (first == INVALID_HANDLE_VALUE) return {};
  const OwnedHandle search(first, &FindClose);
  std::vector<std::string> names;
  do {
    std::string name = win32::to_narrow(found.cFileName);
    if (name != "." && name != "..") names.push_back(std::move(name));
  } while (FindNextFileW(search.get(), &found) != FALSE);
  return names;
}

bool can_list_folder(const std::string& path) {
  WIN32_FIND_DATAW found{};
  const HANDLE first = FindFirstFileW(native_path(path + "/*").c_str(), &found);
  // The root of an empty drive has not even "." in it.
  if (first == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_FILE_NOT_FOUND;
  FindClose(first);
  return true;
}

std::uint64_t change_stamp(const std::string& path) {
  const auto facts = facts_of(path);
  if (!facts) return 0;
  return joined(facts->ftLastWriteTime.dwHighDateTime, facts->ftLastWriteTime.dwLowDateTime) ^
         std::rotl(joined(facts->nFileSizeHigh, facts->nFileSizeLow), 32);
}

bool may_be_link(const std::string& path) { return is_regular_file(path); }

std::int64_t time_of_change(const std::string& path) {
  const auto facts = facts_of(path);
  if (!facts) return 0;
  const FILETIME time = facts->ftLastWriteTime;
  return static_cast<std::int64_t>(joined(time.dwHighDateTime, time.dwLowDateTime) / 10'000'000);
}

std::string canonical_path(const std::string& path) {
  const OwnedHandle handle = open_to_ask(path);
  if (!handle) return path;
  const std::string full = win32::to_narrow(win32::fetch_text([&](wchar_t* buffer, DWORD room) {
    return GetFinalPathNameByHandleW(handle.get(), buffer, room, FILE_NAME_NORMALIZED);
  }));
  constexpr std::string_view kLocal = R"(\\?\)", kNetwork = R"(\\?\UNC\)";
  if (full.starts_with(kNetwork)) return R"(\\)" + full.substr(kNetwork.size());
  return full.starts_with(kLocal) ? full.substr(kLocal.size()) : path;
}

bool is_same_file(const std::string& a, const std::string& b) {
  const auto first = facts_of(a);
  const auto second = facts_of(b);
  if (!first || !second || first->dwVolumeSerialNumber != second->dwVolumeSerialNumber)
    return false;
  const std::uint64_t number = joined(first->nFileIndexHigh, first->nFileIndexLow);
  // Some network drives do not number their files.
  if (number == 0) return canonical_path(a) == canonical_path(b);
  return number == joined(second->nFileIndexHigh, second->nFileIndexLow);
}

}  // namespace ccs
