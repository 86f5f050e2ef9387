#include "support/files.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <random>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace ccs {
namespace {

namespace fs = std::filesystem;

#define CCS_DIAGNOSTIC(name, id) constexpr const char* k##name = id;
#include "support/diagnostics.def"
#undef CCS_DIAGNOSTIC

// Far above any script or room, and stops a stream that never ends from taking all the memory.
constexpr std::size_t kLargestFile = std::size_t{1} << 30;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

fs::path native(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

File open(const fs::path& path, const char* mode) {
#ifdef _WIN32
  return File(_wfopen(path.c_str(), fs::path(mode).c_str()));
#else
  return File(std::fopen(path.c_str(), mode));
#endif
}

std::error_code last_error() { return {errno, std::generic_category()}; }

Diagnostic cannot_read(const std::string& path, std::error_code cause) {
  return {.id = kUnreadableFile,
          .message = "cannot read the file: " + cause.message(),
          .place = {.file = path}};
}

// The error of a change to a file or folder, if there was one.
std::optional<Diagnostic> cannot(std::string_view change, const std::string& path,
                                 std::error_code cause) {
  if (!cause) return std::nullopt;
  return Diagnostic{.id = kUnwritableFile,
                    .message = fmt::format("cannot {}: {}", change, cause.message()),
                    .place = {.file = path}};
}

Diagnostic cannot_write_output() {
  return {.id = kUnwritableFile,
          .message = "cannot write to standard output: " + last_error().message()};
}

// An empty view may have a null pointer, which fwrite must not be given.
bool write_all(std::FILE* file, std::string_view bytes) {
  return bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
}

bool flush_to_disk(std::FILE* file) {
#ifdef _WIN32
  return std::fflush(file) == 0 && _commit(_fileno(file)) == 0;
#else
  return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
#endif
}

// A full disk often shows only when the file is closed.
std::error_code write_and_close(File file, std::string_view bytes, Durability durability) {
  const bool written = file != nullptr && write_all(file.get(), bytes) &&
                       (durability == Durability::Cached || flush_to_disk(file.get())) &&
                       std::fclose(file.release()) == 0;
  return written ? std::error_code() : last_error();
}

std::error_code write_beside_and_rename(const fs::path& target, std::string_view bytes,
                                        fs::file_status previous, Durability durability) {
  const fs::path draft =
      target.parent_path() / fmt::format(".ccs-{:08x}.tmp", std::random_device()());
  File file = open(draft, "wbx");
  if (!file) return last_error();

  std::error_code ignored;
  std::error_code error = write_and_close(std::move(file), bytes, durability);
  if (!error && fs::exists(previous)) fs::permissions(draft, previous.permissions(), ignored);
  if (!error) fs::rename(draft, target, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

std::error_code replace(const fs::path& path, std::string_view bytes, Durability durability) {
  std::error_code error;
  const fs::file_status previous = fs::status(path, error);
  if (!fs::exists(previous)) return write_beside_and_rename(path, bytes, previous, durability);
  if (!fs::is_regular_file(previous))
    return write_and_close(open(path, "wb"), bytes, Durability::Cached);
  const fs::path target = fs::canonical(path, error);
  return error ? error : write_beside_and_rename(target, bytes, previous, durability);
}

}  // namespace

Result<std::string> read_file(const std::string& path) {
  const File file = open(native(path), "rb");
  if (!file) return cannot_read(path, last_error());
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    if (bytes.size() + size > kLargestFile) {
      return cannot_read(path, std::make_error_code(std::errc::file_too_large));
    }
    bytes.append(chunk.data(), size);
  }
  if (std::ferror(file.get()) != 0) return cannot_read(path, last_error());
  return bytes;
}

std::optional<Diagnostic> replace_file(const std::string& path, std::string_view bytes,
                                       Durability durability) {
  return cannot("write the file", path, replace(native(path), bytes, durability));
}

std::optional<Diagnostic> make_folders(const std::string& path) {
  std::error_code error;
  fs::create_directories(native(path), error);
  return cannot("make the folder", path, error);
}

std::optional<Diagnostic> remove_file(const std::string& path) {
  std::error_code error;
  fs::remove(native(path), error);
  return cannot("remove the file", path, error);
}

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(native(path), error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::u8string name = entry->path().filename().u8string();
    names.emplace_back(name.begin(), name.end());
  }
  return names;
}

bool is_regular_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(native(path), ignored);
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(native(path), ignored);
}

std::uint64_t change_stamp(const std::string& path) {
  std::error_code error;
  const auto time = fs::last_write_time(native(path), error).time_since_epoch().count();
  const std::uint64_t size = error ? 0 : fs::file_size(native(path), error);
  return error ? 0 : static_cast<std::uint64_t>(time) ^ std::rotl(size, 32);
}

std::string canonical_path(const std::string& path) {
  std::error_code error;
  const std::u8string canonical = fs::canonical(native(path), error).u8string();
  return error ? path : std::string(canonical.begin(), canonical.end());
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return fs::equivalent(native(a), native(b), ignored);
}

std::optional<Diagnostic> write_standard_output(std::string_view bytes) {
  if (write_all(stdout, bytes)) return std::nullopt;
  return cannot_write_output();
}

std::optional<Diagnostic> flush_standard_output() {
  if (std::fflush(stdout) == 0) return std::nullopt;
  return cannot_write_output();
}

#ifdef _WIN32

std::string program_path() {
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  const std::u8string text = fs::path(path).u8string();
  return {text.begin(), text.end()};
}

// Only Windows Terminal is sure to have escape sequences switched on.
bool is_terminal(std::FILE* stream) {
  return _isatty(_fileno(stream)) != 0 && std::getenv("WT_SESSION") != nullptr;
}

void prepare_standard_streams() { _setmode(_fileno(stdout), _O_BINARY); }

#else

std::string program_path() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored).string();
}

bool is_terminal(std::FILE* stream) {
  const char* terminal = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void prepare_standard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

#endif

}  // namespace ccs
