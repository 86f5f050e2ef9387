#include "runtime/modules/tree/discovery.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "ccscript/source_text.h"
#include "runtime/modules/metadata.h"
#include "runtime/modules/problems.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/process.h"

namespace ccs {
namespace modules {
namespace {

constexpr std::string_view kScripts = "Scripts";
constexpr std::string_view kFolderScript = "script.asc";
constexpr std::string_view kRootSeparators = kIsWindows ? ";" : ";:";

std::vector<std::string> sorted_names(const std::string& folder) {
  std::vector<std::string> names = list_folder(folder);
  std::ranges::sort(names);
  return names;
}

ScriptsFolder scripts_folder_of_root(const std::string& root) {
  const std::string path = join_paths({}, root);
  // A root such as "." does not show its name.
  const bool is_scripts =
      file_name(path) == kScripts || file_name(canonical_path(root)) == kScripts;
  ScriptsFolder itself{join_paths(path, ".."), true};
  return is_scripts && is_same_file(itself.path(), root) ? itself : ScriptsFolder{path, true};
}

class EntryFinder {
 public:
  EntryFinder(const ScriptTreeOptions& options, Diagnostics& problems)
      : options_(options), problems_(problems) {}

  void search(const ScriptsFolder& scripts) {
    std::set<std::string> visited;
    search(scripts, scripts.path(), {}, visited);
  }

  std::vector<FoundEntry> take() { return std::move(found_); }

 private:
  // Links can lead in a circle.
  void search(const ScriptsFolder& scripts, const std::string& folder, const std::string& prefix,
              std::set<std::string>& visited) {
    if (!visited.insert(canonical_path(folder)).second) return;
    for (const std::string& name : sorted_names(folder)) {
      if (name.starts_with('.') || name.starts_with('_')) continue;
      const std::string path = join_paths(folder, name);
      if (const std::string script = join_paths(path, kFolderScript); is_regular_file(script)) {
        consider(scripts, script, prefix + name, true);
      } else if (extension_of(name) == ".asc" && is_regular_file(path)) {
        consider(scripts, path, prefix + with_extension(name, ""), false);
      } else if (scripts.is_recursive && is_folder(path)) {
        search(scripts, path, prefix + name + '.', visited);
      }
    }
  }

  void consider(const ScriptsFolder& scripts, const std::string& path, std::string id,
                bool is_folder_entry) {
    if (!files_.insert(canonical_path(path)).second) return;
    const Result<std::string> bytes = read_file(path);
    const Result<SourceFile> source =
        bytes ? decode_source(path, *bytes, options_.encoding) : bytes.diagnostics();
    if (!source && !is_folder_entry) return append(problems_, source.diagnostics());

    Manifest manifest = read_manifest(path, source ? source->text : "", std::move(id));
    if (!source) manifest.errors = source.diagnostics();
    if ((is_folder_entry || !manifest.block.empty()) && is_for_this_host(manifest)) {
      add({std::move(manifest), scripts.parent});
    }
  }

  bool is_for_this_host(const Manifest& manifest) const {
    const std::vector<std::string_view> hosts = split_list(manifest.field("host"));
    return options_.host.empty() || hosts.empty() || std::ranges::count(hosts, options_.host) != 0;
  }

  void add(FoundEntry entry) {
    const Manifest& manifest = entry.manifest;
    const auto [known, is_new] = indices_.emplace(manifest.id, found_.size());
    if (is_new) return found_.push_back(std::move(entry));
    Manifest& first = found_[known->second].manifest;
    first.errors.push_back(error(
        kDuplicateEntry,
        fmt::format("two entries have the id '{}': {} and {}", first.id, first.path, manifest.path),
        place_of_field(manifest, "id")));
  }

  const ScriptTreeOptions& options_;
  Diagnostics& problems_;
  std::vector<FoundEntry> found_;
  std::map<std::string, std::size_t> indices_;
  std::set<std::string> files_;  // A folder can be both a data path and a root.
};

void add_sources(const std::string& folder, std::set<std::string>& visited,
                 std::vector<std::string>& sources) {
  if (!visited.insert(canonical_path(folder)).second) return;
  for (const std::string& name : sorted_names(folder)) {
    if (name.starts_with('.')) continue;
    std::string path = join_paths(folder, name);
    if (is_folder(path)) {
      add_sources(path, visited, sources);
    } else if (extension_of(name) == ".asc" || extension_of(name) == ".ash") {
      sources.push_back(std::move(path));
    }
  }
}

}  // namespace

std::string ScriptsFolder::path() const { return join_paths(parent, kScripts); }

std::vector<ScriptsFolder> find_scripts_folders(const ScriptTreeOptions& options,
                                                Diagnostics& problems) {
  std::vector<ScriptsFolder> folders;
  for (const std::string& data_path : options.data_paths) {
    ScriptsFolder folder{join_paths({}, data_path), false};
    if (is_folder(folder.path())) folders.push_back(std::move(folder));
  }
  for (const std::string& root : options.roots) {
    ScriptsFolder folder = scripts_folder_of_root(root);
    if (is_folder(folder.path())) {
      folders.push_back(std::move(folder));
    } else {
      problems.push_back(as_warning(
          error(kNoScriptsFolder, fmt::format("the root '{}' has no folder Scripts", root))));
    }
  }
  return folders;
}

std::vector<FoundEntry> find_entries(const ScriptTreeOptions& options, Diagnostics& problems) {
  EntryFinder finder(options, problems);
  for (const ScriptsFolder& folder : find_scripts_folders(options, problems)) finder.search(folder);
  return finder.take();
}

std::vector<std::string> find_sources(const ScriptsFolder& folder) {
  std::set<std::string> visited;
  std::vector<std::string> sources;
  add_sources(folder.path(), visited, sources);
  return sources;
}

}  // namespace modules

std::vector<std::string> script_roots_from_environment() {
  const std::string list = environment_variable("CCS_SCRIPT_ROOTS");
  std::vector<std::string> roots;
  for (std::size_t at = 0; at < list.size();) {
    const std::size_t end = std::min(list.find_first_of(modules::kRootSeparators, at), list.size());
    if (end > at) roots.emplace_back(list.substr(at, end - at));
    at = end + 1;
  }
  return roots;
}

}  // namespace ccs
