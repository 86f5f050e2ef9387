#include "support/paths.h"

#include <algorithm>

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

bool is_absolute(std::string_view path) {
  return path.starts_with('/') || path.starts_with('\\') || path.find(':') == 1;
}

std::string join_paths(std::string_view folder, std::string_view name) {
  std::string whole(name);
  if (!folder.empty() && !is_absolute(name)) whole = std::string(folder) + '/' + whole;
  std::ranges::replace(whole, '\\', '/');

  std::string path = whole.starts_with('/') ? "/" : "";
  const std::size_t top = path.size();
  for (std::size_t at = 0; at < whole.size();) {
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
