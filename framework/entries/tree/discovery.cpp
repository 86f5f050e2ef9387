#include "framework/entries/tree/discovery.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "ccscript/source_text.h"
#include "framework/entries/metadata.h"
#include "framework/entries/tree/lost_tags.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/nearest_name.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/os/process.h"

namespace ccs {
namespace framework {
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

Diagnostic unreadable(const std::string& path) {
  return diagnose(Problem::MissingSource, "this cannot be opened, so any entry in it is missing",
                  {path});
}

// Reading a pipe would never end.
Result<SourceFile> read_source(const std::string& path, const std::string& encoding) {
  if (!is_regular_file(path)) return unreadable(path);
  const Result<std::string> bytes = read_file(path);
  return bytes ? decode_source(path, *bytes, encoding) : bytes.diagnostics();
}

// Each name that follows `#include`, also where a condition hides it.
void add_included(const std::string& includer, std::string_view text, const std::string& top,
                  std::set<std::string>& used) {
  constexpr std::string_view kInclude = "include";
  for (std::size_t at = 0; at < text.size(); at = std::max(skip_comment(text, at), at + 1)) {
    if (text[at] == '"' || text[at] == '\'') at = end_of_quoted(text, at);
    if (at >= text.size() || text[at] != '#') continue;
    std::string_view rest = ascii::trim(text.substr(at + 1, end_of_line(text, at) - at - 1));
    if (!rest.starts_with(kInclude)) continue;
    rest = ascii::trim(rest.substr(kInclude.size()));
    if (rest.empty()) continue;
    const std::string_view name = rest.substr(1, rest.find_first_of("\">", 1) - 1);
    for (std::string folder = includer; folder != top;) {
      folder = join_paths(folder, "..");
      if (const std::string path = join_paths(folder, name); is_regular_file(path)) {
        if (!is_same_file(path, includer)) used.insert(canonical_path(path));
        break;
      }
    }
  }
}

// The files that some script includes, or lists in its metadata.
std::set<std::string> find_used_files(const std::vector<ScriptsFolder>& folders,
                                      const std::string& encoding) {
  std::set<std::string> used;
  for (const ScriptsFolder& folder : folders) {
    for (const std::string& path : find_sources(folder)) {
      const Result<SourceFile> source = read_source(path, encoding);
      if (!source) continue;
      add_included(path, source->text, folder.parent, used);
      const Manifest manifest = read_manifest(path, source->text, {});
      for (const std::string& file : manifest.files) used.insert(canonical_path(file));
      if (manifest.entry != path) used.insert(canonical_path(manifest.entry));
    }
  }
  return used;
}

class EntryFinder {
 public:
  EntryFinder(const ScriptTreeOptions& options, Diagnostics& problems)
      : options_(options), problems_(problems), folders_(find_scripts_folders(options, problems)) {}

  std::vector<FoundEntry> run() && {
    for (const ScriptsFolder& scripts : folders_) {
      std::set<std::string> visited;
      search(scripts, scripts.path(), {}, visited);
    }
    return std::move(found_);
  }

 private:
  std::vector<std::string> names_in(const std::string& folder) {
    std::vector<std::string> names = sorted_names(folder);
    if (names.empty() && !can_list_folder(folder)) problems_.push_back(unreadable(folder));
    std::erase_if(names, [](auto& name) { return name.starts_with('.') || name.starts_with('_'); });
    return names;
  }

  // Symbolic links can form a cycle.
  void search(const ScriptsFolder& scripts, const std::string& folder, const std::string& prefix,
              std::set<std::string>& visited) {
    if (!visited.insert(canonical_path(folder)).second) return;
    for (const std::string& name : names_in(folder)) {
      const std::string path = join_paths(folder, name);
      if (is_folder(path)) {
        if (consider_folder(scripts, path, prefix + name)) continue;
        if (scripts.is_root) {
          search(scripts, path, prefix + name + '.', visited);
        } else {
          refuse_misnamed_script(path);
        }
      } else if (extension_of(name) == ".asc") {
        consider(scripts, path, prefix + with_extension(name, ""), false);
      } else if (extension_of(name).empty() && !is_regular_file(path)) {
        problems_.push_back(unreadable(path));
      }
    }
  }

  // False if it is no entry. The case of its script's name is free, as it is on Windows.
  bool consider_folder(const ScriptsFolder& scripts, const std::string& folder,
                       const std::string& id) {
    std::vector<std::string> names = sorted_names(folder);
    std::erase_if(names, [&](const std::string& name) {
      return ascii::lower(name) != kFolderScript || is_folder(join_paths(folder, name));
    });
    // A folder may let a file be opened, and yet not be listed.
    if (names.empty() && is_regular_file(join_paths(folder, kFolderScript))) {
      names.emplace_back(kFolderScript);
    }
    for (const std::string& name : names) consider(scripts, join_paths(folder, name), id, true);
    return !names.empty();
  }

  // For a folder of a data path, which is not searched.
  void refuse_misnamed_script(const std::string& folder) {
    for (const std::string& name : names_in(folder)) {
      NearestName nearest(with_extension(name, ""));
      nearest.consider("script");
      const std::string path = join_paths(folder, name);
      if (nearest.best().empty() || extension_of(name) != ".asc" || is_used(path)) continue;
      const Result<SourceFile> source = read_source(path, options_.encoding);
      if (source && read_manifest(path, source->text, {}).block.empty() &&
          !find_lost_tag(path, source->text))
        continue;
      problems_.push_back(diagnose(Problem::MissingSource,
                                   "the folder is an entry only if this file is named script.asc",
                                   {path}));
    }
  }

