#include "runtime/library/sandbox.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "runtime/library/text.h"
#include "support/ascii.h"
#include "support/os/file_names.h"

namespace ccs {
namespace {

constexpr std::size_t kLongestPath = 1024;

// For a path that scripts may not use. The script only gets a warning.
[[noreturn]] void refuse_path(std::string reason) {
  throw_error(Problem::InvalidArgument, std::move(reason));
}

struct Root {
  std::string_view token;
  std::string LibraryOptions::*folder;
  bool is_writable;
};

constexpr Root kSaveGames = {"$SAVEGAMEDIR$", &LibraryOptions::save_game_folder, true};
constexpr Root kAppData = {"$APPDATADIR$", &LibraryOptions::app_data_folder, true};
constexpr Root kInstall = {"$INSTALLDIR$", &LibraryOptions::install_folder, false};
constexpr Root kAssets = {"$DATA$", &LibraryOptions::install_folder, false};

// Removes the $FOLDER$ from the path, if it has one, and gives the roots to look under.
std::vector<Root> take_roots(std::string_view& path, bool writes, PathRules rules) {
  if (path == "$CONFIGFILE$") {
    path = "acsetup.cfg";
    return {kSaveGames};
  }
  for (const Root& root : {kSaveGames, kAppData, kInstall, kAssets}) {
    if (!path.starts_with(root.token)) continue;
    path.remove_prefix(root.token.size());
    return {root};
  }
  if (path.starts_with('/') || path.starts_with('\\')) refuse_path("the path is absolute");
  if (rules == PathRules::Ags4) return {kInstall};
  if (writes) return {kAppData};
  return {kAppData, kInstall};
}

// A colon would bring in a drive, and Windows drops dots and spaces from the end of a name.
void check_name(std::string_view name, bool is_mask) {
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if (name.find_first_of(is_mask ? ":<>|\"" : ":<>|\"*?") != std::string_view::npos ||
      std::ranges::any_of(name, is_control) || name.ends_with('.') || name.ends_with(' ') ||
      is_device_name(name)) {
    refuse_path(fmt::format("'{}' is not a valid name", name));
  }
}

std::vector<std::string> split_path(std::string_view path, Purpose purpose) {
  std::vector<std::string> names;
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find_first_of("/\\"));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (name == "..") {
      if (names.empty()) refuse_path("the path leads out of its folder");
      names.pop_back();
    } else if (!name.empty() && name != ".") {
      check_name(name, purpose == Purpose::List && path.empty());
      names.emplace_back(name);
    }
  }
  return names;
}

// The exact spelling wins, and then the one that sorts first.
os::Entry find_in_any_case(const Library& library, const os::Folder& folder,
                           const std::string& name) {
  os::Entry exact = folder.look_at(name);
  if (exact.kind != os::Entry::Kind::Missing) return exact;
  const Comparer comparer(library, kCaseInsensitive);
  std::string best;
  folder.for_each_name([&](const std::string& other) {
    if (comparer.compare(other, name) == 0 && (best.empty() || other < best)) best = other;
  });
  return best.empty() ? exact : folder.look_at(best);
}

// The folder that the place names, if it is one.
std::optional<os::Folder> enter(const FilePlace& place, Purpose purpose) {
  if (!place.folder) return std::nullopt;
  if (place.entry.kind != os::Entry::Kind::Folder && purpose != Purpose::Create)
    return std::nullopt;
  if (place.entry.kind == os::Entry::Kind::Missing &&
      !place.folder->make_folder(place.entry.name)) {
    refuse_path(last_system_error());
  }
  std::optional<os::Folder> folder = place.folder->enter(place.entry.name);
  if (!folder) refuse_path(last_system_error());
  return folder;
}

FilePlace walk(const Library& library, const Root& root, const std::vector<std::string>& names,
               Purpose purpose) {
  const std::optional<os::Folder> top = os::Folder::open(library.options().*root.folder);
  if (!top) refuse_path(fmt::format("the folder for {} cannot be opened", root.token));

  FilePlace place{std::nullopt, {"", os::Entry::Kind::Folder}, std::string(root.token)};
  for (const std::string& name : names) {
    place.folder = &name == &names.front() ? top : enter(place, purpose);
    place.entry = place.folder ? find_in_any_case(library, *place.folder, name) : os::Entry{name};
    place.path += '/' + place.entry.name;
    if (place.entry.kind == os::Entry::Kind::Other) {
      refuse_path(fmt::format("'{}' is a link, a device or a pipe", place.entry.name));
    }
  }
  return place;
}

std::vector<FilePlace> find_or_refuse(const Library& library, std::string_view path,
                                      Purpose purpose, PathRules rules) {
  if (path.size() > kLongestPath) {
    refuse_path(fmt::format("the path is longer than {} bytes", kLongestPath));
  }
  const bool writes = purpose == Purpose::Change || purpose == Purpose::Create;
  const std::vector<Root> roots = take_roots(path, writes, rules);
  const std::vector<std::string> names = split_path(path, purpose);

  std::vector<FilePlace> places;
  for (const Root& root : roots) {
    if (writes && !root.is_writable) refuse_path(fmt::format("{} is read-only", root.token));
    if ((library.options().*root.folder).empty()) continue;
    places.push_back(walk(library, root, names, purpose));
  }
  if (places.empty()) refuse_path(fmt::format("no folder is mapped to {}", roots[0].token));
  return places;
}

}  // namespace

std::vector<FilePlace> find_places(Library& library, std::string_view path, Purpose purpose,
                                   PathRules rules) {
  try {
    return find_or_refuse(library, path, purpose, rules);
  } catch (const Error& refusal) {
    warn_of_path(library, path, refusal.diagnostics().front().message);
    return {};
  }
}

void warn_of_path(const Library& library, std::string_view path, std::string_view reason) {
  library.warn(fmt::format("File cannot use '{}': {}", path.substr(0, kLongestPath), reason));
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace ccs
