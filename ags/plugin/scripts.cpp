#include "ags/plugin/scripts.h"

#include <algorithm>
#include <utility>

#include "ags/plugin/functions.h"
#include "ags/plugin/memory.h"
#include "ccscript/saves.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/ids.h"

namespace ccs::plugin {

Scripts::Scripts(Bridge& bridge, bundle::Bundle its_bundle)
    : bridge_(bridge), bundle_(std::move(its_bundle)) {
  bind_imports(bundle_);
  link_new(bundle_);
}

void Scripts::bind_imports(const bundle::Bundle& wanted) {
  Diagnostics errors;
  for (const bundle::BundledImport& import : wanted.imports) {
    if (bound_.contains(import.text)) continue;
    const Result<void> bound = as_result([&] {
      const bundle::External external = bundle::parse_external(import.text);
      if (external.role == bundle::External::Role::Call) {
        bind_function(bridge_, external, import.plugins);
      } else {
        bind_access(bridge_, external);
      }
      bound_.insert(import.text);
    });
    append(errors, bound.diagnostics());
  }
  if (!errors.empty()) throw Error(std::move(errors));
}

void Scripts::link_new(const bundle::Bundle& wanted) {
  std::vector<Script> scripts;
  std::vector<std::string> names;
  for (const Bundled& script : wanted.scripts) {
    if (script.kind == Bundled::Kind::Room || linked_.contains(script.name)) continue;
    scripts.push_back(open_script(wanted, script));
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

Diagnostics Scripts::reload(bundle::Bundle next) {
  bind_imports(next);
  std::vector<ModuleVersion> versions;
  for (const Bundled& script : next.scripts) {
    const auto old = std::ranges::find(bundle_.scripts, script.name, &Bundled::name);
    if (linked_.contains(script.name) &&
        (old == bundle_.scripts.end() || old->object != script.object)) {
      versions.push_back({linked_.at(script.name), open_script(next, script)});
    }
  }
  link_new(next);
  callbacks_.clear();
  const RestoreOptions options{
      .renames = next.renames, .accept = [](const RestoreReport&) { return true; }, .hook = ""};
  Diagnostics losses = versions.empty()
                           ? Diagnostics()
                           : ccs::reload(bridge_.engine, std::move(versions), options)->losses;
  bundle_ = std::move(next);
  return losses;
}

}  // namespace ccs::plugin
