// An engine's raw::Context. Its parts are below, and its functions lie beside them: in bind.cpp,
// entities.cpp, entity_pool.cpp and values.cpp.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

#include "ccscript/engine.h"
#include "runtime/binding/bindings.h"
#include "runtime/binding/delegates.h"
#include "runtime/binding/entities.h"
#include "runtime/binding/entity_index.h"
#include "runtime/binding/entity_pool.h"
#include "runtime/binding/module_table.h"
#include "vm/machine/machine.h"

namespace ccs {

// What the host is in the middle of.
struct CallState {
  bool is_idle() const { return depth == 0 && refusals == 0; }

  std::size_t depth = 0;  // Of calls from the host.
  // While this is above 0, script may not be called: in a disposal, a save and most hooks.
  std::size_t refusals = 0;
  bool is_in_hook = false;
  Kept kept_until_return{};  // Of the outermost call.
  // Told of each call from the host that has become a task: its module, and a method's object.
  std::function<void(TaskId, std::optional<ModuleId>, const Object&)> on_task_started{};
  // For hooks: see Hooks::on_task and Hooks::on_module.
  std::function<void(TaskId)> tell_of_task{};
  std::function<void(ModuleId)> tell_of_module{};
};

class BindingContext final : public raw::Context {
 public:
  // The context must be an Engine's.
  static BindingContext& of(raw::Context& context) { return static_cast<BindingContext&>(context); }

  explicit BindingContext(Machine& its_machine)
      : machine(its_machine), env(machine.environment()) {}
  BindingContext(const BindingContext&) = delete;
  BindingContext& operator=(const BindingContext&) = delete;

  void bind_function(raw::TypeKey owner, std::string_view declaration,
                     raw::NativeFunction native) override;
  void bind_attribute(raw::TypeKey owner, std::string_view name, raw::NativeFunction getter,
                      std::optional<raw::NativeFunction> setter) override;
  void bind_enum(raw::TypeKey key, std::string_view name,
                 const raw::Enumerators& enumerators) override;
  void bind_type(raw::TypeKey key, std::string_view name, std::optional<raw::Base> base) override;
  void bind_field(raw::TypeKey owner, std::string_view name, const raw::Field& field) override;
  raw::Global bind_variable(std::string_view name, raw::ScriptType type, bool is_readonly) override;

  std::string_view text_at(Word text) override;
  raw::Rooted new_string(std::string_view text) override;
  std::string format(std::string_view pattern, std::span<const Word> arguments) override;
  raw::Rooted new_array(raw::ScriptType element, std::size_t count) override;
  raw::Elements elements_of(Word array, raw::ScriptType element) override;

  void* memory_at(Word address) override;
  Word load(Word address, raw::ScriptType type) override;
  void store(Word address, raw::ScriptType type, Word value) override;
  void assign(Word address, raw::ScriptType type, Word value) override;

  std::shared_ptr<raw::ControlBlock> manage(void* entity, raw::TypeKey type,
                                            raw::EntityManager& manager) override;
  NewValue new_value(raw::TypeKey type, raw::EntityManager& manager) override;
  void* entity_at(Word object, raw::TypeKey type) override;
  raw::Rooted object_of(const void* entity, raw::TypeKey type) override;
  raw::Rooted object_unless_copied(const void* entity, raw::TypeKey type) override;
  std::shared_ptr<raw::ControlBlock> control_block(Word object, raw::TypeKey type) override;
  Word handle_of(const raw::ControlBlock* block) override;
  void retain(Word object) override;
  void release(Word object) override;

  TaskId suspend(const raw::ScriptType& result) override;

  const Declarations& declarations() const { return bindings.declarations; }

  // Unless a call or a disposal is under way, whose end then sees to it.
  void dispose_of_the_unreferenced() {
    if (env.heap.may_free_noticeable() && calls.is_idle()) env.heap.sweep_noticeable();
  }
  // It is 0 only if there are none. One with bases may count several times.
  std::size_t count_entities() const { return entities.size() + pool.size(); }
  // Null if it has none.
  Address find_object(const void* entity, const TypeDeclaration& type) const {
    const Address object = entities.find({entity, type.key});
    return object != 0 ? object : pool.find(entity, type);
  }

  Machine& machine;
  Environment& env;
  Bindings bindings{env};
  EntityIndex entities;
  EntityPool pool{*this};
  ModuleTable modules{*this};
  CallState calls;
  Delegates delegates{*this};
  // The library's String.Format, which it supplies itself.
  std::function<std::string(std::string_view, std::span<const Word>)> formatter;
  bool is_ending = false;

 private:
  void rethrow_as_script_error() override;
};

}  // namespace ccs
