// The packages that one engine has loaded, and the guards on changing them.
#include "ccscript/package_manager.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "framework/packages/description.h"
#include "framework/packages/package_code.h"
#include "framework/packages/package_index.h"
#include "framework/packages/package_instance.h"
#include "framework/packages/problem.h"
#include "framework/script_host_access.h"
#include "runtime/engine/engine_access.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"

namespace ccs {
namespace packages {

// The members end in reverse: the companion first, and the code last.
struct Loaded {
  const std::string& name() const { return found.manifest.name; }
  bool depends_on(std::string_view other) const {
    return std::ranges::any_of(found.manifest.dependencies, [&](const std::string& text) {
      return Dependency(text).name == other;
    });
  }

  Found found;
  PackageCode library{};
  PackageCode companion_library{};
  std::unique_ptr<PackageInstance> package{};
  std::unique_ptr<PackageInstance> companion{};
};

namespace {

void require_same_header(const Found& found, const std::string& header) {
  if (header == found.manifest.script_header) return;
  throw stale_manifest(found, "the library binds other things than its script header declares");
}

void describe_tasks(const std::vector<TaskInfo>& tasks, std::vector<std::string>& lines) {
  constexpr std::size_t kMostNamed = 10;
  for (const TaskInfo& task : std::span(tasks).first(std::min(tasks.size(), kMostNamed))) {
    lines.push_back(fmt::format(
        "the script function '{}' is {}", task.stack.empty() ? "" : task.stack.front().function,
        task.waits_in.empty() ? "paused by its time slice" : "suspended in " + task.waits_in));
  }
  if (tasks.size() > kMostNamed) {
    lines.push_back(fmt::format("{} more are suspended", tasks.size() - kMostNamed));
  }
}

// While it exists, the events of a package that is unloaded stay in the queue for its next build.
class QueueKeeper {
 public:
  explicit QueueKeeper(framework::ScriptHostAccess* scripts) : scripts_(scripts) {
    if (scripts_ != nullptr) scripts_->begin_replacing_owner();
  }
  QueueKeeper(const QueueKeeper&) = delete;
  QueueKeeper& operator=(const QueueKeeper&) = delete;
  ~QueueKeeper() {
    if (scripts_ != nullptr) scripts_->end_replacing_owner();
  }

 private:
  framework::ScriptHostAccess* scripts_;
};

Error refusal(std::string_view name, Problem problem, const std::string& cause,
              const std::vector<std::string>& obstacles) {
  Diagnostic error = problem_with(name, problem, cause).diagnostics().front();
  for (const std::string& obstacle : obstacles) error.notes.push_back({obstacle});
  return Error({error});
}

}  // namespace

class LoadedPackages {
 public:
  LoadedPackages(Engine& engine, PackageOptions options)
      : options_(std::move(options)),
        shared_{engine, options_.script_host != nullptr ? script_host_of(engine) : nullptr} {
    if (options_.script_host == nullptr) return;
    if (shared_.script_host == nullptr || !shared_.script_host->belongs_to(*options_.script_host)) {
      throw_error(Problem::HostReplaced, "another ScriptHost has taken over the engine");
    }
  }
  LoadedPackages(const LoadedPackages&) = delete;
  LoadedPackages& operator=(const LoadedPackages&) = delete;
  ~LoadedPackages() { keep_first(0); }

  SharedState& shared() { return shared_; }

  std::vector<PackageInfo> infos() const {
    std::vector<PackageInfo> infos;
    for (const Loaded& loaded : loaded_) infos.push_back(loaded.found.info());
    return infos;
  }

  // Services of other programs are no concern of this one.
  std::vector<std::string> find_all() const {
    PackageIndex index = index_without({});
    std::vector<std::string> names = index.names();
    std::erase_if(names, [&](const std::string& name) {
      const Found& found = index.get(name);
      return found.manifest.is_service && found.service == nullptr;
    });
    return names;
  }

  void load(const std::vector<std::string>& names) {
    if (names.empty()) return;
    require_idle(names.front(), "loaded");
    start_all(open_missing(names, {}));
  }

  void unload(std::string_view name) { loaded_.erase(find_removable(name, "unloaded")); }

