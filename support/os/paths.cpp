#include "support/os/paths.h"

#include <algorithm>

#include "support/ascii.h"

namespace ccs {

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

  std::string path(root_of(whole));
  const std::size_t top = path.size();
  for (std::size_t at = top; at < whole.size();) {
    const std::size_t end = std::min(whole.find('/', at), whole.size());
    const std::string_view part = std::string_view(whole).substr(at, end - at);
    at = end + 1;
    if (part.empty() || part == ".") continue;
    if (part == ".." && path.size() > top && file_name(path) != "..") {
      path.resize(std::max(top, path.size() - std::min(path.size(), file_name(path).size() + 1)));
    } else {
      if (path.size() > top) path += '/';
      path += part;
    }
  }
  return path;
}

}  // namespace ccs
