#include "tools/cli/saving/module_matching.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "support/archive.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/cli/console.h"

namespace ccs::tools {
namespace {

constexpr std::string_view kFolderMark = "\nfolder ";

struct SavedPath {
  std::string name;  // In the save.
  std::string path;  // After the user's renames.
};

// The modules of one file name, apart from the extension, that have no match yet.
struct Namesakes {
  std::vector<SavedPath> saved;
  std::vector<std::string> linked;
};

std::string stem_of(std::string_view path) { return with_extension(file_name(path), ""); }
std::string normal_form(std::string_view path) { return join_paths("", path); }
std::string key_of(std::string_view path) { return with_extension(normal_form(path), ""); }

bool is_same_path(const std::string& a, const std::string& b) {
  return normal_form(a) == normal_form(b) || is_same_file(a, b);
}

// The paths as seen from the deepest folder that holds them all, without their extensions.
std::vector<std::string> relative_keys(std::vector<std::string> paths) {
  const std::string here = canonical_path(".");
  for (std::string& path : paths) path = key_of(join_paths(here, path));
  std::string common(folder_of(paths.front()));
  for (const std::string& path : paths) {
    while (!path.starts_with(common)) {
      common.pop_back();
      common.resize(folder_of(common).size());
    }
  }
  for (std::string& path : paths) path.erase(0, common.size());
  return paths;
}

std::vector<std::string> paths_of(const std::vector<SavedPath>& modules) {
  std::vector<std::string> paths;
  for (const SavedPath& module : modules) paths.push_back(module.path);
  return paths;
}

// Pairs the modules for which `is_match` leaves one choice on either side.
template <typename IsMatch>
void match_where(Namesakes& group, Renames& matches, IsMatch is_match) {
  for (auto module = group.saved.begin(); module != group.saved.end();) {
    const auto fits = [&](const std::string& path) { return is_match(module->path, path); };
    const auto found = std::ranges::find_if(group.linked, fits);
    const auto is_rival = [&](const SavedPath& other) { return is_match(other.path, *found); };
    if (std::ranges::count_if(group.linked, fits) != 1 ||
        std::ranges::count_if(group.saved, is_rival) != 1) {
      ++module;
      continue;
    }
    matches[module->name] = *found;
    group.linked.erase(found);
    module = group.saved.erase(module);
  }
}

void match_in_place(Namesakes& group, Renames& matches) {
  // Equal names are left to the engine, also if there are several.
  std::erase_if(group.saved, [&](const SavedPath& module) {
    const auto found = std::ranges::find(group.linked, module.path);
    if (found == group.linked.end()) return false;
    matches[module.name] = *found;
    group.linked.erase(found);
    return true;
  });
  match_where(group, matches, is_same_path);
  match_where(group, matches,
              [](const std::string& a, const std::string& b) { return key_of(a) == key_of(b); });
}

// Matches only if one move of a folder accounts for all the modules of one side.
bool match_moved_together(const Namesakes& group, Renames& matches) {
  if (group.saved.size() < 2 || group.linked.size() < 2) return false;
  const std::vector<std::string> before = relative_keys(paths_of(group.saved));
  const std::vector<std::string> after = relative_keys(group.linked);
  Renames pairs;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (std::ranges::count(after, before[i]) != 1 || std::ranges::count(before, before[i]) != 1)
      continue;
    const auto place = std::ranges::find(after, before[i]) - after.begin();
    pairs[group.saved[i].name] = group.linked[static_cast<std::size_t>(place)];
  }
  if (pairs.size() < std::min(before.size(), after.size())) return false;
  matches.merge(pairs);
  return true;
}

// As room1/room.asc is beside room2/room.asc: the old file is still there, and is no copy.
bool is_other_file(const std::string& old_path, const std::string& new_path) {
  if (extension_of(old_path) != extension_of(new_path) || !is_regular_file(old_path)) return false;
  const Result<std::string> old_bytes = read_file(old_path);
  const Result<std::string> new_bytes = read_file(new_path);
  return !old_bytes || !new_bytes || *old_bytes != *new_bytes;
}

// Whether modules are left over on both sides.
bool is_ambiguous(const Namesakes& group) { return !group.saved.empty() && !group.linked.empty(); }

void match(Namesakes& group, bool have_all_moved, Renames& matches) {
  const std::size_t count = group.saved.size();
  const bool is_alone = count == 1 && group.linked.size() == 1;
  // This comes first, since after a move one module may have the path that another had.
  if (count == group.linked.size() && match_moved_together(group, matches)) {
    group = {};
    return;
  }
  match_in_place(group, matches);
  if (group.saved.size() != count) return;
  if (is_alone && (have_all_moved || !is_other_file(group.saved[0].path, group.linked[0]))) {
    matches[group.saved[0].name] = group.linked[0];
    group = {};
  } else if (match_moved_together(group, matches)) {
    group = {};
  }
}

Diagnostic ambiguity(const Namesakes& group) {
  std::string saved;
  for (const SavedPath& module : group.saved)
    saved += fmt::format("{}'{}'", saved.empty() ? "" : ", ", module.name);
  std::string linked;
  for (const std::string& path : group.linked)
    linked += fmt::format("{}'{}'", linked.empty() ? "" : ", ", path);
  Diagnostic error =
      diagnose(Problem::AmbiguousModule,
               fmt::format("cannot tell whose state is whose: the save has {}, and the run has {}",
                           saved, linked));
  error.notes.push_back(
      {fmt::format("match each with --rename, as in --rename '{0}={1}', or drop its "
                   "state with --rename '{0}={0}'",
                   group.saved[0].name, group.linked[0])});
  return error;
}

// A rename names a module by its path or, failing that, by its file name.
std::optional<std::string> new_path_of(const std::string& name,
                                       const std::vector<std::string>& saved,
                                       const Renames& renames) {
  for (const auto& [from, to] : renames)
    if (normal_form(from) == normal_form(name)) return to;
  const auto found = renames.find(std::string(file_name(name)));
  if (found == renames.end() || std::ranges::count(saved, found->first, normal_form) != 0)
    return std::nullopt;
  return folder_of(found->second).empty() ? std::string(folder_of(name)) + found->second
                                          : found->second;
}

std::set<std::string> shared_stems(const std::vector<std::string>& modules) {
  std::set<std::string> seen;
  std::set<std::string> shared;
  for (const std::string& name : modules) {
    if (!seen.insert(stem_of(name)).second) shared.insert(stem_of(name));
  }
  return shared;
}

// Empty if the save names none, or the current one.
std::string other_folder_of(const SaveSummary& save) {
  const std::size_t at = save.host_bytes.rfind(kFolderMark);
  if (at == std::string::npos) return {};
  ArchiveReader archive(std::string_view(save.host_bytes).substr(at + kFolderMark.size()));
  const Result<std::string> note = as_result([&] { return archive.text(); });
  const std::string folder = note ? *note : "";
  return folder != canonical_path(".") ? folder : "";
}

}  // namespace

