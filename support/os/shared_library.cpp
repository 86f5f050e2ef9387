#include "support/os/shared_library.h"

#include <fmt/core.h>

#include <filesystem>
#include <random>
#include <stdexcept>

#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "ccs-shadow-";

fs::path native(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

void remove_copy(const fs::path& copy) {
  std::error_code ignored;
  if (fs::remove(copy, ignored)) fs::remove(copy.parent_path(), ignored);
}

// The age spares a copy that is about to be opened.
void remove_abandoned_copies(const fs::path& parent) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const std::string& name : list_folder(utf8(parent))) {
    if (!name.starts_with(kPrefix)) continue;
    const fs::path folder = parent / native(name);
    std::error_code error;
    if (fs::last_write_time(folder, error) > long_ago) continue;
    for (const std::string& file : list_folder(utf8(folder))) remove_copy(folder / native(file));
  }
}

// Each copy has a new folder, which no other user can write to.
std::string write_copy(const std::string& name, std::string_view bytes, const fs::path& parent) {
  if (kIsWindows) remove_abandoned_copies(parent);
  std::random_device random;
  fs::path folder;
  do {
    folder = parent / fmt::format("{}{:08x}{:08x}", kPrefix, random(), random());
  } while (!fs::create_directory(folder));
  std::error_code ignored;  // Some file systems have no permissions.
  fs::permissions(folder, fs::perms::owner_all, ignored);

  std::string copy = utf8(folder / native(name));
  if (const Result<void> written = replace_file(copy, bytes); !written) {
    fs::remove(folder, ignored);
    throw std::runtime_error(fmt::format("{}: {}", copy, written.diagnostics()[0].message));
  }
  return copy;
}

void* open_copy(const std::string& copy) try {
  void* handle = load_library(copy);
  if (!kIsWindows) remove_copy(native(copy));
  return handle;
} catch (const std::runtime_error&) {
  remove_copy(native(copy));
  throw;
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& name, std::string_view bytes,
                             const std::string& folder)
    : copy_(write_copy(name, bytes,
                       fs::absolute(folder.empty() ? fs::temp_directory_path() : native(folder)))),
      handle_(open_copy(copy_)) {}

SharedLibrary::~SharedLibrary() {
  unload_library(handle_);
  remove_copy(native(copy_));
}

SharedLibrary::Function SharedLibrary::find_function(const char* name) const {
  return find_in_library(handle_, name);
}

}  // namespace ccs
