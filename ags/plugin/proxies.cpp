#include "ags/plugin/proxies.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "ags/bundle/external.h"
#include "ccscript/saves.h"
#include "runtime/engine/plugin_access.h"
#include "support/ascii.h"
#include "support/diagnostics.h"

namespace ccs::plugin {
namespace {

constexpr raw::ScriptType kHandle{raw::ScriptType::Kind::Anything};

// The interface does not tell an object's type, but these attributes do.
struct Downcast {
  const char* base;
  const char* derived;
  const char* attribute;
};
constexpr auto kDowncasts = std::to_array<Downcast>({{"GUIControl", "Button", "AsButton"},
                                                     {"GUIControl", "Label", "AsLabel"},
                                                     {"GUIControl", "InvWindow", "AsInvWindow"},
                                                     {"GUIControl", "ListBox", "AsListBox"},
                                                     {"GUIControl", "Slider", "AsSlider"},
                                                     {"GUIControl", "TextBox", "AsTextBox"},
                                                     {"GUI", "TextWindowGUI", "AsTextWindow"}});

constexpr auto kPartsOfGame = std::to_array<std::string_view>(
    {"AudioChannel", "AudioClip", "Character", "Dialog", "GUI", "GUIControl", "Hotspot",
     "InventoryItem", "Object", "Region", "WalkableArea", "Walkbehind"});

// A control's handler may serve a GUI too, and the functions of controls would crash on that.
bool is_gui(AgsEngine ags, const void* object) {
  const auto count = reinterpret_cast<int (*)()>(ags.address_of("Game::get_GUICount"));
  const auto* all = static_cast<const std::int32_t*>(ags.address_of("gui"));
  const std::ptrdiff_t id = *static_cast<const std::int32_t*>(object);
  if (count == nullptr || all == nullptr || id < 0 || id >= count()) return false;
  // AGS 3 has an array of two words each, and AGS 4 one of handles.
  return object == (ags.version().starts_with('3') ? all + 2 * id : ags.object_with(all[id]));
}

}  // namespace

const ProxyType& Proxies::type_of(std::span<const std::string> lineage) {
  const std::string& name = lineage.front();
  if (const auto known = types_.find(name); known != types_.end()) return known->second;
  const ProxyType* base = lineage.size() > 1 ? &type_of(lineage.subspan(1)) : nullptr;
  const auto [entry, is_new] =
      types_.try_emplace(name, ProxyType{{lineage.begin(), lineage.end()}, base});
  ProxyType& type = entry->second;
  if (!is_new) return type;  // It came with its base.
  type.is_lasting = std::ranges::count(bundle::lasting_types(), name) != 0;
  engine_.context().bind_type(&type, name,
                              base != nullptr ? std::optional(raw::Base{base}) : std::nullopt);
  set_restorer(engine_, name,
               {[this, &type](std::string_view bytes) { return restore(bytes, type); }});
  for (const auto& [base_name, derived, attribute] : kDowncasts) {
    if (name != base_name) continue;
    if (void* getter = ags_.address_of(fmt::format("{}::get_{}", name, attribute))) {
      type.subtypes.emplace_back(getter, &type_of(std::array<std::string, 2>{derived, name}));
    }
  }
  return type;
}

Proxies::Proxy& Proxies::make(void* object, const ProxyType& type) {
  auto made = std::make_unique<Proxy>(Proxy{object, &type});
  made->handle = engine_.context().manage(made.get(), &type, *this)->handle();
  Proxy& proxy = *made.release();
  by_handle_[proxy.handle] = &proxy;
  if (object != nullptr) by_object_[object] = &proxy;
  return proxy;
}

const ProxyType& Proxies::actual_type(void* object, const ProxyType& type, bool is_guess) {
  const ProxyType* known = &type;
  const std::string& root = type.lineage.back();
  if (is_guess && (root == "GUI" || root == "GUIControl"))
    known = &type_of(std::array<std::string, 1>{is_gui(ags_, object) ? "GUI" : "GUIControl"});
  const auto subtype = std::ranges::find_if(known->subtypes, [&](const auto& downcast) {
    return reinterpret_cast<void* (*)(void*)>(downcast.first)(object) != nullptr;
  });
  return subtype != known->subtypes.end() ? *subtype->second : *known;
}

Proxies::Proxy& Proxies::find_or_make(void* object, const ProxyType& type, bool is_guess) {
  const auto found = by_object_.find(object);
  Proxy* proxy = found != by_object_.end() ? found->second : nullptr;
  if (proxy != nullptr) {
    // Without a reference, the object may have gone, and another have got its address.
    const bool tells_more =
        !proxy->has_reference || (!is_guess && (proxy->is_guess || type.is_a(*proxy->type)));
    if (proxy->type->is_a(type) || !tells_more) return *proxy;
    proxy->type = &actual_type(object, type, is_guess);
    change_type(engine_, proxy->handle, proxy->type);
  } else {
    proxy = &make(object, actual_type(object, type, is_guess));
  }
  proxy->is_guess = is_guess;
  if (type.is_lasting) {
    claim(proxy);
  } else {
    unclaimed_.push_back(proxy->handle);
  }
  return *proxy;
}

Word Proxies::wrap(void* object, const ProxyType& type, bool is_guess) {
  return object != nullptr ? find_or_make(object, type, is_guess).handle : 0;
}

Word Proxies::wrap_and_keep(void* object, const ProxyType& type) {
  if (object == nullptr) return 0;
  Proxy& proxy = find_or_make(object, type, false);
  if (type.is_lasting && !std::exchange(proxy.is_kept, true))
    engine_.context().retain(proxy.handle);
  return proxy.handle;
}

Proxies::Proxy* Proxies::find(Word handle) const {
  const auto found = by_handle_.find(handle);
  return found != by_handle_.end() ? found->second : nullptr;
}

void* Proxies::object_of(Word handle) const {
  if (handle == 0) return nullptr;
  const Proxy* proxy = find(handle);
  if (proxy == nullptr)
    throw_error(Problem::WrongType,
                "an object that a script has made cannot pass to AGS's engine or a plugin");
  if (proxy->object == nullptr) {
    throw_error(Problem::DestroyedObject,
                fmt::format("AGS's engine has freed the {}", proxy->type->lineage.front()));
  }
  return proxy->object;
}

void Proxies::claim(Proxy* proxy) {
  if (proxy == nullptr || proxy->object == nullptr || std::exchange(proxy->has_reference, true))
    return;
  ags_.retain(proxy->object);
}

void Proxies::give_up(Proxy& proxy) {
  if (!std::exchange(proxy.has_reference, false)) return;
  if (ags_.release(proxy.object) == 0) by_object_.erase(std::exchange(proxy.object, nullptr));
}

void Proxies::hold(Word handle) {
  claim(find(handle));
  engine_.context().retain(handle);
}

void Proxies::assign(Word place, Word handle, bool is_array_of_proxies) {
  raw::Context& context = engine_.context();
  const Word old = context.load(place, kHandle);
  if (old == handle) return;
  claim(find(handle));
  context.store(place, kHandle, handle);
  if (is_on_stack(engine_, place)) {
    context.retain(handle);
    context.release(old);
  }
  if (old == 0 || is_referenced(engine_, old)) return;

  if (Proxy* proxy = find(old)) {
    give_up(*proxy);
    if (proxy->object != nullptr) unclaimed_.push_back(old);
  } else if (is_array_of_proxies) {
    const auto [first, count] = context.elements_of(old, kHandle);
    for (Word i = 0; i < count; ++i) assign(first + i * kHandle.size(), 0, false);
  } else {
    // A local of a base type may still point to the struct, uncounted.
    sweep(engine_);
  }
}

void Proxies::claim_survivors() {
  for (const Word handle : unclaimed_) claim(find(handle));
  unclaimed_.clear();
}

void Proxies::dispose_entity(void* entity) {
  const std::unique_ptr<Proxy> proxy(static_cast<Proxy*>(entity));
  by_handle_.erase(proxy->handle);
  by_object_.erase(proxy->object);
  give_up(*proxy);
}

std::string Proxies::serialise_entity(const void* entity) const {
  void* object = static_cast<const Proxy*>(entity)->object;
  return std::to_string(object != nullptr ? ags_.handle_of(object) : 0);
}

void Proxies::list_references(ArchiveWriter& out, std::span<void* const> others) const {
  out.number(types_.size());
  for (const auto& [name, type] : types_) {
    out.number(type.lineage.size());
    for (const std::string& ancestor : type.lineage) out.text(ancestor);
  }
  std::vector<std::int32_t> handles;
  for (const auto& [object, proxy] : by_object_) {
    if (proxy->has_reference) handles.push_back(ags_.handle_of(object));
  }
  for (void* object : others) handles.push_back(ags_.handle_of(object));
  std::ranges::sort(handles);
  out.number(handles.size());
  for (const std::int32_t handle : handles) out.number(static_cast<std::uint32_t>(handle));
}

void Proxies::forget_objects() {
  for (const auto& [object, proxy] : std::exchange(by_object_, {})) {
    proxy->object = nullptr;
    proxy->has_reference = false;
    if (std::exchange(proxy->is_kept, false)) engine_.context().release(proxy->handle);
  }
}

void Proxies::expect_references(ArchiveReader& in, bool is_trial) {
  // The scripts may no longer get an object of some type from anywhere.
  for (const auto& lineage : in.list([&] { return in.list([&] { return in.text(); }); })) {
    constexpr std::size_t kLongestLineage = 64;
    if (lineage.empty() || lineage.size() > kLongestLineage) ArchiveReader::refuse();
    type_of(lineage);
  }
  unrestored_.clear();
  for (const std::uint32_t saved : in.list([&] { return in.word(); })) {
    const auto handle = static_cast<std::int32_t>(saved);
    if (void* object = is_trial ? nullptr : ags_.object_with(handle)) unrestored_[handle] = object;
  }
}

Object Proxies::restore(std::string_view bytes, const ProxyType& type) {
  const std::int32_t handle = ascii::parse_number(bytes).value_or(0);
  void* object = nullptr;
  if (only_restored_ != nullptr) {
    if (!only_restored_->contains(handle)) return {};
    object = only_restored_->at(handle);
  } else if (const auto found = unrestored_.extract(handle)) {
    object = found.mapped();
  }
  const auto known = by_object_.find(object);
  Proxy& proxy = known != by_object_.end() ? *known->second : make(object, type);
  proxy.has_reference = object != nullptr && only_restored_ == nullptr;
  return Object(engine_.context().control_block(proxy.handle, nullptr));
}

void Proxies::release_unrestored() {
  for (const auto& [handle, object] : std::exchange(unrestored_, {})) ags_.release(object);
  for (const auto& [object, proxy] : by_object_) claim(proxy);
}

Proxies::Addresses Proxies::parts_of_game() const {
  Addresses parts;
  for (const auto& [object, proxy] : by_object_) {
    if (std::ranges::count(kPartsOfGame, proxy->type->lineage.back()) != 0)
      parts[ags_.handle_of(object)] = object;
  }
  return parts;
}

}  // namespace ccs::plugin
