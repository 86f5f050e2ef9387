// The functions of the CcsApi. Each is plain C++ that may throw, which kEntry wraps for C.
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <stdexcept>

#include "ccscript/saves.h"
#include "framework/entries/runner.h"
#include "framework/packages/package_instance.h"
#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"
#include "support/ascii.h"
#include "support/os/paths.h"

namespace ccs::packages {
namespace {

using detail::from_c;
using detail::to_c;
using detail::Word;

template <auto Function>
struct Entry;

template <typename... Parameters, void (*Function)(Activation&, Parameters...)>
struct Entry<Function> {
  static CcsStatus call(CcsEngine* engine, Parameters... arguments) noexcept {
    return detail::guarded(engine,
                           [&] { Function(*static_cast<Activation*>(engine), arguments...); });
  }
};

template <auto Function>
constexpr auto kEntry = &Entry<Function>::call;

// The members that a struct has gained since its package was built are zero.
template <typename Struct>
Struct whole(const Struct* given, std::size_t first_size = sizeof(Struct)) {
  if (given == nullptr || given->size < first_size) {
    throw std::invalid_argument("a struct is missing, or its size is too small");
  }
  Struct copy{};
  std::memcpy(&copy, given, std::min<std::size_t>(given->size, sizeof copy));
  return copy;
}

CcsHook required(CcsHook hook) {
  if (hook.call == nullptr) throw std::invalid_argument("a hook has no function");
  return hook;
}

// Errors and answers.

CcsStatus fail(CcsEngine* engine, CcsText id, CcsText message) noexcept {
  static_cast<Activation*>(engine)->fail(from_c(id), from_c(message));
  return CcsFailed;
}

void last_error(Activation& self, CcsText* id, CcsText* message) {
  *id = to_c(self.last_error().id);
  *message = to_c(self.last_error().message);
}

void give(Activation& self, const CcsValue* value) { self.give(*value); }
void keep(Activation& self, void* data, void (*release)(void*)) { self.keep(data, release); }

// Bindings.

struct ForeignFunction {
  Activation* package;
  CcsFunction function;

