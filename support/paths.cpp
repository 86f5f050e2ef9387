#include "support/paths.h"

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

}  // namespace ccs
