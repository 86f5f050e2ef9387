// What a shared package has in place of the engine: the functions of core.h and the members of
// Object, defined over the C table. So the host's own binding templates serve it unchanged. A
// service does not include this, and links the engine's definitions.
//
// Host, Anchor and Link stay incomplete types. Pointers to them are really pointers to a CcsEngine,
// a CcsReference and again a CcsEngine.
#pragma once

#include "ccscript/detail/package_bridge.h"

namespace ccs {
namespace detail {

inline CcsEngine* engine_of(Host& host) { return reinterpret_cast<CcsEngine*>(&host); }

inline const CcsReference* reference_of(const Anchor* anchor) {
  return reinterpret_cast<const CcsReference*>(anchor);
}
inline CcsReference* reference_of(Anchor* anchor) {
  return reinterpret_cast<CcsReference*>(anchor);
}

template <typename R, auto Function, typename... Arguments>
R ask_about(const Anchor* anchor, Arguments... arguments) {
  if (anchor == nullptr) throw Error({{Severity::Error, "stale-handle", "the reference is null"}});
  return ask_api<R, Function>(reference_of(anchor)->engine, reference_of(anchor), arguments...);
}

// For `forget`, `retain` and `release`, which cannot fail.
template <auto Function>
void count_reference(Anchor* anchor) {
  if (anchor == nullptr) return;
  CcsEngine* engine = reference_of(anchor)->engine;
  (engine->api->*Function)(engine, reference_of(anchor));
}

// Values.

inline Held::Held(Host& host, Word object) : host_(&host), object_(object) {
  call_api<&CcsApi::hold>(engine_of(host), object);
}
inline Held::~Held() {
  if (object_ != 0) engine_of(*host_)->api->let_go(engine_of(*host_), object_);
}

inline std::string_view text_at(Host& host, Word text) {
  return from_c(ask_api<CcsText, &CcsApi::text_at>(engine_of(host), text));
}
inline Held new_string(Host& host, std::string_view text) {
  return {host, ask_api<Word, &CcsApi::new_string>(engine_of(host), to_c(text))};
}
inline std::string format_words(Host& host, std::string_view format,
                                std::span<const Word> arguments) {
  return std::string(from_c(ask_api<CcsText, &CcsApi::format>(engine_of(host), to_c(format),
                                                              arguments.data(), arguments.size())));
}

inline Held new_array(Host& host, ScriptType element, std::size_t count) {
  return {host, ask_api<Word, &CcsApi::new_array>(engine_of(host), to_c(element), count)};
}
inline Elements elements_of(Host& host, Word array, ScriptType element) {
  Elements elements{};
  call_api<&CcsApi::elements_of>(engine_of(host), array, to_c(element), &elements.first,
                                 &elements.count);
  return elements;
}

inline void* memory_at(Host& host, Word address) {
  return ask_api<void*, &CcsApi::memory_at>(engine_of(host), address);
}
inline Word load(Host& host, Word address, ScriptType type) {
  return ask_api<Word, &CcsApi::load>(engine_of(host), address, to_c(type));
}
inline void store(Host& host, Word address, ScriptType type, Word value) {
  call_api<&CcsApi::store>(engine_of(host), address, to_c(type), value);
}
inline void assign(Host& host, Word address, ScriptType type, Word value) {
  call_api<&CcsApi::assign>(engine_of(host), address, to_c(type), value);
}

// Entities.

inline void* entity_at(Host& host, Word object, TypeKey type) {
  return ask_api<void*, &CcsApi::entity_at>(engine_of(host), object, type);
}
inline Held object_of(Host& host, const void* entity, TypeKey type) {
  return {host, ask_api<Word, &CcsApi::object_of>(engine_of(host), entity, type)};
}
inline Held object_unless_copied(Host& host, const void* entity, TypeKey type) {
  return {host, ask_api<Word, &CcsApi::object_unless_copied>(engine_of(host), entity, type)};
}

inline std::shared_ptr<Anchor> anchor_at(Host& host, Word object, TypeKey type) {
  if (object == 0) return nullptr;
  auto* reference = ask_api<CcsReference*, &CcsApi::watch>(engine_of(host), object, type);
  return {reinterpret_cast<Anchor*>(reference), count_reference<&CcsApi::forget>};
}
inline Word object_of(Host& host, const Anchor* anchor) {
  if (anchor == nullptr) return 0;
  return ask_api<Word, &CcsApi::target>(engine_of(host), reference_of(anchor));
}

inline std::shared_ptr<Anchor> manage(Host& host, void* entity, TypeKey type, Manager& manager) {
  const Word object = manage_for_package(engine_of(host), entity, type, manager);
  return anchor_at(host, object, nullptr);
}

// Declarations.

// A Binding as the C interface takes it.
class BoundFunction {
 public:
  explicit BoundFunction(Binding binding) : binding_(std::move(binding)) {
    const Signature& signature = binding_.signature;
    for (const ScriptType type : signature.parameters) parameters_.push_back(to_c(type));
    function_ = {sizeof function_,
                 call,
                 &binding_,
                 to_c(signature.result),
                 parameters_.data(),
                 parameters_.size(),
                 signature.is_variadic,
                 binding_.is_method,
                 binding_.may_suspend,
                 traits_of(binding_)};
  }

