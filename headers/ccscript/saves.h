// Saves an engine's state, restores it even after the scripts have changed, and reloads modules
// with their state. docs/saves.md has the rules and the format.
//
// A save holds no code: the host binds and links as usual, and then restores. Modules match by
// Script::name. Nothing here may be called while a script is running, though tasks may be waiting.
// Callbacks may use references and make entities, but only `committed` may call script, link or
// unlink. An Error from one becomes the result, and any other exception passes to the caller.
// Either way nothing has changed, unless the exception came from `committed`, or from
// `set_references`, which must not throw.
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
  // These objects are saved with all that is reachable from them, even if no script refers to them.
  // They come back in this order, with null for one that could not be restored.
  std::vector<Object> objects{};
};

// How entities of one type come back from the bytes that Manager::serialise returned.
struct EntityRestorer {
  // Makes the entity, with Engine::make or Engine::manage. It returns null for invalid bytes, which
  // is reported as a loss. If the restore is abandoned, the entity is disposed of.
  std::function<Object(std::string_view bytes)> unserialise;
  // For an entity that holds objects. list_references lists them for a save. set_references gets
  // them back once the restore has succeeded, so entities may form a cycle.
  std::function<std::vector<Object>(const Object& entity)> list_references{};
  std::function<void(const Object& entity, std::vector<Object> references)> set_references{};
};

// Sets the restorer of a type, named as by Object::type_name. A restorer without `unserialise`
// removes it. Fixed entities need none, as they already exist.
void set_restorer(Engine& engine, std::string_view type, EntityRestorer restorer);

// Declares that entities of this type are left out of saves on purpose. After a restore, pointers
// to them are null, and that does not count as a loss. Without this, saving an entity whose type
// has neither serialised bytes nor a restorer fails with "cannot-save".
void exclude_from_saves(Engine& engine, std::string_view type);

struct RestoreReport {
  // A warning for each thing that is dropped or cannot be converted.
  Diagnostics losses{};
  // The suspended tasks that cannot be restored. They are also in `losses`.
  std::vector<TaskId> dropped_tasks{};
  // The HostState that was saved. Empty for a reload.
  HostState host{};
  // Errors from RestoreOptions::committed and the hooks. The state is restored despite them.
  Diagnostics hook_errors{};
  // Tasks that an earlier reload dropped because a function was missing, and that are suspended
  // again now that it is back. It is not yet filled in when RestoreOptions::accept is called.
  std::vector<TaskId> returned_tasks{};
};

struct RestoreOptions {
  // Maps old names to new ones. A plain name is that of a module, a global, a struct, a function or
  // a fixed entity. "Struct::field" and "module::global" name just one, by the old name of its
  // owner. A global moves to another module if its new name is "module::global".
  std::map<std::string, std::string> renames{};
  // Decides whether to proceed, before anything has changed. If unset, any loss declines the
  // restore. A declined restore fails with "restore-declined", followed by the losses.
  std::function<bool(const RestoreReport&)> accept{};
  // Called once the state is in place and before the hooks, for the host to restore its own state.
  std::function<void(const RestoreReport&)> committed{};
  // The name of a script function without parameters. After `committed`, it is called in each
  // module that has it, or for a reload in each reloaded one. It cannot suspend.
  std::string hook = "on_restore";
  // For a restore: a global, field or module that the scripts no longer have is not a loss, unless
  // it looks renamed. A rename to the empty name then "drops" a name: it is no loss if that is
  // gone, or has a value that no longer fits. What still fits is restored.
  bool allows_removals = false;
  // For a restore: the parts of globals that the save has no value for stay as they are now, and do
  // not get their initial values.
  bool keeps_unsaved = false;
};

// The stream must be binary. The engine is not changed.
Result<void> save(Engine& engine, std::ostream& stream, const HostState& host = {});
// Saves to a file. On failure, an existing file is left unchanged. The path is UTF-8.
Result<void> save(Engine& engine, const std::string& path, const HostState& host = {});

// Replaces the state of all linked modules, the bound variables, Random and the waiting tasks. If
// it fails, nothing has changed. It reads no further than the save's end. Objects that the host
// already held are unchanged, and are separate from the restored ones.
Result<RestoreReport> restore(Engine& engine, std::istream& stream,
                              const RestoreOptions& options = {});
Result<RestoreReport> restore(Engine& engine, const std::string& path,
                              const RestoreOptions& options = {});

struct ModuleVersion {
  ModuleId module;
  Script script;
  std::optional<Scope> scope{};  // If set, replaces the scope of a private module.
};

// Gives modules new code, and converts the state as a restore does. Modules that share a struct
// which has changed must be reloaded together. If it fails, the old code keeps running. Otherwise
// ModuleIds, entities and the host's references stay valid, and handles to the functions and
// variables of these modules go stale. Throws std::invalid_argument if a module is listed twice.
Result<RestoreReport> reload(Engine& engine, std::vector<ModuleVersion> versions,
                             const RestoreOptions& options = {});

// Describes the state that reloads have kept aside because its name is gone from the scripts. A
// later reload brings that state back if the name returns. Saves omit it, and a restore drops it.
std::vector<std::string> state_kept_aside(Engine& engine);

// What a host needs to know before it links, such as which room was loaded.
struct SaveSummary {
  std::vector<std::string> modules;
  std::string host_bytes;
};

// summarise_save and save_as_json need no engine. They fail for a save that is truncated, damaged
// or newer.
Result<SaveSummary> summarise_save(std::istream& stream);
// For save_as_json, which returns all that a save holds, with a line for each object. This callback
// may turn an entity's bytes into readable text.
using DescribeEntity =
    std::function<std::optional<std::string>(std::string_view type, std::string_view bytes)>;
Result<std::string> save_as_json(std::istream& stream, const DescribeEntity& describe_entity = {});

}  // namespace ccs
