#include "framework/packages/package_instance.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "ccscript/saves.h"
#include "framework/packages/problem.h"
#include "runtime/engine/engine_access.h"
#include "support/wording.h"

namespace ccs::packages {
namespace {

Diagnostic unexplained_failure() {
  return {.id = std::string(id_of(Problem::HostException)), .message = "it gave no reason"};
}

}  // namespace

class PackageInstance::ForeignManager final : public raw::EntityManager {
 public:
  ForeignManager(PackageInstance& package, const CcsManager& table)
      : package_(package), table_(table), type_name_(detail::from_c(table.type_name)) {}

  std::string_view type_name() const override { return type_name_; }
  bool can_wait() const override { return table_.can_wait != 0; }

  void dispose_entity(void* entity) override {
    const CcsManager table = table_;
    package_.managers_.erase(place);
    if (table.dispose != nullptr) table.dispose(table.context, entity);
  }

  std::string serialise_entity(const void* entity) const override {
    if (table_.serialise == nullptr) return {};
    std::pair call(&table_, entity);
    const auto run = [](CcsEngine* engine, void* context, CcsValues) {
      const auto [table, own] = *static_cast<decltype(call)*>(context);
      return table->serialise(engine, table->context, own);
    };
    return Hook{&package_, {run, &call}}({}).text;
  }

  std::list<ForeignManager>::iterator place;
  std::shared_ptr<raw::ControlBlock> block;

