// Gives the tags of a metadata block their meaning.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ccscript/entries.h"
#include "framework/entries/metadata.h"
#include "framework/events/problems.h"
#include "support/ascii.h"
#include "support/os/paths.h"
#include "support/version.h"

namespace ccs {
namespace framework {
namespace {

// Whether they differ only within two neighbouring letters.
bool is_one_slip_from(std::string_view a, std::string_view b) {
  const auto head = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto tail = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return static_cast<std::size_t>(head + tail) + 2 >= std::max(a.size(), b.size());
}

constexpr std::array<std::string_view, 2> kSections = {"depends", "messages"};

constexpr std::array<std::string_view, 2> kEntryKinds = {"runtime", "executor"};

// A list can be continued by writing its field again.
struct KnownField {
  std::string_view section;
  std::string_view name;
  bool is_list = false;
};

constexpr std::array<KnownField, 16> kKnownFields = {{
    {"", "id"},
    {"", "name"},
    {"", "version"},
    {"", "entry"},
    {"", "files", true},
    {"", "host", true},
    {"", "class"},
    {"", "enabled"},
    {"", "target"},
    {"", "description"},
    {"", "author"},
    {"", "category"},
    {"", "tags", true},
    {"depends", "required", true},
    {"depends", "optional", true},
    {"messages", "topics", true},
}};

class ManifestReader {
 public:
  explicit ManifestReader(Manifest& manifest) : manifest_(manifest) {}

  void read(const Tag& tag) {
    if (std::ranges::count(kTagKinds, tag.kind) == 0) {
      if (!tag.kind.empty()) refuse_name("tag", tag.kind, tag.line, kTagKinds);
      return;
    }
    if (!tag.section.empty() && std::ranges::count(kSections, tag.section) == 0) {
      return refuse_name("section", tag.section, tag.line, kSections);
    }
    if (tag.kind == "executor") {
      manifest_.is_executor = true;
      executor_line_ = tag.line;
    }
    for (const Manifest::Field& field : tag.fields) read(tag, field);
  }

  void finish() {
    if (manifest_.name.empty()) manifest_.name = manifest_.id;
    if (!kind_.empty()) manifest_.is_executor = kind_ == "executor";
    if (manifest_.is_executor && manifest_.class_name.empty() && manifest_.errors.empty()) {
      refuse(executor_line_, "an executor must name its managed struct, as in class=\"Enemy\"");
    }
  }

 private:
  void read(const Tag& tag, const Manifest::Field& field) {
    const auto* known = std::ranges::find(kKnownFields, field.name, &KnownField::name);
    if (known == kKnownFields.end() || known->section != tag.section) {
      return refuse_field(tag, field);
    }
    const std::string name = tag.section.empty() ? field.name : tag.section + '.' + field.name;
    const auto earlier = std::ranges::find(manifest_.fields, name, &Manifest::Field::name);
    if (earlier == manifest_.fields.end()) {
      manifest_.fields.push_back({name, field.value, field.line});
    } else if (known->is_list) {
      earlier->value += ';' + field.value;
    } else {
      return refuse(field.line,
                    fmt::format("'{}' was given already, on line {}", name, earlier->line));
    }
    if (!known->is_list) return set(field);
    for (const std::string_view item : split_list(field.value)) add(field, item);
  }

  void set(const Manifest::Field& field) {
    const auto& [name, value, line] = field;
    if (value.empty()) return;
    // A message about any dependency can repeat these two.
    constexpr std::size_t kLongest = 256;
    if ((name == "id" || name == "version") && value.size() > kLongest) {
      refuse(line, fmt::format("'{}' is longer than {} bytes", name, kLongest));
    } else if (name == "id") {
      if (value.find_first_of(";,<=>#") == std::string::npos) {
        manifest_.id = value;
      } else {
        refuse(line, fmt::format("the id '{}' has one of ; , < = > # in it", value));
      }
    } else if (name == "name") {
      manifest_.name = value;
    } else if (name == "version") {
      manifest_.version = value;
      if (!VersionNumber::parse(value)) {
        refuse(line, fmt::format("'{}' is not a version, such as 1.2.0", value));
      }
    } else if (name == "entry") {
      manifest_.entry = beside_manifest(value);
    } else if (name == "class") {
      manifest_.class_name = value;
      if (!ascii::is_identifier(value)) {
        refuse(line, fmt::format("the class '{}' is not the name of a struct", value));
      }
    } else if (name == "enabled") {
      set_enabled(field);
    }
  }

  void set_enabled(const Manifest::Field& field) {
    const std::string word = ascii::lower(field.value);
    manifest_.is_enabled = word == "true" || word == "yes" || word == "on" || word == "1";
    if (manifest_.is_enabled || word == "false" || word == "no" || word == "off" || word == "0") {
      return;
    }
    refuse(field.line, fmt::format("'enabled' is true or false, not '{}'", field.value));
  }

