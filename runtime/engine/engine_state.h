// All that an Engine owns, and the records that tie the host's handles to it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ccscript/engine.h"
#include "runtime/binding/declarations.h"
#include "runtime/binding/delegates.h"
#include "runtime/binding/type_checks.h"
#include "runtime/engine/schedule.h"
#include "runtime/library/library.h"
#include "vm/machine/machine.h"

namespace ccs::saves {
class DroppedState;
class UnlinkedTypes;
}  // namespace ccs::saves

namespace ccs::detail {

struct Link {
  Host* host;  // Null once the engine or the module is gone.
};

// It outlives its object for as long as any reference, strong or weak, is left.
struct Anchor {
  Host* host;  // Null once the object has been freed or destroyed.
  Address object = 0;

  // Only for an entity.
  void* entity = nullptr;
  const TypeDeclaration* type = nullptr;
  Manager* manager = nullptr;
  Address fixed_handle = 0;  // For a fixed entity, a word that holds its handle.

  std::size_t strong_count = 0;
};

struct AgsPool;
class HookCaller;
struct Restorers;

// For Object, and for the references of packages. The first gives null where the second throws.
void* find_entity(const Anchor* anchor, TypeKey type);
void* fields_of(const Anchor* anchor, TypeKey holder, std::size_t size);

// Whether the host has a strong reference to a watched object, and not only weak ones.
bool is_held_by_host(Host& host, Address object);
// Makes the host's references to an object that is no entity refer to another in its place.
void redirect_references(Host& host, Address from, Address to);

// Anything that only has to stay alive for a time.
using Kept = std::vector<std::shared_ptr<void>>;
// Their destructors may keep more.
void let_go(Kept& kept);

constexpr ValueKind kind_of(ScriptType type) {
  if (type.is_handle()) return ValueKind::Handle;
  if (type.kind == ScriptType::Kind::Void) return ValueKind::None;
  return type.kind == ScriptType::Kind::Float ? ValueKind::Float : ValueKind::Integer;
}

// What a Native does not say of a function that was bound.
struct NativeDetails {
  Signature signature;
  ResultCopy copy;
  bool is_mutating;
  bool is_default;
};

class Host {
 public:
  static Host& of(Engine& engine) { return *engine.host_; }

  explicit Host(EngineOptions options);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  const Module& module(std::uint32_t id) const;
  const std::shared_ptr<Link>& link_of(const Module* module);
  Diagnostics unlink(std::span<const Module* const> modules);
  // See Machine::replace. Handles into the old versions go stale.
  void replace(Replacement replacement);

  // What an import of this name gets. Null unless that is a bound function.
  const NativeDetails* bound_function(std::string_view name) const;

  // Zeroed memory for as long as the engine lives.
  Address allocate_global(std::uint32_t size);

  // Unless a call or a disposal is under way, whose end then sees to it.
  void dispose_of_the_unreferenced() {
    Heap& heap = machine.environment().heap;
    if (heap.may_dispose() && call_depth == 0 && disposal_depth == 0) heap.sweep();
  }

  void dispose(Manager& manager, void* entity) {
    ++disposal_depth;
    manager.dispose_entity(entity);
    --disposal_depth;
  }

  std::vector<HeapUsage> heap_usage();

  // First, so that they are still there while the heap disposes of entities.
  Declarations declarations;
  // An entity is listed as its own type and as each of its bases.
  std::map<std::pair<const void*, TypeKey>, Address> objects_by_entity;
  std::shared_ptr<AgsPool> ags_pool;  // Null unless ags_compat.h is used.
  std::shared_ptr<HookCaller> hooks;  // Null unless debugging.h is used.
  std::size_t call_depth = 0;
  std::size_t disposal_depth = 0;  // Most hooks count too, as they must not call script either.
  bool is_in_hook = false;
  bool is_ending = false;

  Machine machine;
  Environment& env;
  Library library;
  Delegates delegates{*this};
  DeclaredFunctions declared_functions{declarations};
  std::unordered_map<std::uint32_t, NativeDetails> bound_functions;  // By their place in natives.
  Schedule schedule{machine.tasks()};
  std::size_t library_natives;            // How many of the natives are the library's.
  std::vector<Address> handle_variables;  // Those of the bound variables that can hold an object.
  Kept kept_until_return;                 // Of the outermost call.
  Kept kept_until_end;
  Kept kept_beyond_modules;  // Ends when no script holds anything any more, the latest first.
  BindingOwner* binding_owner = nullptr;    // Of what is bound now. Null is the host.
  std::vector<std::uint32_t> free_natives;  // What owners have given back.
  std::vector<Address> free_variables;
  std::shared_ptr<BindingOwner> wait_binding;  // Null unless a Scheduler has bound Wait.
  std::shared_ptr<void> script_host_state;     // What one ScriptHost leaves to the next.
  // Told of each call from the host that has become a task: its module, and a method's object.
  std::function<void(TaskId, std::optional<ModuleId>, const Object&)> on_task_started;
  std::shared_ptr<Restorers> restorers;                  // Null unless saves.h has been given some.
  std::shared_ptr<saves::DroppedState> dropped_state;    // Null until a reload has dropped some.
  std::shared_ptr<saves::UnlinkedTypes> unlinked_types;  // Null until a module is unlinked.

 private:
  void release_everything();
  void cut_link(const Module* module);

  std::function<void(const std::vector<HeapUsage>&)> report_leaks_;
  std::unordered_map<const Module*, std::shared_ptr<Link>> links_;  // Null is the engine itself.
  Address global_block_ = 0;
  std::uint32_t global_bytes_left_ = 0;  // At the start of that block.
};

}  // namespace ccs::detail
