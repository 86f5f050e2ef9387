#include "support/os/paths.h"

#include <algorithm>
#include <filesystem>

#include "support/ascii.h"

namespace ccs {
namespace {

namespace fs = std::filesystem;

// These two keep any bytes, where a conversion from UTF-8 would throw on Windows.
fs::path as_path(std::string_view bytes) {
  return fs::path::string_type(bytes.begin(), bytes.end());
}
std::string as_bytes(const fs::path& path) {
  const auto text = path.generic_string<fs::path::value_type>();
  return {text.begin(), text.end()};
}

}  // namespace

std::string_view file_name(std::string_view path) {
  const std::size_t slash = path.find_last_of("/\\");
  return slash == std::string_view::npos ? path : path.substr(slash + 1);
}

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.size() - file_name(path).size());
}

std::string extension_of(std::string_view path) {
  const std::string_view name = file_name(path);
  return ascii::lower(name.substr(std::min(name.rfind('.'), name.size())));
}

std::string with_extension(std::string_view path, std::string_view extension) {
  path.remove_suffix(extension_of(path).size());
  return std::string(path).append(extension);
}

std::string_view root_of(std::string_view path) {
  const auto is_slash = [&](std::size_t at) {
    return at < path.size() && (path[at] == '/' || path[at] == '\\');
  };
  std::size_t drive = 0;
  if (kIsWindows && path.find(':') == 1) drive = 2;
  if (kIsWindows && is_slash(0) && is_slash(1)) {
    const std::size_t share = std::min(path.find_first_of("/\\", 2), path.size()) + 1;
    drive = std::min(path.find_first_of("/\\", share), path.size());
  }
  return path.substr(0, is_slash(drive) ? drive + 1 : drive);
}

bool is_absolute(std::string_view path) {
  return path.starts_with('/') || path.starts_with('\\') || path.find(':') == 1;
}

std::string join_paths(std::string_view folder, std::string_view name) {
  std::string whole(name);
  if (!folder.empty() && !is_absolute(name)) {
    whole = std::string(folder) + (file_name(folder).empty() ? "" : "/") + whole;
  }
  std::ranges::replace(whole, '\\', '/');

  // MinGW's std::filesystem does not know a share for a root, so it gets only what follows that.
  const std::string root(root_of(whole));
  const std::string rest = whole.substr(root.size());
  const bool is_rooted = root.ends_with('/');
  const fs::path normal = as_path(is_rooted ? '/' + rest : rest).lexically_normal().relative_path();
  std::string path = as_bytes(normal.has_filename() ? normal : normal.parent_path());
  return root + (path == "." ? "" : path);
}

}  // namespace ccs
