#include "debugger/core/source_paths.h"

#include <algorithm>
#include <vector>

#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::debugger {

void SourcePaths::set_sources(std::string folder, EmbeddedFiles embedded) {
  folder_ = std::move(folder);
  embedded_ = std::move(embedded);
  located_.clear();
}

void SourcePaths::add_known(const std::string& path) {
  if (known_.insert(path).second) located_.clear();
}

const std::string& SourcePaths::locate(const std::string& file, const std::string& script) {
  const auto [entry, is_new] = located_.try_emplace({file, script});
  const auto outer = embedded_.find(file);
  if (is_new) entry->second = search(outer != embedded_.end() ? outer->second.path : file, script);
  return entry->second;
}

std::uint32_t SourcePaths::outer_line(const std::string& file, std::uint32_t line) const {
  const auto outer = embedded_.find(file);
  if (outer == embedded_.end()) return line;
  const std::vector<std::uint32_t>& lines = outer->second.lines;
  return lines[std::clamp<std::size_t>(line, 1, lines.size()) - 1];
}

std::optional<std::uint32_t> SourcePaths::inner_line(const std::string& file,
                                                     std::uint32_t line) const {
  const auto outer = embedded_.find(file);
  if (outer == embedded_.end()) return line;
  const std::vector<std::uint32_t>& lines = outer->second.lines;
  const auto found = std::ranges::find(lines, line);
  if (found == lines.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - lines.begin()) + 1;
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