  void reload(const std::string& name) {
    const auto old = find_removable(name, "reloaded");
    std::list<Loaded> fresh = open_missing({name}, name);
    // A trial finds most faults while the old build is still untouched.
    require_same_header(fresh.back().found,
                        describe(*fresh.back().library.descriptor, name, maker()).script_header);

    std::list<Loaded> previous;
    previous.push_back({old->found, old->library, old->companion_library});
    const QueueKeeper keeper(shared_.script_host.get());
    loaded_.erase(old);
    try {
      start_all(std::move(fresh));
    } catch (const Error& error) {
      Diagnostics errors = error.diagnostics();
      const Result<void> restarted = as_result([&] { start_all(std::move(previous)); });
      errors.front().notes.push_back({restarted ? "the previous build has been started again"
                                                : "the previous build failed to start again"});
      append(errors, restarted.diagnostics());
      throw Error(errors);
    }
  }

 private:
  std::list<Loaded>::iterator find(std::string_view name) {
    return std::ranges::find(loaded_, name, &Loaded::name);
  }

  framework::ScriptHostMaker maker() const {
    return shared_.script_host != nullptr ? shared_.script_host->maker() : nullptr;
  }

  PackageIndex index_without(std::string_view replaced) const {
    PackageIndex index(options_.search, maker());
    for (const Loaded& loaded : loaded_)
      if (loaded.name() != replaced) index.assume(loaded.found);
    return index;
  }

  void require_idle(std::string_view name, std::string_view verb) const {
    std::vector<std::string> obstacles;
    if (is_in_call(shared_.engine)) obstacles.emplace_back("a script is running");
    if (is_disposing(shared_.engine)) obstacles.emplace_back("an object is being disposed of");
    if (shared_.running_hooks != 0) obstacles.emplace_back("a package's code is running");
    describe_tasks(shared_.engine.tasks(), obstacles);
    if (shared_.script_host != nullptr && shared_.script_host->is_paused()) {
      obstacles.emplace_back("the scripts are paused");
    }
    if (obstacles.empty()) return;
    throw refusal(name, Problem::EngineBusy, fmt::format("it cannot be {} now", verb), obstacles);
  }

  std::list<Loaded>::iterator find_removable(std::string_view name, std::string_view verb) {
    const auto found = find(name);
    if (found == loaded_.end())
      throw problem_with(name, Problem::PackageNotLoaded, "it is not loaded");
    require_idle(name, verb);

    std::vector<std::string> obstacles;
    for (const Loaded& other : loaded_) {
      if (!other.depends_on(name)) continue;
      obstacles.push_back(fmt::format("the package '{}' depends on it", other.name()));
    }
    // Garbage is in nobody's way.
    shared_.engine.heap_usage();
    for (PackageInstance* part : {found->package.get(), found->companion.get()}) {
      if (part == nullptr) continue;
      for (std::string& obstacle : part->list_obstacles()) obstacles.push_back(std::move(obstacle));
    }
    if (obstacles.empty()) return found;
    throw refusal(name, Problem::PackageInUse,
                  fmt::format("it cannot be {} while it is in use", verb), obstacles);
  }

  bool wants_companion(const Found& found) const {
    return options_.loads_companions && found.manifest.companion;
  }

  // No shared library is opened until all have been checked.
  std::list<Loaded> open_missing(const std::vector<std::string>& names, std::string_view replaced) {
    struct Checked {
      const Found& found;
      std::string bytes;
      std::string companion_bytes;
    };
    PackageIndex index = index_without(replaced);
    std::vector<Checked> checked;
    for (const Found* found : index.resolve(names)) {
      if (found->manifest.name != replaced && find(found->manifest.name) != loaded_.end()) continue;
      checked.push_back({*found, read_library(*found, Part::Package),
                         wants_companion(*found) ? read_library(*found, Part::Companion) : ""});
    }
    std::list<Loaded> opened;
    const std::string& folder = options_.shadow_folder;
    for (const auto& [found, bytes, companion_bytes] : checked) {
      opened.push_back({found, open_library(found, Part::Package, bytes, folder),
                        wants_companion(found)
                            ? open_library(found, Part::Companion, companion_bytes, folder)
                            : PackageCode()});
    }
    return opened;
  }

  void start_all(std::list<Loaded> opened) {
    const std::size_t before = loaded_.size();
    try {
      while (!opened.empty()) {
        loaded_.splice(loaded_.end(), opened, opened.begin());
        start(loaded_.back());
      }
    } catch (...) {
      keep_first(before);
      throw;
    }
  }

