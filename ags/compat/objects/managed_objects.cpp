// The managed objects of ags_compat.h. Each is an entity whose manager is its record in the pool.
#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "ccscript/ags_compat.h"
#include "runtime/saves/external_handles.h"
#include "runtime/saves/restorers.h"
#include "support/os/per_thread.h"

namespace ccs::detail {

struct AgsPool final : saves::ExternalHandles, std::enable_shared_from_this<AgsPool> {
  class Record;

  explicit AgsPool(EngineState& its_state) : state(its_state) {}

  Entry entry_of(const void* entity) const override;
  std::vector<Address> objects_with_references() const override;
  void expect_handle(std::int32_t handle) override { expected = std::max(handle, 0); }
  void take_over(std::span<const Entry> restored) override;

  EngineState& state;
  // Until its restore is committed, an unserialised object has its handle negated.
  std::map<std::int32_t, Record> records;
  std::unordered_map<const void*, std::int32_t> handles;
  std::int32_t last_handle = 0;
  std::int32_t expected = 0;       // The handle in the save, of the next to be unserialised.
  std::int32_t unserialising = 0;  // The same, while its manager is at work.

  std::int32_t new_handle();
  void renumber(const void* entity, std::int32_t handle);
};

class AgsPool::Record final : public EntityManager {
 public:
  Record(AgsPool& pool, TypeKey type, ICCDynamicObject& manager)
      : pool_(pool), context_(pool.state.context), type_(type), manager_(manager) {}

  // Keeps the object alive for as long as `keeper` does.
  void attach(void* entity, Kept& keeper) {
    const auto object = std::make_shared<Object>(context_.manage(entity, type_, *this));
    object_ = *object;
    keeper.push_back(object);
  }

  int add_reference() {
    held_ = object_.lock();
    return ++references_;
  }

  Object object() const { return object_.lock(); }
  int references() const { return references_; }
  // Nothing is freed during a restore, so this is not the end of the record.
  void set_references(int count) {
    references_ = count;
    held_ = count != 0 ? object() : Object();
  }

  // This and destroy() may be the end of the record.
  int release_reference() {
    if (references_ == 0) return -1;
    const int left = --references_;
    if (left == 0) const Object released = std::move(held_);
    return left;
  }

  void destroy() {
    is_forced_ = true;
    object_.lock().destroy();
  }

  std::string_view type_name() const override {
    const char* name = manager_.GetType();
    return name != nullptr ? name : "";
  }

  void dispose_entity(void* entity) override {
    // Out of the pool first, as Dispose may unregister the object, or register another in its
    // place.
    AgsPool& pool = pool_;
    auto handle = pool.handles.extract(entity);
    auto self = pool.records.extract(handle.mapped());
    const bool force = is_forced_ || context_.is_ending || references_ != 0 || self.key() < 0;
    if (manager_.Dispose(entity, force) != 0 || force || pool.handles.contains(entity)) return;
    try {
      attach(entity, context_.bindings.kept);
      pool.handles.insert(std::move(handle));
      pool.records.insert(std::move(self));
    } catch (const Error&) {  // At the memory limit.
      manager_.Dispose(entity, true);
    }
  }

  std::string serialise_entity(const void* entity) const override {
    constexpr std::size_t kFirstSize = 10240;  // AGS's, on which managers rely.
    std::string bytes(kFirstSize, '\0');
    const auto fill = [&] {
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it was registered as mutable.
      return manager_.Serialize(const_cast<void*>(entity),
                                reinterpret_cast<std::uint8_t*>(bytes.data()),
                                static_cast<int>(bytes.size()));
    };
    std::int64_t size = fill();
    if (size < 0) {
      bytes.resize(static_cast<std::size_t>(-size));
      size = fill();
    }
    return bytes.substr(0, static_cast<std::size_t>(size));
  }

