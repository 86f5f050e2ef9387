#include "debugger/core/source_paths.h"

#include <vector>

#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::debugger {

void SourcePaths::set_folder(std::string folder) {
  folder_ = std::move(folder);
  located_.clear();
}

void SourcePaths::add_known(const std::string& path) {
  if (known_.insert(path).second) located_.clear();
}

const std::string& SourcePaths::locate(const std::string& file, const std::string& script) {
  const auto [entry, is_new] = located_.try_emplace({file, script});
  if (is_new) entry->second = search(file, script);
  return entry->second;
}

std::string SourcePaths::search(const std::string& file, const std::string& script) const {
  const std::string name = extension_of(file).empty() ? file + ".asc" : file;
  std::vector<std::string> names = {name};
  if (file != script) names.insert(names.begin(), join_paths(folder_of(script), name));
  // A test lies in a folder below its game's.
  std::vector<std::string> folders = {folder_, canonical_path(".")};
  for (std::string folder = folder_; join_paths(folder, "..").size() < folder.size();) {
    folder = join_paths(folder, "..");
    folders.push_back(folder);
  }
  for (const std::string& folder : folders) {
    for (const std::string& relative : names) {
      std::string path = join_paths(folder, relative);
      if (folder.empty() || !is_regular_file(path)) continue;
      for (const std::string& known : known_) {
        if (is_same_file(known, path)) return known;
      }
      return path;
    }
  }
  const std::string end = '/' + ascii::lower(join_paths("", name));
  for (const std::string& known : known_) {
    if (ascii::lower(join_paths("", known)).ends_with(end)) return known;
  }
  return {};
}

}  // namespace ccs::debugger
