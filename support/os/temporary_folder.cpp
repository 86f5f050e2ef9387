#include "support/os/temporary_folder.h"

#include <fmt/core.h>

#include <filesystem>
#include <random>

#include "support/diagnostics.h"

namespace ccs::os {

TemporaryFolder::TemporaryFolder() {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  for (std::random_device random; !error && path_.empty();) {
    const fs::path folder = parent / fmt::format("ccs-{:08x}{:08x}", random(), random());
    if (!fs::create_directory(folder, error)) continue;
    fs::permissions(folder, fs::perms::owner_all, error);
    const std::u8string text = folder.u8string();
    path_.assign(text.begin(), text.end());
  }
  if (error) {
    throw_error(Problem::UnwritableFile, "no temporary folder can be made: " + error.message());
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(std::u8string(path_.begin(), path_.end()), ignored);
}

}  // namespace ccs::os
