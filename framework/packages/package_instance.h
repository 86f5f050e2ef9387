// One package or companion, loaded in one engine: the engine's side of the CcsEngine that the
// package holds. It records all that the package registers or keeps, and its destructor takes that
// away again, so a load that fails halfway needs no other cleaning up.
#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "ccscript/detail/package_bridge.h"
#include "ccscript/engine.h"
#include "framework/script_host_access.h"
#include "runtime/binding/binding_owner.h"

namespace ccs::packages {

class PackageInstance;

// A function of a package's, as the engine calls it.
struct Hook {
  struct Answer {
    std::string text;
    std::vector<Object> objects;

    Object object() const { return objects.empty() ? Object() : objects.front(); }
  };

  // Throws Error if it fails.
  Answer operator()(const std::vector<CcsValue>& arguments) const;

  PackageInstance* package;
  CcsHook hook;
};

using Hooks = std::map<std::string, Hook, std::less<>>;

// What the packages of one engine have in common.
struct SharedState {
  Engine& engine;
  std::shared_ptr<framework::ScriptHostAccess>
      script_host;        // It passes from one ScriptHost to the next.
  Hooks asset_loaders{};  // By extension, in lower case.
  Hooks restorers{};      // By type, as are the inspectors.
  Hooks inspectors{};
  std::size_t running_hooks = 0;
};

// Null if the engine has none.
std::shared_ptr<framework::ScriptHostAccess> script_host_of(Engine& engine);

struct Reference : CcsReference {
  std::shared_ptr<raw::ControlBlock> block;
  std::size_t watchers = 0;
  std::size_t holders = 0;
  Object held{};  // Null without holders.
};

class PackageInstance : public CcsEngine {
 public:
  enum class Role {
    Package,
    Companion,
    Trial,  // Only to learn what it registers. What it uses of others is taken on trust.
  };

  // It may use the types of `dependencies`, which must outlive it, as must the shared library.
  PackageInstance(SharedState& shared, const CcsPackage& package, Role role,
                  std::vector<const BindingOwner*> dependencies);
  PackageInstance(const PackageInstance&) = delete;
  PackageInstance& operator=(const PackageInstance&) = delete;
  // Destroys the package's objects, if any are left.
  ~PackageInstance();

  // These throw Error. The first gives the script header of what was registered.
  std::string register_types();
  void load();

  const BindingOwner& bindings() const { return bindings_; }
  bool needs_script_host() const { return needs_script_host_; }
  // Its objects and the modules that import from it, a line each.
  std::vector<std::string> list_obstacles();

  // The rest is for the functions of the table, which report by throwing.

  raw::Context& context() const { return *static_cast<raw::Context*>(host); }
  SharedState& shared() const { return shared_; }
  Role role() const { return role_; }
  // What the ScriptHost knows it by.
  std::string owner() const;
  framework::ScriptHostAccess& script_host();

  // Refuses a call that comes at the wrong time, or from a package in the wrong role.
  void require_registering(bool suits_companion = false) const;
  void use_type(raw::TypeKey key, std::string_view name);
  void add_hook(Hooks& hooks, const std::string& key, CcsHook hook, std::string_view what);
  void note_factory(std::string type) { factories_.push_back(std::move(type)); }
  void keep(void* data, void (*release)(void*)) { kept_.push_back({data, release}); }

  void fail(std::string_view id, std::string_view message) noexcept;
  const Diagnostic& last_error() const { return error_; }
  // Throws the error of a call that has failed.
  [[noreturn]] void raise();

  void give(const CcsValue& value);
  // Text for the package, good until the next.
  CcsText lend(std::string text) { return detail::to_c(lent_ = std::move(text)); }

  raw::Word manage(void* entity, raw::TypeKey type, const CcsManager& manager);
  Reference* watch(std::shared_ptr<raw::ControlBlock> block);
  void forget(Reference& reference);

 private:
  friend struct Hook;
  class ForeignManager;

  struct Kept {
    void* data;
    void (*release)(void*);
  };

  void run_stage(CcsStatus (*stage)(CcsEngine*), std::string_view verb);
  std::vector<Object> find_objects();
  void destroy_objects();
  void withdraw_hooks();

  SharedState& shared_;
  const CcsPackage& package_;
  Role role_;
  BindingOwner bindings_;
  std::vector<const BindingOwner*> dependencies_;
  bool has_started_ = false;
  bool is_registering_ = false;
  bool needs_script_host_ = false;

  std::vector<std::string> factories_;
  std::vector<Kept> kept_;
  std::list<ForeignManager> managers_;  // One for each entity that the package's code disposes of.
  std::unordered_map<const raw::ControlBlock*, Reference> references_;

  Diagnostic error_;
  Hook::Answer* answer_ = nullptr;  // Of the innermost hook.
  std::string lent_;
};

// The table that every package gets.
extern const CcsApi kApi;

}  // namespace ccs::packages
