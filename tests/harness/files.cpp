#include "tests/harness/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

namespace ccs::test {

namespace {

namespace fs = std::filesystem;

std::string with_slashes(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace

std::string source_path(std::string_view relative) {
  return with_slashes((fs::path(native(CCS_SOURCE_DIR)) / native(relative)).lexically_normal());
}

bool exists(const std::string& path) { return fs::exists(native(path)); }

std::string read_text(const std::string& path) {
  const std::ifstream file(fs::path(native(path)), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void write_text(const std::string& path, std::string_view bytes) {
  fs::create_directories(fs::path(native(path)).parent_path());
  std::ofstream file(fs::path(native(path)), std::ios::binary);
  file << bytes << std::flush;
  if (!file) throw std::runtime_error("cannot write " + path);
}

std::vector<std::string> find_files(const std::string& folder, std::string_view suffix) {
  std::vector<std::string> paths;
  if (!exists(folder)) return paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(native(folder))) {
    std::string path = with_slashes(entry.path());
    if (entry.is_regular_file() && path.ends_with(suffix)) paths.push_back(std::move(path));
  }
  std::ranges::sort(paths);
  return paths;
}

TemporaryFolder::TemporaryFolder() {
  std::random_device random;
  do {
    path_ = with_slashes(fs::temp_directory_path() / fmt::format("ccs-test-{:08x}", random()));
  } while (!fs::create_directory(native(path_)));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(native(path_), ignored);
}

std::string TemporaryFolder::path(std::string_view name) const {
  return fmt::format("{}/{}", path_, name);
}

std::string TemporaryFolder::write(std::string_view name, std::string_view bytes) const {
  write_text(path(name), bytes);
  return path(name);
}

}  // namespace ccs::test
