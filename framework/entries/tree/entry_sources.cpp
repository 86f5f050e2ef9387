#include "framework/entries/tree/entry_sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "ccscript/source_text.h"
#include "framework/entries/metadata.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/hash.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::framework {
namespace {

// The rest of a path that lies within the folder. Both are as join_paths() gives them.
std::optional<std::string> path_below(const std::string& folder, const std::string& path) {
  const std::string prefix = folder.empty() || folder.ends_with('/') ? folder : folder + '/';
  if (!path.starts_with(prefix)) return std::nullopt;
  std::string rest = path.substr(prefix.size());
  if (is_absolute(rest) || rest == ".." || rest.starts_with("../")) return std::nullopt;
  return rest;
}

std::string describe_folder(const std::string& folder) { return folder.empty() ? "." : folder; }

// An entry that is itself reached through a symbolic link may include what really lies beside it.
bool is_linked_out(const std::string& path, const std::string& parent,
                   const std::string& includer) {
  if (!is_regular_file(path)) return false;
  const auto really = [](const std::string& place) {
    return join_paths(canonical_path(place), ".");
  };
  return !path_below(really(describe_folder(parent)), really(path)) &&
         !path_below(join_paths(really(includer), ".."), really(path));
}

bool is_header(std::string_view path) { return extension_of(path) == ".ash"; }

}  // namespace

std::uint64_t stamp_of_contents(std::string_view bytes) { return hash_bytes(bytes) | 1U; }

void EntrySources::add_headers(const Manifest& entry, const std::string& parent) {
  for (const std::string& file : entry.files) {
    if (is_header(file)) add(file, parent, place_of_field(entry, "files"));
  }
  add_if_present(with_extension(entry.path, ".ash"), parent);
  if (ascii::lower(file_name(entry.path)) == "script.asc") {
    const std::string folder = join_paths(entry.path, "..");
    add_if_present(join_paths(folder, std::string(file_name(folder)) + ".ash"), parent);
  }
  for (const std::string& file : entry.files) add_if_present(with_extension(file, ".ash"), parent);
  add_if_present(with_extension(entry.entry, ".ash"), parent);
}

void EntrySources::add_scripts(const Manifest& entry, const std::string& parent) {
  if (entry.entry != entry.path) add(entry.path, parent, {entry.path});
  for (const std::string& file : entry.files) {
    if (!is_header(file) && file != entry.entry) add(file, parent, place_of_field(entry, "files"));
  }
  add(entry.entry, parent, place_of_field(entry, "entry"));
}

void EntrySources::add_all(const EntrySources& other) {
  for (const SourceFile& file : other.listed_) {
    if (has_read(file.path)) continue;
    parents_.emplace(file.path, other.parents_.at(file.path));
    stamps_[file.path] = other.stamps_.at(file.path);
    listed_.push_back(file);
  }
  append(errors_, other.errors_);
}

void EntrySources::remember(const EntrySources& other) {
  parents_.insert(other.parents_.begin(), other.parents_.end());
  for (const auto& [path, stamp] : other.stamps_) stamps_[path] = stamp;
}

bool EntrySources::has_read(const std::string& path) const {
  return parents_.contains(path) || (earlier_ != nullptr && earlier_->has_read(path));
}

SourceFile EntrySources::root(const Manifest& entry) const {
  return root(fmt::format("<entry {}>", entry.id), entry.id);
}

SourceFile EntrySources::root(std::string path, std::string name) const {
  SourceFile root{.path = std::move(path), .text = {}, .name = std::move(name)};
  for (std::size_t i = 0; i < listed_.size(); ++i) root.text += fmt::format("#include \"{}\"\n", i);
  return root;
}

Result<SourceFile> EntrySources::include(const std::string& name, const std::string& includer) {
  const auto known = parents_.find(includer);
  if (known == parents_.end()) {
    const auto number = ascii::parse_number<std::size_t>(name);
    if (number && *number < listed_.size()) return listed_[*number];
    return diagnose(Problem::MissingSource, "only the files of an entry can include others");
  }
  const std::string parent = known->second;
  bool is_ever_inside = false;
  for (std::string folder = includer; folder != parent;) {
    folder = join_paths(folder, "..");
    const std::string path = join_paths(folder, name);
    if (is_absolute(name) || !path_below(parent, path) || is_linked_out(path, parent, includer)) {
      continue;
    }
    is_ever_inside = true;
    if (probe(path)) return read(path, parent);
  }
  const std::string top = describe_folder(parent);
  return diagnose(
      Problem::MissingSource,
      is_ever_inside
          ? fmt::format("there is no '{}' beside this file, or above it up to '{}'", name, top)
          : fmt::format("'{}' does not lead from this file to a place within '{}'", name, top));
}

std::vector<SourceStamp> EntrySources::stamps() const {
  std::vector<SourceStamp> all;
  all.reserve(stamps_.size() + (earlier_ != nullptr ? earlier_->stamps_.size() : 0));
  if (earlier_ != nullptr) {
    for (const auto& [path, stamp] : earlier_->stamps_) all.push_back({path, stamp});
  }
  for (const auto& [path, stamp] : stamps_) {
    const auto next = std::ranges::lower_bound(all, path, {}, &SourceStamp::path);
    if (next == all.end() || next->path != path) all.insert(next, {path, stamp});
  }
  return all;
}

void EntrySources::add(const std::string& path, const std::string& parent, Place named_at) {
  if (has_read(path)) return;
  if (!path_below(parent, path)) {
    errors_.push_back(diagnose(Problem::MissingSource,
                               fmt::format("'{}' lies outside '{}'", path, describe_folder(parent)),
                               std::move(named_at)));
  } else if (!probe(path)) {
    errors_.push_back(diagnose(Problem::MissingSource, fmt::format("there is no file '{}'", path),
                               std::move(named_at)));
  } else if (Result<SourceFile> source = read(path, parent)) {
    listed_.push_back(*std::move(source));
  } else {
    append(errors_, source.diagnostics());
  }
}

void EntrySources::add_if_present(const std::string& path, const std::string& parent) {
  if (path_below(parent, path) && probe(path)) add(path, parent, {});
}

// A file that appears later changes the entry as much as an edit does.
bool EntrySources::probe(const std::string& path) {
  stamps_.emplace(path, 0);
  return is_regular_file(path);
}

Result<SourceFile> EntrySources::read(const std::string& path, const std::string& parent) {
  const Result<std::string> bytes = read_file(path);
  if (!bytes) return bytes.diagnostics();
  stamps_[path] = stamp_of_contents(*bytes);
  parents_.emplace(path, parent);
  Result<SourceFile> source = decode_source(path, *bytes, encoding_);
  if (source) {
    blank_metadata(source->text);
    // Saves know a struct by this name, so it must not depend on where the game is installed.
    source->name = path_below(parent, path).value_or(path);
  }
  return source;
}

}  // namespace ccs::framework
