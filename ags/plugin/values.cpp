#include "ags/plugin/values.h"

#include <cstring>
#include <new>
#include <utility>

#include "runtime/engine/plugin_access.h"

namespace ccs::plugin {
namespace {

using Kind = bundle::ForeignType::Kind;

constexpr std::size_t kBufferSize = 200;

void* as_pointer(std::intptr_t value) {
  return reinterpret_cast<void*>(value);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

raw::ScriptType BoundType::script_type() const { return script_type_of(kind, dimensions); }

BoundType Values::bind(bundle::ForeignType type) {
  BoundType bound{std::move(type)};
  if (bound.kind == Kind::Object || bound.kind == Kind::Embedded)
    bound.proxy = &proxies_.type_of(bound.lineage);
  return bound;
}

Word Values::from_ags(std::intptr_t value, const BoundType& type) {
  if (type.dimensions == 0 && type.kind < Kind::Text) return static_cast<Word>(value);
  void* object = as_pointer(value);
  if (object == nullptr) return 0;
  if (type.dimensions == 0 && type.proxy != nullptr)
    return proxies_.wrap(object, *type.proxy, type.is_guess);
  const raw::Rooted copy = copy_from_ags(object, type, type.dimensions);
  // AGS's engine would free it only much later.
  if (type.is_handle()) {
    ags_.retain(object);
    ags_.release(object);
  }
  return copy;
}

raw::Rooted Values::copy_from_ags(void* object, const BoundType& type, std::uint32_t dimensions) {
  raw::Context& context = engine_.context();
  if (object == nullptr) return {context, 0};
  if (dimensions == 0) {
    if (type.proxy != nullptr) return {context, proxies_.wrap(object, *type.proxy)};
    if (type.kind != Kind::Copied) return context.new_string(static_cast<const char*>(object));
    raw::Rooted copy =
        new_struct(engine_, has_typed_objects_ ? type.lineage.front() : "", type.size);
    std::memcpy(context.memory_at(copy), object, type.size);
    return copy;
  }
  const raw::ScriptType element = script_type_of(type.kind, dimensions - 1);
  const std::size_t count = ags_.length_of(object);
  raw::Rooted array = context.new_array(element, count);
  if (!element.is_handle()) {
    std::memcpy(context.memory_at(array), object, count * element.size());
    return array;
  }
  for (Word i = 0; i < count; ++i) {
    void* item = ags_.object_with(static_cast<const std::int32_t*>(object)[i]);
    proxies_.assign(array + i * element.size(), copy_from_ags(item, type, dimensions - 1), false);
  }
  return array;
}

// A new object has a count of 0.
void* Values::copy_to_ags(Word value, const BoundType& type, std::uint32_t dimensions) {
  raw::Context& context = engine_.context();
  if (value == 0) return nullptr;
  if (dimensions == 0 && type.proxy != nullptr) return proxies_.object_of(value);
  if (dimensions == 0 && type.kind != Kind::Copied)
    return ags_.new_string(context.text_at(value).data());

  // The interface makes no structs, but AGS's engine reads an array of bytes just as well.
  const raw::ScriptType element =
      script_type_of(dimensions > 0 ? type.kind : Kind::Char, dimensions > 0 ? dimensions - 1 : 0);
  const std::size_t count = dimensions > 0 ? context.elements_of(value, element).count : type.size;
  void* copy = ags_.new_array(count, element.size(), element.is_handle());
  if (copy == nullptr) throw std::bad_alloc();
  if (!element.is_handle())
    return std::memcpy(copy, context.memory_at(value), count * element.size());
  for (Word i = 0; i < count; ++i) {
    void* item =
        copy_to_ags(context.load(value + i * element.size(), element), type, dimensions - 1);
    if (item == nullptr) continue;
    ags_.retain(item);
    static_cast<std::int32_t*>(copy)[i] = ags_.handle_of(item);
  }
  return copy;
}

std::intptr_t Values::Arguments::to_ags(Word value, const BoundType& type, bool makes_strings) {
  const bool is_single = type.dimensions == 0;
  if (value == 0 || (is_single && type.kind < Kind::Text)) return static_cast<std::int32_t>(value);
  if (is_single && type.proxy != nullptr)
    return reinterpret_cast<std::intptr_t>(values_.proxies_.object_of(value));
  raw::Context& context = values_.engine_.context();
  if (is_single && type.kind != Kind::Copied && (type.kind != Kind::String || !makes_strings)) {
    return reinterpret_cast<std::intptr_t>(context.text_at(value).data());
  }

  Lent& lent = lent_.emplace_back(Lent{values_.copy_to_ags(value, type, type.dimensions)});
  values_.ags_.retain(lent.copy);
  if (type.dimensions == 1 && type.kind < Kind::Text) {
    const raw::ScriptType element = script_type_of(type.kind, 0);
    lent.array = value;
    lent.size = context.elements_of(value, element).count * element.size();
  } else if (is_single && type.kind == Kind::Copied) {
    lent.array = value;
    lent.size = type.size;
  }
  return reinterpret_cast<std::intptr_t>(lent.copy);
}

std::intptr_t Values::Arguments::bytes_to_ags(Word first, std::size_t count) {
  void* copy = values_.ags_.new_array(count, 1, false);
  if (copy == nullptr) throw std::bad_alloc();
  std::memcpy(copy, values_.engine_.context().memory_at(first), count);
  values_.ags_.retain(lent_.emplace_back(Lent{copy, first, count}).copy);
  return reinterpret_cast<std::intptr_t>(copy);
}

void Values::copy_back(const Lent& lent) {
  std::memcpy(engine_.context().memory_at(lent.array), lent.copy, lent.size);
}

void Values::take_back(Arguments& arguments) {
  for (const Lent& lent : arguments.lent_) {
    if (lent.array != 0) copy_back(lent);
    if (ags_.release(lent.copy) == 0 || lent.array == 0) continue;
    ags_.retain(lent.copy);
    engine_.context().retain(lent.array);
    late_.push_back(lent);
  }
}

void Values::check_late_arrays() {
  std::erase_if(late_, [&](const Lent& lent) {
    ags_.retain(lent.copy);
    if (ags_.release(lent.copy) > 1) return false;
    copy_back(lent);
    ags_.release(lent.copy);
    engine_.context().release(lent.array);
    return true;
  });
}

void Values::forget_late_arrays() {
  for (const Lent& lent : std::exchange(late_, {})) engine_.context().release(lent.array);
}

std::vector<void*> Values::late_arrays() const {
  std::vector<void*> copies;
  copies.reserve(late_.size());
  for (const Lent& lent : late_) copies.push_back(lent.copy);
  return copies;
}

Word Values::lend_buffer(char* field) {
  raw::Context& context = engine_.context();
  const raw::Rooted copy = context.new_array({raw::ScriptType::Kind::Char}, kBufferSize);
  const std::string_view text = std::string_view(field).substr(0, kBufferSize - 1);
  text.copy(static_cast<char*>(context.memory_at(copy)), text.size());
  context.retain(buffers_.emplace_back(Buffer{field, std::string(text), copy}).copy);
  return copy;
}

// AGS's StrCopy knows how long a character's name can be, and renames the character.
void Values::give_buffer_back() {
  if (buffers_.empty()) return;
  raw::Context& context = engine_.context();
  const Buffer buffer = std::move(buffers_.back());
  buffers_.pop_back();
  const std::string_view bytes(static_cast<const char*>(context.memory_at(buffer.copy)),
                               kBufferSize - 1);
  const std::string text(bytes.substr(0, bytes.find('\0')));
  context.release(buffer.copy);
  if (text == buffer.text) return;
  if (ags_.address_of("StrCopy") != nullptr) {
    ags_.call_api<void>("StrCopy", buffer.field, text.c_str());
  } else {
    std::memcpy(buffer.field, text.c_str(), text.size() + 1);
  }
}

}  // namespace ccs::plugin
