#include "ags/project/vm/renames.h"

#include <fmt/core.h>

#include <optional>
#include <set>

#include "support/diagnostics.h"
#include "support/name_notes.h"
#include "support/os/file_names.h"
#include "support/script_records.h"

namespace ccs::project {
namespace {

using Renames = std::map<std::string, std::string>;

// The owner is a script or a struct, or empty.
struct OwnedName {
  std::string owner;
  std::string name;

  static OwnedName of(const std::string& text) {
    if (const std::size_t at = text.rfind("::"); at != std::string::npos) {
      return {text.substr(0, at), text.substr(at + 2)};
    }
    const std::size_t dot = text.rfind('.');
    if (dot == std::string::npos || folded(text).ends_with(".asc")) return {"", text};
    return {text.substr(0, dot), text.substr(dot + 1)};
  }
  std::string text() const { return owner.empty() ? name : owner + "::" + name; }
};

class RenameResolver {
 public:
  RenameResolver(const Renames& renames, std::span<const Script> scripts) {
    for (const Script& script : scripts) add_names(script);
    for (const auto& [old_name, name] : renames) steps_[parse(old_name).text()] = name;
  }

  Renames resolve() const {
    Renames resolved;
    Diagnostics errors;
    for (const auto& [old_name, name] : steps_) {
      if (const std::optional<std::string> now = follow(OwnedName::of(old_name))) {
        resolved[old_name] = *now;
        continue;
      }
      errors.push_back(diagnose(
          Problem::BadSettings,
          fmt::format("ccs.ini renames '{}' to '{}', which the scripts do not have; correct that, "
                      "or add a 'rename' or a 'drop' for the new name",
                      old_name, name)));
    }
    if (!errors.empty()) throw Error(std::move(errors));
    return resolved;
  }

 private:
  void add_names(const Script& script) {
    script_names_[folded(script.name)] = script.name;
    names_.insert(script.name);
    if (!script.rtti || !script.sctoc) return;
    const Rtti& rtti = *script.rtti;
    const ScriptToc& toc = *script.sctoc;
    for (const ScriptToc::Variable& global : toc.globals) {
      if ((global.flags & ScriptToc::Variable::kImported) != 0) continue;
      names_.emplace(toc.names.at(global.name));
      names_.insert(fmt::format("{}::{}", script.name, toc.names.at(global.name)));
    }
    for (const ScriptToc::Function& function : toc.functions) {
      names_.emplace(toc.names.at(function.name));
    }
    for (const Rtti::Type& type : rtti.types) {
      names_.emplace(rtti.names.at(type.name));
      add_members(rtti, type);
    }
  }

  // Those of its ancestors too. The values of an enum are also known without it.
  void add_members(const Rtti& rtti, const Rtti::Type& type) {
    const std::string_view owner = rtti.names.at(type.name);
    for (const Rtti::Type* at = &type; at != nullptr; at = find_type(rtti, at->parent_id)) {
      for (const Rtti::Field& field : records_from(rtti.fields, at->first_field, at->field_count)) {
        names_.insert(fmt::format("{}::{}", owner, rtti.names.at(field.name)));
      }
    }
    for (const std::string_view mark : {notes::kValue, notes::kAlias}) {
      notes::for_each(rtti.names, type.name, mark, [&](std::string_view note) {
        const auto [number, name] = notes::split(note);
        names_.emplace(name);
        names_.insert(fmt::format("{}::{}", owner, name));
      });
    }
  }

  // The name of a script may have any letter case, as its file does on Windows.
  OwnedName parse(const std::string& text) const {
    OwnedName parsed = OwnedName::of(text);
    if (const auto script = script_names_.find(folded(parsed.owner));
        script != script_names_.end()) {
      parsed.owner = script->second;
    }
    return parsed;
  }

  // Empty if it has been dropped.
  std::string owner_today(std::string owner) const {
    for (std::size_t left = steps_.size(); left > 0 && steps_.contains(owner); --left) {
      owner = steps_.at(owner);
      if (names_.contains(owner)) break;
    }
    return owner;
  }

  const std::string* step_from(const OwnedName& at, const std::string& owner_now) const {
    for (const std::string& owner : {at.owner, owner_now, std::string()}) {
      const auto step = steps_.find(OwnedName{owner, at.name}.text());
      if (step != steps_.end()) return &step->second;
    }
    return nullptr;
  }

  std::optional<std::string> follow(OwnedName at) const {
    bool has_moved = false;
    const std::string* step = &steps_.at(at.text());
    for (std::size_t left = steps_.size(); step != nullptr && left > 0; --left) {
      if (step->empty()) return "";
      const OwnedName next = parse(*step);
      has_moved = has_moved || !next.owner.empty();
      at = {next.owner.empty() ? at.owner : next.owner, next.name};
      const OwnedName now{owner_today(at.owner), at.name};
      if (now.owner.empty() && !at.owner.empty()) return "";
      if (names_.contains(now.text())) return has_moved ? now.text() : now.name;
      const auto script = script_names_.find(folded(now.text()));
      if (script != script_names_.end()) return script->second;
      step = step_from(at, now.owner);
    }
    return std::nullopt;
  }

  std::set<std::string> names_;
  std::map<std::string, std::string> script_names_;  // By their folded form.
  Renames steps_;
};

}  // namespace

Renames resolve_renames(const Renames& renames, std::span<const Script> scripts) {
  return renames.empty() ? renames : RenameResolver(renames, scripts).resolve();
}

}  // namespace ccs::project