  void start(Loaded& loaded) {
    std::vector<const BindingOwner*> visible = bindings_below(loaded);
    loaded.package = std::make_unique<PackageInstance>(shared_, *loaded.library.descriptor,
                                                       PackageInstance::Role::Package, visible);
    require_same_header(loaded.found, loaded.package->register_types());
    loaded.package->load();
    if (loaded.companion_library.descriptor == nullptr) return;

    visible.push_back(&loaded.package->bindings());
    loaded.companion = std::make_unique<PackageInstance>(
        shared_, *loaded.companion_library.descriptor, PackageInstance::Role::Companion, visible);
    loaded.companion->register_types();
    loaded.companion->load();
  }

  // Those of all that it depends on, directly or not. They were loaded before it.
  std::vector<const BindingOwner*> bindings_below(const Loaded& top) const {
    std::vector<const Loaded*> users{&top};
    std::vector<const BindingOwner*> owners;
    for (auto other = loaded_.rbegin(); other != loaded_.rend(); ++other) {
      const auto needs_it = [&](const Loaded* user) { return user->depends_on(other->name()); };
      if (std::ranges::none_of(users, needs_it)) continue;
      users.push_back(&*other);
      owners.push_back(&other->package->bindings());
    }
    return owners;
  }

  void keep_first(std::size_t count) {
    while (loaded_.size() > count) loaded_.pop_back();
  }

  PackageOptions options_;
  SharedState shared_;
  std::list<Loaded> loaded_;  // Each after its dependencies.
};

}  // namespace packages

PackageManager::PackageManager(Engine& engine, PackageOptions options) {
  const std::vector<std::string> names = std::move(options.load_at_start);
  auto loaded = std::make_shared<packages::LoadedPackages>(engine, std::move(options));
  loaded->load(names);
  packages_ = loaded.get();
  if (const auto& scripts = packages_->shared().script_host) scripts->add_package_manager();
  extensions_of(engine).add(std::move(loaded), Extensions::End::AfterModules);
}

PackageManager::~PackageManager() {
  if (const auto& scripts = packages_->shared().script_host) scripts->remove_package_manager();
}

Result<void> PackageManager::load(std::string_view name) {
  return as_result([&] { packages_->load({std::string(name)}); });
}

Result<void> PackageManager::load_all() {
  return as_result([&] { packages_->load(packages_->find_all()); });
}

Result<void> PackageManager::unload(std::string_view name) {
  return as_result([&] { packages_->unload(name); });
}

Result<void> PackageManager::reload(std::string_view name) {
  return as_result([&] { packages_->reload(std::string(name)); });
}

std::vector<PackageInfo> PackageManager::loaded() const { return packages_->infos(); }

Result<Object> PackageManager::load_asset(std::string_view name, std::string_view bytes) {
  const packages::Hooks& loaders = packages_->shared().asset_loaders;
  const auto loader = loaders.find(extension_of(name));
  Result<Object> asset = as_result([&] {
    if (loader == loaders.end()) {
      throw_error(Problem::NoAssetLoader, "no package loads files of this kind");
    }
    return loader->second({detail::text_value(name), detail::text_value(bytes)}).object();
  });
  if (asset) return asset;
  Diagnostic error = asset.diagnostics().front();
  error.place.file = name;
  return error;
}

std::optional<std::string> PackageManager::inspect(const Object& object) {
  const packages::Hooks& inspectors = packages_->shared().inspectors;
  const auto found = inspectors.find(object.type_name());
  if (found == inspectors.end()) return std::nullopt;
  const packages::Hook& inspector = found->second;
  Result<std::string> text = as_result(
      [&] { return inspector({detail::object_value(inspector.package->context(), object)}).text; });
  return text ? std::optional(*std::move(text)) : std::nullopt;
}

std::optional<std::string> PackageManager::inspect(std::string_view type, std::string_view bytes) {
  const packages::Hooks& restorers = packages_->shared().restorers;
  const auto restorer = restorers.find(type);
  if (restorer == restorers.end()) return std::nullopt;
  const Result<Object> entity =
      as_result([&] { return restorer->second({detail::text_value(bytes)}).object(); });
  return entity ? inspect(*entity) : std::nullopt;
}

}  // namespace ccs
