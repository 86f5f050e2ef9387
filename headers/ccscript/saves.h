// Saves an engine's state, restores it also after the scripts have changed, and reloads modules
// with their state. docs/saves.md has the rules and the format.
//
// A save holds no code: the host binds and links as usual, and then restores. Modules match by
// Script::name. Nothing here may be called while a script is running, though tasks may be waiting.
// Callbacks may use references and make entities, but only `committed` may call script, link or
// unlink. An Error from one becomes the result, and any other exception passes to the caller.
// Either way nothing has changed, unless it came from `committed`, or from `set_references`, which
// must not throw.
#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/engine.h"

namespace ccs {

// What the host puts into a save, and gets back from it.
struct HostState {
  std::string bytes{};
  // Saved with all that they lead to, also if no script refers to them. They come back in this
  // order, with null for one that could not be restored.
  std::vector<Object> objects{};
};

// How entities of one type come back from the bytes that Manager::serialise gave.
struct EntityRestorer {
  // Makes the entity, with Engine::make or Engine::manage. Null, if the bytes will not do, is
  // reported as a loss. If the restore does not go on, the entity is disposed of again.
  std::function<Object(std::string_view bytes)> unserialise;
  // For an entity that holds objects. The first lists them for a save. The second gets them back
  // once the restore has gone through, so entities may refer to each other in a circle.
  std::function<std::vector<Object>(const Object& entity)> list_references{};
  std::function<void(const Object& entity, std::vector<Object> references)> set_references{};
};

// `type` is what Object::type_name gives. This replaces the type's restorer, or, without
// `unserialise`, removes it. Fixed entities need none: they are there already.
void set_restorer(Engine& engine, std::string_view type, EntityRestorer restorer);

// Declares that entities of this type are left out of saves on purpose. After a restore, pointers
// to them are null, and that is no loss. Without this, saving an entity whose type has neither
// serialised bytes nor a restorer fails with "cannot-save".
void exclude_from_saves(Engine& engine, std::string_view type);

struct RestoreReport {
  // A warning for each thing that is dropped or cannot be converted.
  Diagnostics losses{};
  // The waiting tasks that cannot go on. They are among the losses.
  std::vector<TaskId> dropped_tasks{};
  // Empty for a reload.
  HostState host{};
  // The errors of `committed` and of the hooks. The state has been restored all the same.
  Diagnostics hook_errors{};
  // Tasks that an earlier reload dropped for want of a function, and that are waiting again now
  // that it is back. `accept` does not see these yet.
  std::vector<TaskId> returned_tasks{};
};

struct RestoreOptions {
  // From an old name to the new one. A plain name is that of a module, a global, a struct, a
  // function or a fixed entity. "Struct::field" and "module::global" name just one, by the old
  // name of its owner. A global moves to another module if its new name is "module::global".
  std::map<std::string, std::string> renames{};
  // Decides whether to go on, before anything has changed. If unset, it goes on only if there are
  // no losses. Not going on is the error "restore-declined", which the losses follow.
  std::function<bool(const RestoreReport&)> accept{};
  // Called once the state is in place and before the hooks, for the host to take over its own.
  std::function<void(const RestoreReport&)> committed{};
  // The function without parameters that is then called in each module that has one, or in each
  // reloaded one. It cannot wait.
  std::string hook = "on_restore";
};

// The stream must be binary. The engine is not changed.
Result<void> save(Engine& engine, std::ostream& stream, const HostState& host = {});
// The file gets the whole save or stays as it was. The path is UTF-8.
Result<void> save(Engine& engine, const std::string& path, const HostState& host = {});

// Replaces the state of all linked modules, the bound variables, Random and the waiting tasks. If
// it fails, nothing has changed. It reads no further than the save's end. Objects that the host
// held before stay as they are, apart from the restored ones.
Result<RestoreReport> restore(Engine& engine, std::istream& stream,
                              const RestoreOptions& options = {});
Result<RestoreReport> restore(Engine& engine, const std::string& path,
                              const RestoreOptions& options = {});

struct ModuleVersion {
  ModuleId module;
  Script script;
  std::optional<Scope> scope{};  // For a private module that is to see other modules than before.
};

// Gives modules new code, and converts the state as a restore does. Modules that share a struct
// which has changed must be reloaded together. If it fails, the old code goes on running. Otherwise
// ModuleIds, entities and the host's references stay good, and handles to the functions and
// variables of these modules go stale. Naming a module twice is std::invalid_argument.
Result<RestoreReport> reload(Engine& engine, std::vector<ModuleVersion> versions,
                             const RestoreOptions& options = {});

// A reload keeps aside the state whose name has gone, and a later one gives it back once the name
// returns. This describes what is aside now. A save does not hold it, and a restore forgets it.
std::vector<std::string> state_kept_aside(Engine& engine);

// What a host needs to know before it links, such as which room was loaded.
struct SaveSummary {
  std::vector<std::string> modules;
  std::string host_bytes;
};

// These need no engine. They refuse a save that is truncated, damaged or newer.
Result<SaveSummary> summarise_save(std::istream& stream);
// All that the save holds, with a line for each object. `describe_entity` may put an entity's bytes
// into words.
using DescribeEntity =
    std::function<std::optional<std::string>(std::string_view type, std::string_view bytes)>;
Result<std::string> save_as_json(std::istream& stream, const DescribeEntity& describe_entity = {});

}  // namespace ccs
