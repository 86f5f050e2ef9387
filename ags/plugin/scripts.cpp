#include "ags/plugin/scripts.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ags/plugin/commands.h"
#include "ags/plugin/functions.h"
#include "ags/plugin/memory.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/ids.h"

namespace ccs::plugin {

Scripts::Scripts(Bridge& bridge, bundle::Bundle its_bundle)
    : bridge_(bridge), bundle_(std::move(its_bundle)) {
  bind_imports(bundle_);
  link_modules();
}

void Scripts::bind_imports(const bundle::Bundle& wanted) {
  Diagnostics errors;
  for (const bundle::BundledImport& import : wanted.imports) {
    if (bound_.contains(import.text)) continue;
    const Result<void> bound = as_result([&] {
      const bundle::External external = bundle::parse_external(import.text);
      if (external.role != bundle::External::Role::Call) {
        bind_access(bridge_, external);
      } else if (!bind_command(bridge_, external, wanted)) {
        bind_function(bridge_, external, import.plugins);
      }
      bound_.insert(import.text);
    });
    append(errors, bound.diagnostics());
  }
  if (!errors.empty()) throw Error(std::move(errors));
}

void Scripts::link_modules() {
  std::vector<Script> scripts;
  std::vector<std::string> names;
  for (const Bundled& script : bundle_.scripts) {
    if (script.kind == Bundled::Kind::Room) continue;
    scripts.push_back(open_script(bundle_, script));
    names.push_back(script.name);
  }
  if (scripts.empty()) return;
  const std::vector<ModuleId> modules = *bridge_.engine.link(std::move(scripts));
  for (std::size_t i = 0; i < modules.size(); ++i) linked_[names[i]] = modules[i];
}

ModuleId Scripts::link_room(const Bundled& room) {
  if (const auto known = linked_.find(room.name); known != linked_.end()) return known->second;
  return linked_[room.name] = bridge_.engine.link({open_script(bundle_, room)}, Scope())->front();
}

void Scripts::link_room_called(const std::string& name) {
  const auto room = std::ranges::find(bundle_.scripts, name, &Bundled::name);
  if (room != bundle_.scripts.end() && room->kind == Bundled::Kind::Room) link_room(*room);
}

void Scripts::reset_room(std::string_view key) {
  const Bundled* room = find_script(key, {});
  const auto linked = room != nullptr ? linked_.find(room->name) : linked_.end();
  if (linked == linked_.end()) return;
  bridge_.engine.unlink({linked->second}).check();
  std::erase_if(callbacks_, [&](const auto& entry) { return entry.second.room == linked->second; });
  linked_.erase(linked);
}

const Scripts::Bundled* Scripts::find_script(std::string_view key,
                                             std::string_view function) const {
  const bool is_slot = key.starts_with('#');
  std::size_t to_pass = is_slot ? ascii::parse_number<std::size_t>(key.substr(1)).value_or(0) : 0;
  for (const Bundled& script : bundle_.scripts) {
    if (!is_slot && bundle::script_key(script.name) == key) return &script;
    if (is_slot && script.kind == Bundled::Kind::Module &&
        bridge_.engine.has_function(linked_.at(script.name), function) && to_pass-- == 0) {
      return &script;
    }
  }
  return nullptr;
}

Callback Scripts::look_up(std::string_view key) {
  const std::vector<std::string_view> words = bundle::split(key, ' ');
  const Bundled* script = words.size() >= 2 ? find_script(words[0], words[1]) : nullptr;
  Callback callback;
  if (script == nullptr) return callback;
  if (script->kind == Bundled::Kind::Room) callback.room = link_room(*script);
  const ModuleId module = linked_.at(script->name);
  if (!bridge_.engine.has_function(module, words[1])) return callback;
  for (std::size_t i = 2; i < std::min(words.size(), 2 + bundle::kMostArguments); ++i) {
    callback.parameters.push_back(bridge_.values.bind(bundle::parse_type(words[i])));
    callback.parameters.back().is_guess = true;
  }
  // As in AGS, any argument will do for any parameter.
  const raw::ScriptType any{raw::ScriptType::Kind::Void};
  callback.function =
      detail::find_function(bridge_.engine.context(), number_of(module), words[1],
                            {any, std::vector(callback.parameters.size(), any)}, false);
  callback.function->has_narrow_parameter = false;
  return callback;
}

const Callback& Scripts::find(std::string_view key) {
  const auto known = callbacks_.find(key);
  return known != callbacks_.end() ? known->second
                                   : callbacks_.emplace(key, look_up(key)).first->second;
}

Script Scripts::empty_script(const std::string& name) const {
  Script script;
  script.name = name;
  script.version = bundle_.object_version;
  script.rtti.emplace();
  script.sctoc.emplace();
  return script;
}

// A script that is gone becomes empty, so that another can take over what it has exported.
std::vector<ModuleVersion> Scripts::versions_in(const bundle::Bundle& next) const {
  std::vector<ModuleVersion> versions;
  for (const auto& [name, module] : linked_) {
    const auto old = std::ranges::find(bundle_.scripts, name, &Bundled::name);
    const auto now = std::ranges::find(next.scripts, name, &Bundled::name);
    const bool was_there = old != bundle_.scripts.end();
    if (now == next.scripts.end()) {
      if (was_there) versions.push_back({module, empty_script(name)});
    } else if (!was_there || old->object != now->object) {
      versions.push_back({module, open_script(next, *now)});
    }
  }
  return versions;
}

Reloaded Scripts::reload(bundle::Bundle next) {
  bind_imports(next);
  // New and changed modules may import from each other. So a new one starts empty, and all get
  // their code in one step.
  for (const Bundled& script : next.scripts) {
    if (script.kind != Bundled::Kind::Room && !linked_.contains(script.name))
      linked_[script.name] = bridge_.engine.link({empty_script(script.name)})->front();
  }
  Reloaded reloaded;
  if (std::vector<ModuleVersion> versions = versions_in(next); !versions.empty()) {
    const RestoreOptions options{
        .renames = next.renames, .accept = [](const RestoreReport&) { return true; }, .hook = ""};
    reloaded.losses = ccs::reload(bridge_.engine, std::move(versions), options)->losses;
  }
  for (const Bundled& script : next.scripts) {
    if (script.kind == Bundled::Kind::Module &&
        std::ranges::count(bundle_.scripts, script.name, &Bundled::name) == 0 &&
        bridge_.engine.has_function(linked_.at(script.name), bundle::kStartFunction)) {
      reloaded.keys_to_start.push_back(
          fmt::format("{} {}", bundle::script_key(script.name), bundle::kStartFunction));
    }
  }
  callbacks_.clear();
  bundle_ = std::move(next);
  return reloaded;
}

}  // namespace ccs::plugin