std::string note_of_folder(const std::vector<std::string>& modules) {
  if (shared_stems(modules).empty()) return {};
  return std::string(kFolderMark) + ArchiveWriter().text(canonical_path(".")).bytes;
}

Result<Renames> rename_moved_modules(const SaveSummary& save, std::vector<std::string> linked,
                                     Renames renames) {
  const std::vector<std::string>& saved = save.modules;
  const std::set<std::string> shared = shared_stems(saved);
  const std::string folder = other_folder_of(save);
  std::set<std::string> unrenamed;
  for (const std::string& name : saved) {
    if (!new_path_of(name, saved, renames)) unrenamed.insert(name);
  }
  Renames matches;
  std::map<std::string, Namesakes> groups;
  for (const std::string& name : saved) {
    const std::optional<std::string> path = new_path_of(name, saved, renames);
    // A rename is ignored for a save that already has the new name.
    if (!path || unrenamed.contains(*path)) {
      const bool is_elsewhere = !folder.empty() && shared.contains(stem_of(name));
      groups[stem_of(name)].saved.push_back({name, is_elsewhere ? join_paths(folder, name) : name});
      continue;
    }
    const auto named = std::ranges::find_if(
        linked, [&](const std::string& other) { return is_same_path(*path, other); });
    if (named != linked.end()) {
      matches[name] = *named;
      linked.erase(named);
    } else if (!is_same_path(*path, name)) {
      groups[stem_of(*path)].saved.push_back({name, *path});
    }
  }
  for (const std::string& path : linked) groups[stem_of(path)].linked.push_back(path);

  const bool have_all_moved = std::ranges::none_of(saved, [&](const std::string& name) {
    return std::ranges::any_of(linked, [&](const auto& path) { return is_same_path(name, path); });
  });
  Diagnostics errors;
  for (auto& [stem, group] : groups) {
    if (is_ambiguous(group)) match(group, have_all_moved, matches);
    if (is_ambiguous(group)) errors.push_back(ambiguity(group));
  }
  if (!errors.empty()) return errors;
  for (auto& [name, path] : matches) {
    if (name != path || renames.contains(name)) renames[name] = std::move(path);
  }
  return renames;
}

}  // namespace ccs::tools
