#include "tools/ccs/build/object_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "ccscript/object_file.h"
#include "support/ascii.h"
#include "support/hash.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/build/vm_folder.h"
#include "tools/cli/console.h"

namespace ccs::tools {
namespace {

// A line for each object: two hashes and its name. The first hash ends in a dash and the number of
// missing files, if there were any.
constexpr const char* kRecordName = ".ccs-build";

std::string hash_of(std::string_view bytes) { return fmt::format("{:016x}", hash_bytes(bytes)); }

}  // namespace

std::string list_modules(const BuildSummary& summary) {
  std::string list;
  for (const std::string& name : summary.modules) list += name + '\n';
  return list;
}

bool is_name_of_object(std::string_view name) {
  return extension_of(name) == ".o" || extension_of(name) == ".obj";
}

ObjectFolder::ObjectFolder(std::string path, std::string compiler)
    : path_(std::move(path)), compiler_(std::move(compiler)) {
  require_success(make_folders(path_));
  if (!path_.ends_with('/')) path_ += '/';

  const Result<std::string> record = read_file(path_ + kRecordName);
  std::istringstream lines(record ? *record : "");
  Entry entry;
  for (std::string name;
       std::getline((lines >> entry.made_from >> entry.contents).ignore(), name);) {
    if ((name == file_name(name) && is_name_of_object(name)) || is_name_for_vm(name))
      record_[name] = entry;
  }
}

std::optional<Script> ObjectFolder::find(const ObjectKey& key) const {
  const auto entry = record_.find(key.name);
  if (entry == record_.end() || entry->second.made_from != made_from(key)) return std::nullopt;
  const std::optional<std::string> bytes = read_unchanged(key.name, entry->second);
  if (!bytes) return std::nullopt;
  Result<Script> script = read_object(*bytes, key.name);
  return script ? std::optional(*std::move(script)) : std::nullopt;
}

void ObjectFolder::keep(const ObjectKey& key, const Script& script) {
  const std::string bytes = write_object(script);
  write(key.name, bytes);
  record_[key.name] = {made_from(key), hash_of(bytes)};
}

bool ObjectFolder::keep(const GameFile& file) {
  if (is_name_of_object(file.name) || is_name_for_vm(file.name))
    record_[file.name] = {"vm", hash_of(file.bytes)};
  return write(file.name, file.bytes);
}

bool ObjectFolder::has_better(const ObjectKey& key, const Script& script) const {
  if (!is_regular_file(path_ + key.name)) return false;
  const Result<std::string> bytes = read_file(path_ + key.name);
  if (!bytes || *bytes == write_object(script)) return false;
  const auto entry = record_.find(key.name);
  if (entry == record_.end() || entry->second.contents != hash_of(*bytes)) return true;
  const std::string& made_from = entry->second.made_from;
  const std::size_t dash = made_from.find('-');
  return dash == std::string::npos ||
         ascii::parse_number<std::uint32_t>(made_from.substr(dash + 1)) < key.missing_files;
}

std::optional<std::string> ObjectFolder::set_aside(const std::string& name,
                                                   std::string_view bytes) const {
  const std::string path = path_ + name;
  const auto entry = record_.find(name);
  const bool is_ours = name == kModuleListName
                           ? !record_.empty()
                           : entry != record_.end() && read_unchanged(name, entry->second);
  if (is_ours || !is_regular_file(path)) return std::nullopt;
  const Result<std::string> old = read_file(path);
  require_success(old);
  if (*old == bytes) return std::nullopt;
  std::string kept = unused_name_beside(path);
  require_success(replace_file(kept, *old));
  require_success(remove_file(path));
  return kept;
}

void ObjectFolder::finish(const BuildSummary& summary) {
  write(kModuleListName, list_modules(summary));
  keep_only(summary.objects);
  bring_original_data_back(path_);
}

void ObjectFolder::keep_only(const std::vector<std::string>& names) {
  const std::set<std::string> current(names.begin(), names.end());
  // Where letter case does not count, a script's old name may lead to its new object.
  const auto is_current_file = [&](const std::string& name) {
    return std::ranges::any_of(current, [&](const std::string& other) {
      return is_same_file(path_ + name, path_ + other);
    });
  };
  std::string record;
  for (const auto& [name, entry] : record_) {
    if (current.contains(name)) {
      record += fmt::format("{} {} {}\n", entry.made_from, entry.contents, name);
    } else if (read_unchanged(name, entry) && !is_current_file(name)) {
      require_success(remove_file(path_ + name));
    }
  }
  write(kRecordName, record);
}

std::string ObjectFolder::made_from(const ObjectKey& key) const {
  const std::string hash = hash_of(fmt::format("{} {}", compiler_, key.fingerprint));
  return key.missing_files == 0 ? hash : fmt::format("{}-{}", hash, key.missing_files);
}

std::optional<std::string> ObjectFolder::read_unchanged(const std::string& name,
                                                        const Entry& entry) const {
  Result<std::string> bytes = read_file(path_ + name);
  if (!bytes || hash_of(*bytes) != entry.contents) return std::nullopt;
  return *std::move(bytes);
}

// A file that would not change keeps its date, for the sake of whatever is built from it.
bool ObjectFolder::write(const std::string& name, const std::string& bytes) const {
  const std::string path = path_ + name;
  if (is_regular_file(path)) {
    if (const Result<std::string> old = read_file(path); old && *old == bytes) return false;
  }
  require_success(replace_file(path, bytes));
  return true;
}

}  // namespace ccs::tools