 private:
  PackageInstance& package_;
  CcsManager table_;
  std::string type_name_;
};

std::shared_ptr<framework::ScriptHostAccess> script_host_of(Engine& engine) {
  auto* access = extensions_of(engine).find<framework::ScriptHostAccess>();
  return access != nullptr ? access->shared_from_this() : nullptr;
}

Hook::Answer Hook::operator()(const std::vector<CcsValue>& arguments) const {
  Answer answer;
  Answer* const outer = std::exchange(package->answer_, &answer);
  ++package->shared_.running_hooks;
  const CcsStatus status = hook.call(package, hook.context, detail::to_c(arguments));
  --package->shared_.running_hooks;
  package->answer_ = outer;
  if (status != CcsOk) package->raise();
  return answer;
}

PackageInstance::PackageInstance(SharedState& shared, const CcsPackage& package, Role role,
                                 std::vector<const BindingOwner*> dependencies)
    : CcsEngine{&kApi, nullptr, &shared.engine.context()},
      shared_(shared),
      package_(package),
      role_(role),
      bindings_(context()),
      dependencies_(std::move(dependencies)),
      error_(unexplained_failure()) {}

// Each step may run the package's code, and so make more of what the later ones clear away.
PackageInstance::~PackageInstance() {
  ++shared_.running_hooks;
  withdraw_hooks();
  destroy_objects();
  if (has_started_ && package_.unload != nullptr) package_.unload(this);
  destroy_objects();
  while (!kept_.empty()) {
    const Kept last = kept_.back();
    kept_.pop_back();
    last.release(last.data);
  }
  while (!references_.empty()) references_.extract(references_.begin());
  --shared_.running_hooks;
}

std::string PackageInstance::register_types() {
  has_started_ = true;
  run_stage(package_.register_types, "register");
  try {
    return bindings_.script_header();
  } catch (const std::invalid_argument&) {
    throw problem_with(
        package_.name, Problem::PackageLoadFailed,
        "its bindings have a class that was given to neither bind_type nor use_type");
  }
}

void PackageInstance::load() {
  if (package_.load != nullptr) run_stage(package_.load, "load");
}

void PackageInstance::run_stage(CcsStatus (*stage)(CcsEngine*), std::string_view verb) {
  const BindingOwner::Recording recording(context(), &bindings_);
  is_registering_ = true;
  ++shared_.running_hooks;
  const CcsStatus status = stage(this);
  --shared_.running_hooks;
  is_registering_ = false;
  if (status == CcsOk) return;
  throw problem_with(
      package_.name, Problem::PackageLoadFailed,
      fmt::format("{} failed to {}: {}", role_ == Role::Companion ? "its companion" : "it", verb,
                  error_.message));
}

std::vector<std::string> PackageInstance::list_obstacles() {
  std::vector<std::string> obstacles = bindings_.list_users();
  std::map<std::pair<std::string_view, std::string>, std::size_t> counts;
  for (const Object& object : find_objects()) ++counts[{"object", object.type_name()}];
  if (shared_.script_host != nullptr) {
    const GameObjects& objects = shared_.script_host->game_objects();
    for (const GameObjectId id : objects.list()) {
      const std::string& type = objects.find(id)->type;
      if (std::ranges::count(factories_, type) != 0) ++counts[{"game object", type}];
    }
  }
  for (const auto& [kind, count] : counts) {
    obstacles.push_back(fmt::format("{} of type {} {} alive", count_of(count, kind.first),
                                    kind.second, count == 1 ? "is" : "are"));
  }
  return obstacles;
}

// Those of its types, and those of any type that its code would have to dispose of.
std::vector<Object> PackageInstance::find_objects() {
  std::vector<Object> objects;
  std::set<const raw::ControlBlock*> seen;
  const auto add = [&](const std::shared_ptr<raw::ControlBlock>& block) {
    if (block->handle() != 0 && seen.insert(block.get()).second) objects.emplace_back(block);
  };
  for (const ForeignManager& manager : managers_) add(manager.block);
  for (const auto& block : bindings_.find_entities()) add(block);
  return objects;
}

void PackageInstance::destroy_objects() {
  // A disposal may make another entity, and a fixed one cannot be destroyed.
  for (bool has_destroyed = true; std::exchange(has_destroyed, false);) {
    for (const Object& object : find_objects()) {
      object.destroy();
      has_destroyed = has_destroyed || !object;
    }
  }
}

void PackageInstance::withdraw_hooks() {
  if (is_ending(shared_.engine)) return;
  if (needs_script_host_ && shared_.script_host != nullptr) {
    shared_.script_host->remove_owner(owner());
  }
  const auto is_own = [&](const auto& entry) { return entry.second.package == this; };
  for (const auto& entry : shared_.restorers) {
    if (is_own(entry)) set_restorer(shared_.engine, entry.first, {});
  }
  for (Hooks* hooks : {&shared_.restorers, &shared_.asset_loaders, &shared_.inspectors}) {
    std::erase_if(*hooks, is_own);
  }
}

std::string PackageInstance::owner() const { return fmt::format("package '{}'", package_.name); }

framework::ScriptHostAccess& PackageInstance::script_host() {
  needs_script_host_ = role_ != Role::Companion;
  if (shared_.script_host == nullptr) {
    throw std::runtime_error("events, factories and systems need a ScriptHost, and there is none");
  }
  if (is_registering_ && needs_script_host_) shared_.script_host->note_package(owner());
  return *shared_.script_host;
}

void PackageInstance::require_registering(bool suits_companion) const {
  if (!is_registering_) throw std::logic_error("a package can register only while it is loading");
  if (role_ == Role::Companion && !suits_companion) {
    throw std::logic_error("a companion can register only inspectors");
  }
}

void PackageInstance::use_type(raw::TypeKey key, std::string_view name) {
  const std::optional<const BindingOwner*> binder = BindingOwner::of_type(context(), name);
  if (!binder && role_ == Role::Trial) {
    const BindingOwner::Recording as_the_hosts(context(), nullptr);
    return context().bind_type(key, name, std::nullopt);
  }
  const bool is_in_reach = binder && (*binder == nullptr || *binder == &bindings_ ||
                                      std::ranges::count(dependencies_, *binder) != 0);
  if (!is_in_reach) {
    throw std::invalid_argument(
        fmt::format("it uses the type '{}', which neither the host nor a dependency has", name));
  }
  bindings_.add_alias(key, name);
}

void PackageInstance::add_hook(Hooks& hooks, const std::string& key, CcsHook hook,
                               std::string_view what) {
  const auto [entry, is_new] = hooks.emplace(key, Hook{this, hook});
  if (is_new) return;
  throw std::invalid_argument(
      fmt::format("{} has the {} for '{}' already", entry->second.package->owner(), what, key));
}

void PackageInstance::fail(std::string_view id, std::string_view message) noexcept {
  try {
    error_ = {.id = std::string(id.empty() ? id_of(Problem::HostException) : id),
              .message = std::string(message)};
  } catch (const std::bad_alloc&) {
    error_.message.clear();
  }
}

void PackageInstance::raise() { throw Error({std::exchange(error_, unexplained_failure())}); }

void PackageInstance::give(const CcsValue& value) {
  if (answer_ == nullptr) throw std::logic_error("no hook is waiting for an answer");
  if (value.kind == CcsKindText) {
    answer_->text += detail::from_c(value.text);
  } else {
    answer_->objects.push_back(detail::object_in(context(), value));
  }
}

raw::Word PackageInstance::manage(void* entity, raw::TypeKey type, const CcsManager& manager) {
  // It joins the list, where it stays in place, only once an object has it.
  std::list<ForeignManager> fresh;
  ForeignManager& foreign = fresh.emplace_back(*this, manager);
  foreign.place = fresh.begin();
  foreign.block = context().manage(entity, type, foreign);
  if (is_managed_by(*foreign.block, foreign)) managers_.splice(managers_.end(), fresh);
  return foreign.block->handle();
}

Reference* PackageInstance::watch(std::shared_ptr<raw::ControlBlock> block) {
  if (block == nullptr) return nullptr;
  const raw::ControlBlock* key = block.get();
  Reference& reference =
      references_.try_emplace(key, Reference{{this}, std::move(block)}).first->second;
  ++reference.watchers;
  return &reference;
}

void PackageInstance::forget(Reference& reference) {
  // The node outlives the change to the map, since letting go may lead back here.
  if (--reference.watchers == 0) references_.extract(reference.block.get());
}

}  // namespace ccs::packages
