// The raw::Context of a shared package, which can reach its engine only through the C interface. A
// service does not include this, and uses the engine's own.
#pragma once

#include "ccscript/detail/package_bridge.h"

namespace ccs {
namespace detail {

// A NativeFunction as the C interface takes it.
class BoundFunction {
 public:
  explicit BoundFunction(NativeFunction native) : native_(std::move(native)) {
    const Signature& signature = native_.signature;
    for (const ScriptType type : signature.parameters) parameters_.push_back(to_c(type));
    function_ = {sizeof function_,
                 call,
                 &native_,
                 to_c(signature.result),
                 parameters_.data(),
                 parameters_.size(),
                 signature.is_variadic,
                 native_.is_method,
                 native_.may_suspend,
                 traits_of(native_)};
  }

  static const CcsFunction* keep(CcsEngine* engine, NativeFunction native) {
    return &make_kept<BoundFunction>(engine, std::move(native)).function_;
  }

 private:
  static std::uint64_t traits_of(const NativeFunction& native) {
    std::uint64_t traits = native.is_mutating ? CcsMutatesSelf : 0;
    if (native.copy == ResultCopy::Always) traits |= CcsReturnsCopy;
    if (native.copy == ResultCopy::IfUnmanaged) traits |= CcsReturnsCopyIfUnmanaged;
    return traits;
  }

  static CcsStatus call(CcsEngine* engine, void* context, Word self, const Word* arguments,
                        std::size_t count, Word* result) {
    const NativeFunction& native = *static_cast<const NativeFunction*>(context);
    return guarded(engine, [&] {
      *result = native.code(native.data.get(), self, {arguments, count});
    });
  }

  NativeFunction native_;
  std::vector<CcsType> parameters_;
  CcsFunction function_{};
};

// Owns a CcsReference, so the engine watches the object for as long as this exists.
class PackageControlBlock final : public ControlBlock {
 public:
  PackageControlBlock(CcsEngine* engine, Word object, TypeKey type)
      : engine_(engine), reference_(ask_api<CcsReference*, &CcsApi::watch>(engine, object, type)) {}
  PackageControlBlock(const PackageControlBlock&) = delete;
  PackageControlBlock& operator=(const PackageControlBlock&) = delete;
  ~PackageControlBlock() { engine_->api->forget(engine_, reference_); }

  Word handle() const override { return ask<Word, &CcsApi::target>(); }
  const void* identity() const override { return reference_; }
  void retain() override { engine_->api->retain(engine_, reference_); }
  void release() override { engine_->api->release(engine_, reference_); }

  std::string type_name() const override {
    return std::string(from_c(ask<CcsText, &CcsApi::type_name>()));
  }
  std::string serialise() const override {
    return std::string(from_c(ask<CcsText, &CcsApi::serialise>()));
  }
  void destroy() override { call_api<&CcsApi::destroy>(engine_, reference_); }

  void* find_entity(TypeKey type) const override { return ask<void*, &CcsApi::find_entity>(type); }
  void* require_entity(TypeKey type) const override {
    return ask_api<void*, &CcsApi::entity_at>(engine_, handle(), type);
  }
  void* fields(TypeKey holder, std::size_t size) const override {
    return ask<void*, &CcsApi::fields_of>(holder, size);
  }

 private:
  template <typename R, auto Function, typename... Arguments>
  R ask(Arguments... arguments) const {
    return ask_api<R, Function>(engine_, reference_, arguments...);
  }

  CcsEngine* engine_;
  CcsReference* reference_;
};

class PackageContext final : public Context {
 public:
  explicit PackageContext(CcsEngine* engine) : engine_(engine) {}
  PackageContext(const PackageContext&) = delete;
  PackageContext& operator=(const PackageContext&) = delete;
  ~PackageContext() { lifetime_->context = nullptr; }