  static const CcsFunction* keep(Host& host, Binding binding) {
    return &make_kept<BoundFunction>(engine_of(host), std::move(binding)).function_;
  }

 private:
  static std::uint64_t traits_of(const Binding& binding) {
    std::uint64_t traits = binding.is_mutating ? CcsMutatesSelf : 0;
    if (binding.copy == ResultCopy::Always) traits |= CcsReturnsCopy;
    if (binding.copy == ResultCopy::IfUnmanaged) traits |= CcsReturnsCopyIfUnmanaged;
    return traits;
  }

  static CcsStatus call(CcsEngine* engine, void* context, Word self, const Word* arguments,
                        std::size_t count, Word* result) {
    const Binding& binding = *static_cast<const Binding*>(context);
    return guarded(engine, [&] {
      *result = binding.code(binding.context.get(), self, {arguments, count});
    });
  }

  Binding binding_;
  std::vector<CcsType> parameters_;
  CcsFunction function_{};
};

// BoundFunction::call does the rest.
[[noreturn]] inline void rethrow_as_script_error() { throw; }

inline void bind_enum(Host& host, TypeKey key, std::string_view name,
                      const Enumerators& enumerators) {
  std::vector<CcsValue> values;
  for (const auto& [text, value] : enumerators) {
    values.push_back(number_value(CcsKindInt, value, text));
  }
  call_api<&CcsApi::bind_enum>(engine_of(host), key, to_c(name), to_c(values));
}
inline void bind_type(Host& host, TypeKey key, std::string_view name, std::optional<Base> base) {
  const Base or_none = base.value_or(Base{});
  call_api<&CcsApi::bind_type>(engine_of(host), key, to_c(name), or_none.key, or_none.from_derived);
}
inline void bind_field(Host& host, TypeKey owner, std::string_view name, const Field& field) {
  const CcsField table{sizeof(CcsField),  field.offset, to_c(field.type), field.count,
                       field.holder_size, field.holder, field.is_readonly};
  call_api<&CcsApi::bind_field>(engine_of(host), owner, to_c(name), &table);
}
inline void bind_function(Host& host, TypeKey owner, std::string_view declaration,
                          Binding binding) {
  call_api<&CcsApi::bind_function>(engine_of(host), owner, to_c(declaration),
                                   BoundFunction::keep(host, std::move(binding)));
}
inline void bind_attribute(Host& host, TypeKey owner, std::string_view name, Binding getter,
                           std::optional<Binding> setter) {
  call_api<&CcsApi::bind_attribute>(
      engine_of(host), owner, to_c(name), BoundFunction::keep(host, std::move(getter)),
      setter ? BoundFunction::keep(host, *std::move(setter)) : nullptr);
}

// The engine outlasts the package, so a link needs no owner.
inline Target bind_variable(Host& host, std::string_view name, ScriptType type, bool is_readonly) {
  return {
      {std::shared_ptr<void>(), reinterpret_cast<const Link*>(&host)},
      ask_api<Word, &CcsApi::bind_variable>(engine_of(host), to_c(name), to_c(type), is_readonly)};
}
inline Host& host_of(const Link* link) {
  if (link == nullptr) throw Error({{Severity::Error, "stale-handle", "the handle is empty"}});
  return *reinterpret_cast<Host*>(const_cast<Link*>(link));  // NOLINT: it came from a Host&.
}

// Tasks.

inline TaskId suspend(Host& host, const ScriptType& result) {
  return TaskId{ask_api<std::uint64_t, &CcsApi::suspend>(engine_of(host), to_c(result))};
}

}  // namespace detail

inline Error::Error(Diagnostics errors)
    : std::runtime_error(errors.front().message), diagnostics_(std::move(errors)) {}

inline Object::Object(std::shared_ptr<detail::Anchor> anchor) : anchor_(std::move(anchor)) {
  detail::count_reference<&CcsApi::retain>(anchor_.get());
}
inline Object::~Object() { detail::count_reference<&CcsApi::release>(anchor_.get()); }

inline Object::operator bool() const {
  return anchor_ != nullptr && detail::ask_about<CcsWord, &CcsApi::target>(anchor_.get()) != 0;
}

inline std::string Object::type_name() const {
  if (anchor_ == nullptr) return {};
  return std::string(detail::from_c(detail::ask_about<CcsText, &CcsApi::type_name>(anchor_.get())));
}
inline std::string Object::serialise() const {
  return std::string(detail::from_c(detail::ask_about<CcsText, &CcsApi::serialise>(anchor_.get())));
}
inline void Object::destroy() const {
  if (anchor_ == nullptr) return;
  const CcsReference* reference = detail::reference_of(anchor_.get());
  detail::call_api<&CcsApi::destroy>(reference->engine, reference);
}

inline void* Object::find_entity(detail::TypeKey type) const {
  return anchor_ != nullptr ? detail::ask_about<void*, &CcsApi::find_entity>(anchor_.get(), type)
                            : nullptr;
}
inline void* Object::require_entity(detail::TypeKey type) const {
  if (void* entity = find_entity(type)) return entity;
  throw Error({{Severity::Error, "stale-handle", "the reference is null, or its object is gone"}});
}
inline void* Object::require_fields(detail::TypeKey holder, std::size_t size) const {
  return detail::ask_about<void*, &CcsApi::fields_of>(anchor_.get(), holder, size);
}

}  // namespace ccs
