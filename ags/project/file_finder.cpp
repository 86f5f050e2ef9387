#include "ags/project/file_finder.h"

#include <algorithm>

#include "support/os/file_names.h"
#include "support/os/files.h"

namespace ccs::project {

std::optional<std::string> FileFinder::find(std::string_view relative) {
  std::string exact(relative);
  std::ranges::replace(exact, '\\', '/');
  if (is_regular_file(folder_ + exact)) return folder_ + exact;

  std::string path = folder_;
  std::string_view rest = exact;
  for (std::size_t slash = 0; (slash = rest.find('/')) != std::string_view::npos;) {
    path += spelling(path, rest.substr(0, slash)) + '/';
    if (!is_folder(path)) return std::nullopt;
    rest.remove_prefix(slash + 1);
  }
  path += spelling(path, rest);
  return is_regular_file(path) ? std::optional(path) : std::nullopt;
}

std::string FileFinder::spelling(const std::string& folder, std::string_view name) {
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    std::vector<std::string> names = list_folder(folder + '.');
    std::ranges::sort(names);  // So that the choice between two spellings is always the same.
    for (const std::string& listed : names) listing->second.emplace(folded(listed), listed);
  }
  const auto found = listing->second.find(folded(name));
  return found == listing->second.end() ? std::string(name) : found->second;
}

}  // namespace ccs::project