  void bind_function(TypeKey type, std::string_view declaration, NativeFunction function) override {
    call<&CcsApi::bind_function>(type, to_c(declaration),
                                 BoundFunction::keep(engine_, std::move(function)));
  }
  void bind_attribute(TypeKey type, std::string_view name, NativeFunction getter,
                      std::optional<NativeFunction> setter) override {
    call<&CcsApi::bind_attribute>(
        type, to_c(name), BoundFunction::keep(engine_, std::move(getter)),
        setter ? BoundFunction::keep(engine_, *std::move(setter)) : nullptr);
  }
  void bind_enum(TypeKey key, std::string_view name, const Enumerators& enumerators) override {
    std::vector<CcsValue> values;
    for (const auto& [text, value] : enumerators) {
      values.push_back(number_value(CcsKindInt, value, text));
    }
    call<&CcsApi::bind_enum>(key, to_c(name), to_c(values));
  }
  void bind_type(TypeKey key, std::string_view name, std::optional<Base> base) override {
    const Base or_none = base.value_or(Base{});
    call<&CcsApi::bind_type>(key, to_c(name), or_none.key, or_none.from_derived);
  }
  void bind_field(TypeKey type, std::string_view name, const Field& field) override {
    const CcsField table{sizeof(CcsField),  field.offset, to_c(field.type), field.count,
                         field.holder_size, field.holder, field.is_readonly};
    call<&CcsApi::bind_field>(type, to_c(name), &table);
  }
  Global bind_variable(std::string_view name, ScriptType type, bool is_readonly) override {
    return {lifetime_, ask<Word, &CcsApi::bind_variable>(to_c(name), to_c(type), is_readonly)};
  }

  std::string_view text_at(Word text) override {
    return from_c(ask<CcsText, &CcsApi::text_at>(text));
  }
  Rooted new_string(std::string_view text) override {
    return {*this, ask<Word, &CcsApi::new_string>(to_c(text))};
  }
  std::string format(std::string_view pattern, std::span<const Word> arguments) override {
    return std::string(
        from_c(ask<CcsText, &CcsApi::format>(to_c(pattern), arguments.data(), arguments.size())));
  }
  Rooted new_array(ScriptType element, std::size_t count) override {
    return {*this, ask<Word, &CcsApi::new_array>(to_c(element), count)};
  }
  Elements elements_of(Word array, ScriptType element) override {
    Elements elements{};
    call<&CcsApi::elements_of>(array, to_c(element), &elements.first, &elements.count);
    return elements;
  }

  void* memory_at(Word address) override { return ask<void*, &CcsApi::memory_at>(address); }
  Word load(Word address, ScriptType type) override {
    return ask<Word, &CcsApi::load>(address, to_c(type));
  }
  void store(Word address, ScriptType type, Word value) override {
    call<&CcsApi::store>(address, to_c(type), value);
  }
  void assign(Word address, ScriptType type, Word value) override {
    call<&CcsApi::assign>(address, to_c(type), value);
  }

  std::shared_ptr<ControlBlock> manage(void* entity, TypeKey type,
                                       EntityManager& manager) override {
    return control_block(manage_for_package(engine_, entity, type, manager), nullptr);
  }
  void* entity_at(Word object, TypeKey type) override {
    return ask<void*, &CcsApi::entity_at>(object, type);
  }
  Rooted object_of(const void* entity, TypeKey type) override {
    return {*this, ask<Word, &CcsApi::object_of>(entity, type)};
  }
  Rooted object_unless_copied(const void* entity, TypeKey type) override {
    return {*this, ask<Word, &CcsApi::object_unless_copied>(entity, type)};
  }
  std::shared_ptr<ControlBlock> control_block(Word object, TypeKey type) override {
    return object != 0 ? std::make_shared<PackageControlBlock>(engine_, object, type) : nullptr;
  }
  Word handle_of(const ControlBlock* block) override {
    return block != nullptr ? block->handle() : 0;
  }
  void retain(Word object) override { call<&CcsApi::hold>(object); }
  void release(Word object) override { engine_->api->let_go(engine_, object); }

  TaskId suspend(const ScriptType& result) override {
    return TaskId{ask<std::uint64_t, &CcsApi::suspend>(to_c(result))};
  }

 private:
  // BoundFunction::call turns any exception into a status.
  void rethrow_as_script_error() override { throw; }

  template <auto Function, typename... Arguments>
  void call(Arguments... arguments) {
    call_api<Function>(engine_, arguments...);
  }
  template <typename R, auto Function, typename... Arguments>
  R ask(Arguments... arguments) {
    return ask_api<R, Function>(engine_, arguments...);
  }

  CcsEngine* engine_;
  std::shared_ptr<Lifetime> lifetime_ = std::make_shared<Lifetime>(Lifetime{this});
};

}  // namespace detail

// A shared package links none of our code, and so lacks to_text.
inline Error::Error(Diagnostics errors)
    : std::runtime_error(errors.front().message), diagnostics_(std::move(errors)) {}

}  // namespace ccs
