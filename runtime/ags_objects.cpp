// The managed objects of ags_compat.h. Each is an entity whose manager is its record in the pool.
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "ccscript/ags_compat.h"
#include "runtime/host.h"

namespace ccs::detail {

struct AgsPool {
  class Record;

  std::map<std::int32_t, Record> records;
  std::unordered_map<const void*, std::int32_t> handles;
  std::int32_t last_handle = 0;
};

class AgsPool::Record final : public Manager {
 public:
  Record(Host& host, TypeKey type, ICCDynamicObject& manager)
      : host_(host), type_(type), manager_(manager) {}

  // Keeps the object alive for as long as `keeper` does.
  void attach(void* entity, Kept& keeper) {
    const auto object = std::make_shared<Object>(manage(host_, entity, type_, *this));
    object_ = *object;
    keeper.push_back(object);
  }

  int add_reference() {
    held_ = object_.lock();
    return ++references_;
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
    AgsPool& pool = *host_.ags_pool;
    auto handle = pool.handles.extract(entity);
    auto self = pool.records.extract(handle.mapped());
    const bool force = is_forced_ || host_.is_ending || references_ != 0;
    if (manager_.Dispose(entity, force) != 0 || force || pool.handles.contains(entity)) return;
    try {
      attach(entity, host_.kept_until_end);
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
  Host& host_;
  TypeKey type_;
  ICCDynamicObject& manager_;
  Weak<Object> object_;
  Object held_;  // While there are references.
  int references_ = 0;
  bool is_forced_ = false;
};

namespace {

std::shared_ptr<const Link>& engine_of_thread() {
  thread_local std::shared_ptr<const Link> link;
  return link;
}

AgsPool* pool_of_thread() {
  const Link* link = engine_of_thread().get();
  return link != nullptr && link->host != nullptr ? link->host->ags_pool.get() : nullptr;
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
  Host& host = host_of(engine_of_thread().get());
  AgsPool& pool = *host.ags_pool;
  if (object == nullptr || manager == nullptr || handle < 0) return 0;
  if (const auto known = pool.handles.find(object); known != pool.handles.end())
    return known->second;
  if (host.objects_by_entity.contains({object, type})) {
    throw std::invalid_argument("the object has another manager already");
  }
  if (pool.records.contains(handle)) return 0;
  while (handle == 0 || pool.records.contains(handle)) {
    handle = pool.last_handle = pool.last_handle % INT32_MAX + 1;
  }

  const auto record = pool.records.try_emplace(handle, host, type, *manager).first;
  try {
    record->second.attach(object, host.kept_until_return);
  } catch (...) {
    pool.records.erase(record);
    throw;
  }
  return pool.handles[object] = handle;
}

}  // namespace ccs::detail

using ccs::detail::AgsPool;

void ccSetEngine(ccs::Engine* engine) {
  ccs::detail::engine_of_thread() = nullptr;
  if (engine == nullptr) return;
  ccs::detail::Host& host = ccs::detail::Host::of(*engine);
  if (host.ags_pool == nullptr) host.ags_pool = std::make_shared<AgsPool>();
  ccs::detail::engine_of_thread() = host.link_of(nullptr);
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
