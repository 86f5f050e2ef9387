#include "runtime/packages/shared_library.h"

#include <fmt/core.h>

#include <filesystem>
#include <random>
#include <stdexcept>

#include "support/files.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace ccs::packages {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "ccs-shadow-";

fs::path native(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

// Each copy has a new folder, which no other user can write to.
std::string write_copy(const std::string& name, std::string_view bytes, const fs::path& parent) {
  std::random_device random;
  fs::path folder;
  do {
    folder = parent / fmt::format("{}{:08x}{:08x}", kPrefix, random(), random());
  } while (!fs::create_directory(folder));
  std::error_code ignored;  // Some file systems have no permissions.
  fs::permissions(folder, fs::perms::owner_all, ignored);

  std::string copy = utf8(folder / native(name));
  if (const auto error = replace_file(copy, bytes)) {
    fs::remove(folder, ignored);
    throw std::runtime_error(fmt::format("{}: {}", copy, error->message));
  }
  return copy;
}

void remove_copy(const fs::path& copy) {
  std::error_code ignored;
  if (fs::remove(copy, ignored)) fs::remove(copy.parent_path(), ignored);
}

#ifdef _WIN32

// Windows refuses to delete a library that is open. The age spares one that is about to be.
void remove_abandoned_copies(const fs::path& parent) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const std::string& name : list_folder(utf8(parent))) {
    const fs::path folder = parent / native(name);
    std::error_code error;
    if (!name.starts_with(kPrefix) || fs::last_write_time(folder, error) > long_ago) continue;
    for (const std::string& file : list_folder(utf8(folder))) remove_copy(folder / native(file));
  }
}

void* open_copy(const fs::path& copy) {
  remove_abandoned_copies(copy.parent_path().parent_path());
  DWORD previous_mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &previous_mode);  // A failure must open no window.
  const HMODULE module = LoadLibraryExW(copy.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  const auto cause = static_cast<int>(GetLastError());
  SetThreadErrorMode(previous_mode, nullptr);
  if (module != nullptr) return module;
  remove_copy(copy);
  throw std::runtime_error(std::system_category().message(cause));
}

void close_library(void* handle) { FreeLibrary(static_cast<HMODULE>(handle)); }

FARPROC find_symbol(void* handle, const char* name) {
  return GetProcAddress(static_cast<HMODULE>(handle), name);
}

#else

void* open_copy(const fs::path& copy) {
  void* handle = dlopen(copy.c_str(), RTLD_NOW | RTLD_LOCAL);
  remove_copy(copy);
  if (handle != nullptr) return handle;
  std::string_view reason = dlerror();
  if (const std::string start = copy.string() + ": "; reason.starts_with(start)) {
    reason.remove_prefix(start.size());
  }
  throw std::runtime_error(std::string(reason));
}

void close_library(void* handle) { dlclose(handle); }

void* find_symbol(void* handle, const char* name) { return dlsym(handle, name); }

#endif

}  // namespace

SharedLibrary::SharedLibrary(const std::string& name, std::string_view bytes,
                             const std::string& folder)
    : copy_(write_copy(name, bytes,
                       fs::absolute(folder.empty() ? fs::temp_directory_path() : native(folder)))),
      handle_(open_copy(native(copy_))) {}

SharedLibrary::~SharedLibrary() {
  close_library(handle_);
  remove_copy(native(copy_));
}

SharedLibrary::Function SharedLibrary::find_function(const char* name) const {
  return reinterpret_cast<Function>(find_symbol(handle_, name));
}

}  // namespace ccs::packages