 private:
  AgsPool& pool_;
  BindingContext& context_;
  TypeKey type_;
  ICCDynamicObject& manager_;
  Weak<Object> object_;
  Object held_;  // While there are references.
  int references_ = 0;
  bool is_forced_ = false;
};

std::int32_t AgsPool::new_handle() {
  do {
    last_handle = last_handle % INT32_MAX + 1;
  } while (records.contains(last_handle) || records.contains(-last_handle));
  return last_handle;
}

void AgsPool::renumber(const void* entity, std::int32_t handle) {
  auto record = records.extract(std::exchange(handles.at(entity), handle));
  record.key() = handle;
  records.insert(std::move(record));
}

namespace {

std::weak_ptr<AgsPool>& current_pool() { return per_thread<std::weak_ptr<AgsPool>>(); }

// The engine owns it.
AgsPool* pool_of_thread() { return current_pool().lock().get(); }

AgsPool& require_pool() {
  AgsPool* pool = pool_of_thread();
  if (pool == nullptr) throw_stale_handle();
  return *pool;
}

int change_references(std::int32_t handle, int (AgsPool::Record::*change)()) {
  if (handle == 0) return 0;
  AgsPool* pool = pool_of_thread();
  return pool != nullptr && pool->records.contains(handle) ? (pool->records.at(handle).*change)()
                                                           : -1;
}

}  // namespace

std::int32_t register_ags_object(std::int32_t handle, void* object, TypeKey type,
                                 ICCDynamicObject* manager) {
  AgsPool& pool = require_pool();
  EngineState& state = pool.state;
  if (object == nullptr || manager == nullptr || handle < 0) return 0;
  if (const auto known = pool.handles.find(object); known != pool.handles.end())
    return known->second;
  if (state.context.find_object(object, state.context.declarations().type(type)) != 0) {
    throw std::invalid_argument("the object has another manager already");
  }
  if (handle == 0) handle = pool.new_handle();
  const std::int32_t key = handle == pool.unserialising ? -handle : handle;
  if (pool.records.contains(key)) return 0;

  const auto record = pool.records.try_emplace(key, pool, type, *manager).first;
  try {
    record->second.attach(object, state.context.calls.kept_until_return);
  } catch (...) {
    pool.records.erase(record);
    throw;
  }
  pool.handles[object] = key;
  return handle;
}

AgsPool::Entry AgsPool::entry_of(const void* entity) const {
  if (!handles.contains(entity)) return {};
  const std::int32_t handle = handles.at(entity);
  return {std::max(handle, 0), records.at(handle).references(), entity};
}

std::vector<Address> AgsPool::objects_with_references() const {
  std::vector<Address> objects;
  for (const auto& [handle, record] : records) {
    if (record.references() != 0) objects.push_back(control_block_of(record.object()).object);
  }
  return objects;
}

void AgsPool::take_over(std::span<const Entry> restored) {
  for (auto& [handle, record] : records) record.set_references(0);
  for (const auto& [handle, references, entity] : restored) {
    if (handle <= 0 || !handles.contains(entity)) continue;
    if (const auto older = records.find(handle); older != records.end()) {
      renumber(control_block_of(older->second.object()).entity, new_handle());
    }
    renumber(entity, handle);
    records.at(handle).set_references(std::clamp(references, 0, INT32_MAX / 2));
  }
}

}  // namespace ccs::detail

using ccs::detail::AgsPool;

void ccSetEngine(ccs::Engine* engine) {
  using ccs::saves::ExternalHandles;
  ccs::detail::current_pool().reset();
  if (engine == nullptr) return;
  ccs::EngineState& state = ccs::EngineState::of(*engine);
  auto* pool = state.extensions.find<ExternalHandles>();
  if (pool == nullptr) {
    pool = &state.extensions.add<ExternalHandles>(std::make_shared<AgsPool>(state),
                                                  ccs::Extensions::End::AfterObjects);
  }
  ccs::detail::current_pool() = static_cast<AgsPool*>(pool)->weak_from_this();
}

void ccAddObjectReader(const char* type, AGSCCDynamicObject* reader) {
  AgsPool& pool = ccs::detail::require_pool();
  const auto unserialise = [&pool, reader](std::string_view bytes) {
    const std::int32_t handle = pool.expected != 0 ? pool.expected : pool.new_handle();
    if (pool.records.contains(-handle)) return ccs::Object();
    pool.unserialising = handle;
    const std::shared_ptr<void> until_done(nullptr, [&](void*) { pool.unserialising = 0; });
    reader->Unserialize(handle, bytes.data(), static_cast<int>(bytes.size()));
    return pool.records.contains(-handle) ? pool.records.at(-handle).object() : ccs::Object();
  };
  ccs::saves::Restorers::of(pool.state)
      .set(type != nullptr ? type : "",
           reader != nullptr ? ccs::EntityRestorer{unserialise} : ccs::EntityRestorer());
}

int ccUnRegisterManagedObject(const void* object) {
  AgsPool* pool = ccs::detail::pool_of_thread();
  if (pool == nullptr || !pool->handles.contains(object)) return 0;
  pool->records.at(pool->handles.at(object)).destroy();
  return 1;
}

int ccAddObjectReference(std::int32_t handle) {
  return ccs::detail::change_references(handle, &AgsPool::Record::add_reference);
}

int ccReleaseObjectReference(std::int32_t handle) {
  return ccs::detail::change_references(handle, &AgsPool::Record::release_reference);
}