  static Word call(void* context, Word self, std::span<const Word> arguments) {
    const auto& [package, function] = *static_cast<const ForeignFunction*>(context);
    Word result = 0;
    const CcsStatus status =
        function.call(package, function.context, self, arguments.data(), arguments.size(), &result);
    if (status != CcsOk) package->raise();
    return result;
  }
};

detail::Binding binding_of(Activation& self, const CcsFunction* given) {
  const CcsFunction function = whole(given, offsetof(CcsFunction, traits));
  if (function.call == nullptr) throw std::invalid_argument("a CcsFunction has no function");
  detail::Signature signature{from_c(function.result), {}, function.is_variadic != 0};
  for (const CcsType type : std::span(function.parameters, function.parameter_count)) {
    signature.parameters.push_back(from_c(type));
  }
  detail::ResultCopy copy = detail::ResultCopy::Never;
  if ((function.traits & CcsReturnsCopyIfUnmanaged) != 0) copy = detail::ResultCopy::IfUnmanaged;
  if ((function.traits & CcsReturnsCopy) != 0) copy = detail::ResultCopy::Always;
  return {ForeignFunction::call,
          std::make_shared<ForeignFunction>(ForeignFunction{&self, function}),
          std::move(signature),
          function.is_method != 0,
          function.may_suspend != 0,
          copy,
          function.is_method != 0 && (function.traits & CcsMutatesSelf) != 0};
}

detail::Host& host_for_binding(const Activation& self) {
  self.require_registering();
  return self.engine_host();
}

void bind_enum(Activation& self, CcsKey key, CcsText name, CcsValues values) {
  detail::Enumerators enumerators;
  for (const CcsValue& value : from_c(values)) {
    enumerators.emplace_back(from_c(value.name), detail::integer_in(value));
  }
  detail::bind_enum(host_for_binding(self), key, from_c(name), enumerators);
}

void bind_type(Activation& self, CcsKey key, CcsText name, CcsKey base, void* (*to_base)(void*)) {
  detail::bind_type(host_for_binding(self), key, from_c(name),
                    base != nullptr ? std::optional(detail::Base{base, to_base}) : std::nullopt);
}

void use_type(Activation& self, CcsKey key, CcsText name) {
  self.require_registering(true);
  self.use_type(key, from_c(name));
}

void bind_field(Activation& self, CcsKey type, CcsText name, const CcsField* given) {
  const CcsField field = whole(given);
  detail::bind_field(host_for_binding(self), type, from_c(name),
                     {from_c(field.type), field.offset, field.count, field.is_readonly != 0,
                      field.holder, field.holder_size});
}

void bind_function(Activation& self, CcsKey type, CcsText declaration,
                   const CcsFunction* function) {
  detail::bind_function(host_for_binding(self), type, from_c(declaration),
                        binding_of(self, function));
}

void bind_attribute(Activation& self, CcsKey type, CcsText name, const CcsFunction* getter,
                    const CcsFunction* setter) {
  detail::bind_attribute(
      host_for_binding(self), type, from_c(name), binding_of(self, getter),
      setter != nullptr ? std::optional(binding_of(self, setter)) : std::nullopt);
}

void bind_variable(Activation& self, CcsText name, CcsType type, std::uint8_t is_readonly,
                   CcsWord* address) {
  *address =
      detail::bind_variable(host_for_binding(self), from_c(name), from_c(type), is_readonly != 0)
          .id;
}

// Hooks.

void set_restorer(Activation& self, CcsText type, CcsHook unserialise, CcsHook list, CcsHook set) {
  self.require_registering();
  const std::string name(from_c(type));
  const TypeDeclaration* bound = self.engine_host().declarations.find_type(name);
  if (bound != nullptr && bound->owner != &self.bindings()) {
    throw std::invalid_argument(fmt::format("it cannot restore '{}', which is not its type", name));
  }
  self.add_hook(self.surroundings().restorers, name, required(unserialise), "restorer");

  EntityRestorer restorer{[hook = Hook{&self, unserialise}](std::string_view bytes) {
    return hook({detail::text_value(bytes)}).object();
  }};
  if (list.call != nullptr) {
    restorer.list_references = [hook = Hook{&self, list}](const Object& entity) {
      return hook({detail::object_value(hook.package, entity)}).objects;
    };
  }
  if (set.call != nullptr) {
    restorer.set_references = [hook = Hook{&self, set}](const Object& entity,
                                                        const std::vector<Object>& references) {
      std::vector<CcsValue> values{detail::object_value(hook.package, entity)};
      for (const Object& held : references)
        values.push_back(detail::object_value(hook.package, held));
      hook(values);
    };
  }
  ccs::set_restorer(self.surroundings().engine, name, std::move(restorer));
}

void add_asset_loader(Activation& self, CcsText extension, CcsHook load) {
  self.require_registering();
  const std::string lower = ascii::lower(from_c(extension));
  if (lower.size() < 2 || extension_of("asset" + lower) != lower) {
    throw std::invalid_argument(fmt::format("'{}' is not an extension, such as '.png'", lower));
  }
  self.add_hook(self.surroundings().asset_loaders, lower, required(load), "asset loader");
}

void add_inspector(Activation& self, CcsText type, CcsHook inspect) {
  self.require_registering(true);
  self.add_hook(self.surroundings().inspectors, std::string(from_c(type)), required(inspect),
                "inspector");
}

modules::Runner& script_host_for_registering(Activation& self) {
  self.require_registering();
  return self.script_host();
}

void declare_event(Activation& self, CcsText name, CcsValues fields) {
  Bus& bus = script_host_for_registering(self).bus;
  bus.declare(detail::event_in(from_c(name), from_c(fields)), self.owner()).check();
}

void listen(Activation& self, CcsText event, CcsHook listener) {
  Bus& bus = script_host_for_registering(self).bus;
  if (self.role() == Activation::Role::Trial) return;
  const auto deliver = [hook = Hook{&self, required(listener)}](const Event& fired) {
    hook(detail::with_fields({detail::number_value(CcsKindFloat, fired.time)}, fired));
  };
  bus.listen(from_c(event), deliver, self.owner()).check();
}

void add_factory(Activation& self, CcsText type, CcsValues parameters, CcsHook create,
                 CcsHook destroy) {
  GameObjectFactory factory{std::string(from_c(type)), detail::arguments_in(from_c(parameters))};
  factory.create = [hook = Hook{&self, required(create)}](const GameObject& object,
                                                          std::span<const EventValue> arguments) {
    const auto described = detail::game_object_values(hook.package, object);
    return hook(detail::with_arguments(described, arguments)).object();
  };
  if (destroy.call != nullptr) {
    factory.destroy = [hook = Hook{&self, destroy}](const GameObject& object) {
      // It is too late for an error to change anything.
      detail::guarded(hook.package,
                      [&] { hook(detail::game_object_values(hook.package, object)); });
    };
  }
  script_host_for_registering(self).objects.add_factory(std::move(factory), self.owner()).check();
  self.note_factory(std::string(from_c(type)));
}

void add_system(Activation& self, CcsText name, std::int32_t layer, CcsHook run) {
  const auto system = [hook = Hook{&self, required(run)}] { hook({}); };
  script_host_for_registering(self)
      .add_system(std::string(from_c(name)), layer, system, self.owner())
      .check();
}

void fire(Activation& self, CcsText event, CcsValues fields, std::uint8_t is_immediate) {
  const Delivery delivery = is_immediate != 0 ? Delivery::Immediate : Delivery::NextFrame;
  self.script_host().bus.fire(detail::event_in(from_c(event), from_c(fields)), delivery).check();
}

void suspend(Activation& self, CcsType result, std::uint64_t* task) {
  *task = number_of(detail::suspend(self.engine_host(), from_c(result)));
}

void resume(Activation& self, std::uint64_t task, CcsType type, CcsWord result) {
  const detail::CallScope scope(self.engine_host());
  check_fits(result, from_c(type));
  detail::resume(self.engine_host(), TaskId{task}, result, from_c(type), {detail::Kind::Void});
}

// Text and arrays.

void text_at(Activation& self, CcsWord string, CcsText* text) {
  *text = to_c(detail::text_at(self.engine_host(), string));
}
void new_string(Activation& self, CcsText text, CcsWord* string) {
  *string = detail::new_string(self.engine_host(), from_c(text));
}
void format(Activation& self, CcsText pattern, const CcsWord* arguments, std::size_t count,
            CcsText* text) {
  *text = self.lend(detail::format_words(self.engine_host(), from_c(pattern), {arguments, count}));
}
void new_array(Activation& self, CcsType element, std::size_t count, CcsWord* array) {
  *array = detail::new_array(self.engine_host(), from_c(element), count);
}
void elements_of(Activation& self, CcsWord array, CcsType element, CcsWord* address,
                 std::size_t* count) {
  const detail::Elements elements = detail::elements_of(self.engine_host(), array, from_c(element));
  *address = elements.first;
  *count = elements.count;
}
void memory_at(Activation& self, CcsWord address, void** memory) {
  *memory = detail::memory_at(self.engine_host(), address);
}
void load(Activation& self, CcsWord address, CcsType type, CcsWord* value) {
  *value = detail::load(self.engine_host(), address, from_c(type));
}
void store(Activation& self, CcsWord address, CcsType type, CcsWord value) {
  check_fits(value, from_c(type));
  detail::store(self.engine_host(), address, from_c(type), value);
}
void assign(Activation& self, CcsWord address, CcsType type, CcsWord value) {
  check_fits(value, from_c(type));
  detail::assign(self.engine_host(), address, from_c(type), value);
}
void hold(Activation& self, CcsWord object) {
  with_faults_as_errors([&] { self.engine_host().env.heap.retain(object); });
}
void let_go(Activation& self, CcsWord object) { self.engine_host().env.heap.release(object); }

// Entities and references.

const Reference& own(const CcsReference* reference) {
  return *static_cast<const Reference*>(reference);
}

void manage(Activation& self, void* entity, CcsKey type, const CcsManager* manager,
            CcsWord* object) {
  *object = self.manage(entity, type, whole(manager));
}
void entity_at(Activation& self, CcsWord object, CcsKey type, void** entity) {
  *entity = detail::entity_at(self.engine_host(), object, type);
}
void object_of(Activation& self, const void* entity, CcsKey type, CcsWord* object) {
  *object = detail::object_of(self.engine_host(), entity, type);
}
void object_unless_copied(Activation& self, const void* entity, CcsKey type, CcsWord* object) {
  *object = detail::object_unless_copied(self.engine_host(), entity, type);
}
void find_entity(Activation&, const CcsReference* reference, CcsKey type, void** entity) {
  *entity = detail::find_entity(own(reference).anchor.get(), type);
}
void fields_of(Activation&, const CcsReference* reference, CcsKey holder, std::size_t size,
               void** fields) {
  *fields = detail::fields_of(own(reference).anchor.get(), holder, size);
}

void watch(Activation& self, CcsWord object, CcsKey type, CcsReference** reference) {
  *reference = self.watch(detail::anchor_at(self.engine_host(), object, type));
}
void forget(Activation& self, CcsReference* reference) {
  self.forget(*static_cast<Reference*>(reference));
}
void retain(Activation&, CcsReference* given) {
  auto& reference = *static_cast<Reference*>(given);
  if (reference.holders++ == 0) reference.held = Object(reference.anchor);
}
void release(Activation&, CcsReference* given) {
  auto& reference = *static_cast<Reference*>(given);
  if (--reference.holders == 0) reference.held = nullptr;
}
void target(Activation& self, const CcsReference* reference, CcsWord* object) {
  *object = detail::object_of(self.engine_host(), own(reference).anchor.get());
}
void type_name(Activation& self, const CcsReference* reference, CcsText* name) {
  *name = self.lend(Object(own(reference).anchor).type_name());
}
void serialise(Activation& self, const CcsReference* reference, CcsText* bytes) {
  *bytes = self.lend(Object(own(reference).anchor).serialise());
}
void destroy(Activation&, const CcsReference* reference) {
  Object(own(reference).anchor).destroy();
}

}  // namespace

constinit const CcsApi kApi = {
    .size = sizeof(CcsApi),
    .fail = fail,
    .last_error = kEntry<last_error>,
    .give = kEntry<give>,
    .keep = kEntry<keep>,
    .bind_enum = kEntry<bind_enum>,
    .bind_type = kEntry<bind_type>,
    .use_type = kEntry<use_type>,
    .bind_field = kEntry<bind_field>,
    .bind_function = kEntry<bind_function>,
    .bind_attribute = kEntry<bind_attribute>,
    .bind_variable = kEntry<bind_variable>,
    .set_restorer = kEntry<set_restorer>,
    .declare_event = kEntry<declare_event>,
    .listen = kEntry<listen>,
    .add_factory = kEntry<add_factory>,
    .add_asset_loader = kEntry<add_asset_loader>,
    .add_system = kEntry<add_system>,
    .add_inspector = kEntry<add_inspector>,
    .fire = kEntry<fire>,
    .suspend = kEntry<suspend>,
    .resume = kEntry<resume>,
    .text_at = kEntry<text_at>,
    .new_string = kEntry<new_string>,
    .format = kEntry<format>,
    .new_array = kEntry<new_array>,
    .elements_of = kEntry<elements_of>,
    .memory_at = kEntry<memory_at>,
    .load = kEntry<load>,
    .store = kEntry<store>,
    .assign = kEntry<assign>,
    .hold = kEntry<hold>,
    .let_go = kEntry<let_go>,
    .manage = kEntry<manage>,
    .entity_at = kEntry<entity_at>,
    .find_entity = kEntry<find_entity>,
    .object_of = kEntry<object_of>,
    .fields_of = kEntry<fields_of>,
    .watch = kEntry<watch>,
    .forget = kEntry<forget>,
    .retain = kEntry<retain>,
    .release = kEntry<release>,
    .target = kEntry<target>,
    .type_name = kEntry<type_name>,
    .serialise = kEntry<serialise>,
    .destroy = kEntry<destroy>,
    .object_unless_copied = kEntry<object_unless_copied>,
};

}  // namespace ccs::packages