  void consider(const ScriptsFolder& scripts, const std::string& path, std::string id,
                bool is_folder_entry) {
    if (!files_.insert(canonical_path(path)).second) return;
    const Result<SourceFile> source = read_source(path, options_.encoding);
    Manifest manifest = read_manifest(path, source ? source->text : "", std::move(id));
    manifest.is_blank = source && source->text.find_first_not_of(" \t\r\n") == std::string::npos;
    if (!source) manifest.errors = source.diagnostics();
    if (!is_folder_entry && manifest.block.empty()) {
      if (source) {
        if (auto lost = find_lost_tag(path, source->text)) manifest.errors = {*std::move(lost)};
      }
      // What is wrong with a file that an entry uses is that entry's error.
      if (manifest.errors.empty() || is_used(path)) return;
    }
    if (is_for_this_host(manifest)) add({std::move(manifest), scripts});
  }

  bool is_used(const std::string& path) {
    if (!used_) used_ = find_used_files(folders_, options_.encoding);
    return used_->contains(canonical_path(path));
  }

  bool is_for_this_host(const Manifest& manifest) const {
    const std::vector<std::string_view> hosts = host_names_of(manifest);
    return options_.host.empty() || hosts.empty() || !manifest.errors.empty() ||
           std::ranges::count(hosts, options_.host) != 0;
  }

  void add(FoundEntry entry) {
    const Manifest& manifest = entry.manifest;
    const auto [known, is_new] = indices_.emplace(manifest.id, found_.size());
    if (is_new) return found_.push_back(std::move(entry));
    FoundEntry& earlier = found_[known->second];
    if (entry.folder.is_root && !earlier.folder.is_root) {
      entry.manifest.replaced_path = earlier.manifest.path;
      earlier = std::move(entry);
      return;
    }
    Manifest& first = earlier.manifest;
    first.errors.push_back(diagnose(
        Problem::DuplicateEntry,
        fmt::format("two entries have the id '{}': {} and {}", first.id, first.path, manifest.path),
        place_of_field(manifest, "id")));
  }

  const ScriptTreeOptions& options_;
  Diagnostics& problems_;
  std::vector<ScriptsFolder> folders_;
  std::vector<FoundEntry> found_;
  std::map<std::string, std::size_t> indices_;
  std::set<std::string> files_;                // A folder can be both a data path and a root.
  std::optional<std::set<std::string>> used_;  // Found when first needed.
};

// Why a Scripts folder that seems to be meant cannot be searched, if there is one.
std::optional<Diagnostic> explain_absence(const ScriptsFolder& scripts) {
  const std::string parent = scripts.parent.empty() ? "." : scripts.parent;
  if (is_folder(parent) && !can_list_folder(parent)) return unreadable(parent);
  for (const std::string& name : sorted_names(parent)) {
    if (name == kScripts) return unreadable(scripts.path());
    const std::string path = join_paths(scripts.parent, name);
    if (ascii::lower(name) != ascii::lower(kScripts) || !is_folder(path)) continue;
    std::set<std::string> visited;
    std::vector<std::string> sources;
    add_sources(path, visited, sources);
    if (sources.empty()) continue;
    return diagnose(Problem::NoScriptsFolder, "this folder is searched only if it is named Scripts",
                    {path});
  }
  return std::nullopt;
}

}  // namespace

std::string ScriptsFolder::path() const { return join_paths(parent, kScripts); }

std::vector<ScriptsFolder> find_scripts_folders(const ScriptTreeOptions& options,
                                                Diagnostics& problems) {
  std::vector<ScriptsFolder> folders;
  for (const std::string& data_path : options.data_paths) {
    ScriptsFolder folder{join_paths({}, data_path), false};
    if (is_folder(folder.path())) {
      folders.push_back(std::move(folder));
    } else if (std::optional<Diagnostic> cause = explain_absence(folder)) {
      problems.push_back(*std::move(cause));
    }
  }
  for (const std::string& root : options.roots) {
    ScriptsFolder folder = scripts_folder_of_root(root);
    if (is_folder(folder.path())) {
      folders.push_back(std::move(folder));
    } else {
      problems.push_back(explain_absence(folder).value_or(as_warning(diagnose(
          Problem::NoScriptsFolder, fmt::format("the root '{}' has no folder Scripts", root)))));
    }
  }
  return folders;
}

std::vector<FoundEntry> find_entries(const ScriptTreeOptions& options, Diagnostics& problems) {
  return EntryFinder(options, problems).run();
}

std::vector<std::string> find_sources(const ScriptsFolder& folder) {
  std::set<std::string> visited;
  std::vector<std::string> sources;
  add_sources(folder.path(), visited, sources);
  return sources;
}

}  // namespace framework

std::vector<std::string> script_roots_from_environment() {
  const std::string list = environment_variable("CCS_SCRIPT_ROOTS");
  std::vector<std::string> roots;
  for (std::size_t at = 0; at < list.size();) {
    const std::size_t end =
        std::min(list.find_first_of(framework::kRootSeparators, at), list.size());
    if (end > at) roots.emplace_back(list.substr(at, end - at));
    at = end + 1;
  }
  return roots;
}

}  // namespace ccs
