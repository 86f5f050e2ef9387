// For writing a native package in C++. A package needs only headers, and every source of a package
// that uses ccscript's types must include this one. docs/packages.md is the guide.
//
//   CCS_PACKAGE(package) {
//     package.bind("Twice(number)", [](int number) { return 2 * number; });
//   }
//
// The body runs each time that an engine loads the package, and also during the build, to learn the
// script header. So it must only register, and leave all else to on_load. An exception from either
// fails the load. An Object or Ref belongs to the shared library that made it, and must not be kept
// in a static variable.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ccscript/binder.h"
#include "ccscript/bus.h"
#include "ccscript/detail/package_bridge.h"
#include "ccscript/game_objects.h"
#include "ccscript/saves.h"

#ifdef CCS_SHARED_PACKAGE
#include "ccscript/detail/package_context.h"
#endif

namespace ccs {

class Package;

namespace detail {

inline raw::Context& context_for(CcsEngine* engine) {
#ifdef CCS_SHARED_PACKAGE
  return make_kept<PackageContext>(engine, engine);
#else
  return *static_cast<raw::Context*>(engine->host);
#endif
}

// The functions of a CcsPackage, for CCS_PACKAGE.
struct PackageStages {
  template <void (*Body)(Package&)>
  static CcsStatus register_types(CcsEngine* engine);
  static CcsStatus load(CcsEngine* engine);
  static void unload(CcsEngine* engine);
};
}  // namespace detail

// One package in one engine. It lasts until the package is unloaded, so callbacks may capture it,
// and unloading removes all that it has registered. Members throw on failure, as when a name is
// already taken.
class Package : public Binder<Package> {
 public:
  explicit Package(CcsEngine* engine) : Binder(&detail::context_for(engine)), engine_(engine) {}
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;

  // Says that T is the class which a dependency, or the host, has bound under this name.
  template <typename T>
  void use_type(std::string_view name) {
    call<&CcsApi::use_type>(raw::kTypeKey<T>, detail::to_c(name));
  }

  // As Binder::manage. It also records that the package's manager is in use, even for a service.
  template <typename T>
  Ref<T> manage(T& entity, Manager<std::type_identity_t<T>>& manager) {
    const raw::Word object =
        detail::manage_for_package(engine_, &entity, raw::kTypeKey<T>, manager);
    return Ref<T>(Object(context().control_block(object, nullptr)));
  }

  // Constructs state for this engine, which the package owns. It is destroyed after the package's
  // objects, and after on_unload.
  template <typename T, typename... Arguments>
  T& keep(Arguments&&... arguments) {
    return detail::make_kept<T>(engine_, std::forward<Arguments>(arguments)...);
  }

  // The on_unload action runs only if loading has succeeded, and must not throw.
  void on_load(std::function<void()> action) { on_load_ = std::move(action); }
  void on_unload(std::function<void()> action) { on_unload_ = std::move(action); }

  // As ccs::set_restorer.
  void set_restorer(std::string_view type, EntityRestorer restorer);

  // As Engine::resume, for a script that one of the package's functions has suspended through a
  // Caller.
  void resume(TaskId task) {
    call<&CcsApi::resume>(static_cast<std::uint64_t>(task), CcsType{}, CcsWord{0});
  }
  template <typename T>
  void resume(TaskId task, T result) {
    const auto converted = detail::Convert<T>::to(context(), std::move(result));
    call<&CcsApi::resume>(static_cast<std::uint64_t>(task), detail::to_c(detail::Convert<T>::kType),
                          static_cast<CcsWord>(converted));
  }

  // For PackageManager::load_asset. The extension has its dot, as in ".png", and ignores case.
  using AssetLoader = std::function<Object(std::string_view name, std::string_view bytes)>;
  void add_asset_loader(std::string_view extension, AssetLoader loader);

  // As the members of Bus, GameObjects and ScriptHost. The program must have a ScriptHost.
  void declare_event(const Event& prototype);
  void fire(const Event& event, Delivery delivery = Delivery::NextFrame);
  void listen(std::string_view event, std::function<void(const Event&)> listener);
  void add_factory(GameObjectFactory factory);
  void add_system(std::string_view name, int layer, std::function<void()> system);

  // Sets how tools show an entity of this type. A companion can register nothing else.
  template <typename T>
  void add_inspector(std::string_view type, std::function<std::string(const T&)> inspect) {
    use_type<T>(type);
    const auto answer = [this, inspect = std::move(inspect)](detail::Values values) {
      give(detail::text_value(inspect(*Ref<T>(object_in(values[0])))));
    };
    call<&CcsApi::add_inspector>(detail::to_c(type), hook(answer));
  }

 private:
  friend struct detail::PackageStages;

  template <auto Function, typename... Arguments>
  void call(Arguments... arguments) {
    detail::call_api<Function>(engine_, arguments...);
  }

  template <typename F>
  CcsHook hook(F action) {
    const auto run = [](CcsEngine* engine, void* context, CcsValues values) {
      return detail::guarded(engine, [&] { (*static_cast<F*>(context))(detail::from_c(values)); });
    };
    return {run, &keep<F>(std::move(action))};
  }