  void add(const Manifest::Field& list, std::string_view item) {
    if (list.name == "files") {
      manifest_.files.push_back(beside_manifest(item));
    } else if (list.name == "host") {
      add_host(ascii::lower(item), list.line);
    } else if (list.name == "topics") {
      manifest_.topics.emplace_back(item);
    } else if (list.name == "required" || list.name == "optional") {
      const std::size_t relation = std::min(item.find_first_of("<=>"), item.size());
      Manifest::Dependency dependency{std::string(ascii::trim(item.substr(0, relation))),
                                      std::string(item.substr(relation)), list.name == "required",
                                      list.line};
      std::erase(dependency.versions, ' ');
      if (dependency.id.empty() || !VersionCondition::parse(dependency.versions)) {
        return refuse(list.line,
                      fmt::format("'{}' is not a dependency, such as core or core>=1.0.0", item));
      }
      manifest_.dependencies.push_back(std::move(dependency));
    }
  }

  void add_host(const std::string& name, std::uint32_t line) {
    if (std::ranges::count(kEntryKinds, name) == 0) {
      // A misspelt kind would pass for the name of another host, which hides the entry.
      Diagnostic slip = suggesting(
          diagnose(Problem::InvalidMetadata, fmt::format("there is no kind of entry '{}'", name),
                   {manifest_.path, line}),
          name, kEntryKinds);
      const auto is_near = [&](std::string_view kind) { return is_one_slip_from(name, kind); };
      if (std::ranges::none_of(kEntryKinds, is_near) || !std::ranges::all_of(name, ascii::is_lower))
        return;
      manifest_.errors.push_back(std::move(slip));
    } else if (kind_.empty() || kind_ == name) {
      kind_ = name;
      executor_line_ = line;
    } else {
      refuse(line, "'host' is either runtime or executor, not both");
    }
  }

  std::string beside_manifest(std::string_view name) const {
    return join_paths(folder_of(manifest_.path), name);
  }

  void refuse_field(const Tag& tag, const Manifest::Field& field) {
    const auto spell = [&](std::string_view section) {
      return fmt::format("[{}{}{}]", tag.kind, section.empty() ? "" : ".", section);
    };
    Diagnostic problem = diagnose(
        Problem::UnknownField, fmt::format("{} has no field '{}'", spell(tag.section), field.name),
        {manifest_.path, field.line});
    const auto* elsewhere = std::ranges::find(kKnownFields, field.name, &KnownField::name);
    if (elsewhere != kKnownFields.end()) {
      problem.notes.push_back({"it belongs in " + spell(elsewhere->section)});
    } else {
      problem = suggesting(std::move(problem), field.name, kKnownFields, &KnownField::name);
    }
    manifest_.errors.push_back(std::move(problem));
  }

  void refuse_name(std::string_view what, std::string_view name, std::uint32_t line,
                   std::span<const std::string_view> known) {
    refuse(line, fmt::format("there is no {} '{}'", what, name));
    manifest_.errors.back() = suggesting(manifest_.errors.back(), name, known);
  }

  void refuse(std::uint32_t line, std::string message) {
    manifest_.errors.push_back(
        diagnose(Problem::InvalidMetadata, std::move(message), {manifest_.path, line}));
  }

  Manifest& manifest_;
  std::string kind_;  // As `host` gives it.
  std::uint32_t executor_line_ = 0;
};

}  // namespace

std::vector<std::string_view> split_list(std::string_view list) {
  std::vector<std::string_view> items;
  for (std::size_t at = 0; at < list.size();) {
    const std::size_t end = std::min(list.find_first_of(";,", at), list.size());
    const std::string_view item = ascii::trim(list.substr(at, end - at));
    if (!item.empty()) items.push_back(item);
    at = end + 1;
  }
  return items;
}

std::vector<std::string_view> host_names_of(const Manifest& manifest) {
  std::vector<std::string_view> names = split_list(manifest.field("host"));
  std::erase_if(names, [](std::string_view name) {
    return std::ranges::count(kEntryKinds, ascii::lower(name)) != 0;
  });
  return names;
}

Place place_of_field(const Manifest& manifest, std::string_view name) {
  const auto found = std::ranges::find(manifest.fields, name, &Manifest::Field::name);
  return {manifest.path, found != manifest.fields.end() ? found->line : 0};
}

}  // namespace framework

std::string_view Manifest::field(std::string_view wanted) const {
  const auto found = std::ranges::find(fields, wanted, &Field::name);
  return found != fields.end() ? std::string_view(found->value) : std::string_view();
}

Manifest read_manifest(std::string path, std::string_view text, std::string default_id) {
  framework::Metadata metadata = framework::find_metadata(path, text);
  Manifest manifest{.path = std::move(path), .id = std::move(default_id), .version = "0.0.0"};
  manifest.entry = manifest.path;
  manifest.block = std::move(metadata.block);
  manifest.errors = std::move(metadata.errors);

  framework::ManifestReader reader(manifest);
  for (const framework::Tag& tag : metadata.tags) reader.read(tag);
  reader.finish();
  return manifest;
}

}  // namespace ccs