  void give(const CcsValue& value) { call<&CcsApi::give>(&value); }
  void give(const Object& object) { give(detail::object_value(context(), object)); }
  Object object_in(const CcsValue& value) { return detail::object_in(context(), value); }

  CcsEngine* engine_;
  std::function<void()> on_load_;
  std::function<void()> on_unload_;
  bool is_loaded_ = false;
};

inline void Package::set_restorer(std::string_view type, EntityRestorer restorer) {
  const EntityRestorer& kept = keep<EntityRestorer>(std::move(restorer));
  const auto unserialise = [this, &kept](detail::Values values) {
    give(kept.unserialise(detail::from_c(values[0].text)));
  };
  const auto list = [this, &kept](detail::Values values) {
    for (const Object& object : kept.list_references(object_in(values[0]))) give(object);
  };
  const auto set = [this, &kept](detail::Values values) {
    std::vector<Object> references;
    for (const CcsValue& value : values.subspan(1)) references.push_back(object_in(value));
    kept.set_references(object_in(values[0]), std::move(references));
  };
  call<&CcsApi::set_restorer>(detail::to_c(type), hook(unserialise),
                              kept.list_references ? hook(list) : CcsHook{},
                              kept.set_references ? hook(set) : CcsHook{});
}

inline void Package::add_asset_loader(std::string_view extension, AssetLoader loader) {
  auto load = [this, loader = std::move(loader)](detail::Values values) {
    give(loader(detail::from_c(values[0].text), detail::from_c(values[1].text)));
  };
  call<&CcsApi::add_asset_loader>(detail::to_c(extension), hook(std::move(load)));
}

inline void Package::declare_event(const Event& prototype) {
  call<&CcsApi::declare_event>(detail::to_c(prototype.name),
                               detail::to_c(detail::with_fields({}, prototype)));
}

inline void Package::fire(const Event& event, Delivery delivery) {
  call<&CcsApi::fire>(detail::to_c(event.name), detail::to_c(detail::with_fields({}, event)),
                      delivery == Delivery::Immediate);
}

inline void Package::listen(std::string_view event, std::function<void(const Event&)> listener) {
  auto deliver = [name = std::string(event),
                  listener = std::move(listener)](detail::Values values) {
    Event received = detail::event_in(name, values.subspan(1));
    received.time = values[0].number;
    listener(received);
  };
  call<&CcsApi::listen>(detail::to_c(event), hook(std::move(deliver)));
}

inline void Package::add_factory(GameObjectFactory factory) {
  const GameObjectFactory& kept = keep<GameObjectFactory>(std::move(factory));
  const auto create = [this, &kept](detail::Values values) {
    const GameObject made = detail::game_object_in(context(), kept.type, values);
    const auto arguments = detail::arguments_in(values.subspan(detail::kGameObjectValues));
    if (kept.create) give(kept.create(made, arguments));
  };
  const auto destroy = [this, &kept](detail::Values values) {
    kept.destroy(detail::game_object_in(context(), kept.type, values));
  };
  call<&CcsApi::add_factory>(detail::to_c(kept.type),
                             detail::to_c(detail::with_arguments({}, kept.parameters)),
                             hook(create), kept.destroy ? hook(destroy) : CcsHook{});
}

inline void Package::add_system(std::string_view name, int layer, std::function<void()> system) {
  call<&CcsApi::add_system>(detail::to_c(name), layer,
                            hook([system = std::move(system)](detail::Values) { system(); }));
}

template <void (*Body)(Package&)>
CcsStatus detail::PackageStages::register_types(CcsEngine* engine) {
  return detail::guarded(engine, [&] {
    if (engine->api->size < sizeof(CcsApi)) throw std::runtime_error("it needs a newer ccscript");
    auto& package = detail::make_kept<Package>(engine, engine);
    engine->state = &package;
    Body(package);
  });
}

inline CcsStatus detail::PackageStages::load(CcsEngine* engine) {
  Package& package = *static_cast<Package*>(engine->state);
  return detail::guarded(engine, [&] {
    if (package.on_load_) package.on_load_();
    package.is_loaded_ = true;
  });
}

inline void detail::PackageStages::unload(CcsEngine* engine) {
  const auto* package = static_cast<const Package*>(engine->state);
  if (package != nullptr && package->is_loaded_ && package->on_unload_) {
    detail::guarded(engine, std::cref(package->on_unload_));
  }
}

}  // namespace ccs

// Defines the package's body. Use it once in a package, and once in its companion, outside any
// namespace.
#define CCS_PACKAGE(package)                                                                     \
  static void ccs_package_body(::ccs::Package&);                                                 \
  const CcsPackage* CCS_PACKAGE_ENTRY() {                                                        \
    using Stages = ::ccs::detail::PackageStages;                                                 \
    static constexpr CcsPackage kPackage{CCS_PACKAGE_IDENTITY,                                   \
                                         Stages::register_types<ccs_package_body>, Stages::load, \
                                         Stages::unload};                                        \
    return &kPackage;                                                                            \
  }                                                                                              \
  static void ccs_package_body([[maybe_unused]] ::ccs::Package& package)  // NOLINT: it is a name.
