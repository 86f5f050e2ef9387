// The functions of the CcsApi. Each is plain C++ that may throw, which kEntry wraps for C.
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <stdexcept>

#include "ccscript/saves.h"
#include "framework/packages/package_instance.h"
#include "framework/script_host_access.h"
#include "support/ascii.h"
#include "support/ids.h"
#include "support/os/paths.h"

namespace ccs::packages {
namespace {

using detail::from_c;
using detail::to_c;
using raw::Word;

template <auto Function>
struct Entry;

template <typename... Parameters, void (*Function)(PackageInstance&, Parameters...)>
struct Entry<Function> {
  static CcsStatus call(CcsEngine* engine, Parameters... arguments) noexcept {
    return detail::guarded(engine,
                           [&] { Function(*static_cast<PackageInstance*>(engine), arguments...); });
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
  static_cast<PackageInstance*>(engine)->fail(from_c(id), from_c(message));
  return CcsFailed;
}

void last_error(PackageInstance& self, CcsText* id, CcsText* message) {
  *id = to_c(self.last_error().id);
  *message = to_c(self.last_error().message);
}

void give(PackageInstance& self, const CcsValue* value) { self.give(*value); }
void keep(PackageInstance& self, void* data, void (*release)(void*)) { self.keep(data, release); }

// Bindings.

struct ForeignFunction {
  PackageInstance* package;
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

raw::NativeFunction binding_of(PackageInstance& self, const CcsFunction* given) {
  const CcsFunction function = whole(given, offsetof(CcsFunction, traits));
  if (function.call == nullptr) throw std::invalid_argument("a CcsFunction has no function");
  raw::Signature signature{from_c(function.result), {}, function.is_variadic != 0};
  for (const CcsType type : std::span(function.parameters, function.parameter_count)) {
    signature.parameters.push_back(from_c(type));
  }
  raw::ResultCopy copy = raw::ResultCopy::Never;
  if ((function.traits & CcsReturnsCopyIfUnmanaged) != 0) copy = raw::ResultCopy::IfUnmanaged;
  if ((function.traits & CcsReturnsCopy) != 0) copy = raw::ResultCopy::Always;
  return {ForeignFunction::call,
          std::make_shared<ForeignFunction>(ForeignFunction{&self, function}),
          std::move(signature),
          function.is_method != 0,
          function.may_suspend != 0,
          copy,
          function.is_method != 0 && (function.traits & CcsMutatesSelf) != 0};
}

raw::Context& context_for_binding(const PackageInstance& self) {
  self.require_registering();
  return self.context();
}

void bind_enum(PackageInstance& self, CcsKey key, CcsText name, CcsValues values) {
  raw::Enumerators enumerators;
  for (const CcsValue& value : from_c(values)) {
    enumerators.emplace_back(from_c(value.name), detail::integer_in(value));
  }
  context_for_binding(self).bind_enum(key, from_c(name), enumerators);
}

void bind_type(PackageInstance& self, CcsKey key, CcsText name, CcsKey base,
               void* (*to_base)(void*)) {
  context_for_binding(self).bind_type(
      key, from_c(name), base != nullptr ? std::optional(raw::Base{base, to_base}) : std::nullopt);
}

void use_type(PackageInstance& self, CcsKey key, CcsText name) {
  self.require_registering(true);
  self.use_type(key, from_c(name));
}

void bind_field(PackageInstance& self, CcsKey type, CcsText name, const CcsField* given) {
  const CcsField field = whole(given);
  context_for_binding(self).bind_field(type, from_c(name),
                                       {from_c(field.type), field.offset, field.count,
                                        field.is_readonly != 0, field.holder, field.holder_size});
}

void bind_function(PackageInstance& self, CcsKey type, CcsText declaration,
                   const CcsFunction* function) {
  context_for_binding(self).bind_function(type, from_c(declaration), binding_of(self, function));
}

void bind_attribute(PackageInstance& self, CcsKey type, CcsText name, const CcsFunction* getter,
                    const CcsFunction* setter) {
  context_for_binding(self).bind_attribute(
      type, from_c(name), binding_of(self, getter),
      setter != nullptr ? std::optional(binding_of(self, setter)) : std::nullopt);
}

void bind_variable(PackageInstance& self, CcsText name, CcsType type, std::uint8_t is_readonly,
                   CcsWord* address) {
  *address =
      context_for_binding(self).bind_variable(from_c(name), from_c(type), is_readonly != 0).address;
}

// Hooks.

void set_restorer(PackageInstance& self, CcsText type, CcsHook unserialise, CcsHook list,
                  CcsHook set) {
  self.require_registering();
  const std::string name(from_c(type));
  const std::optional<const BindingOwner*> binder = BindingOwner::of_type(self.context(), name);
  if (binder && *binder != &self.bindings()) {
    throw std::invalid_argument(fmt::format("it cannot restore '{}', which is not its type", name));
  }
  self.add_hook(self.shared().restorers, name, required(unserialise), "restorer");

  EntityRestorer restorer{[hook = Hook{&self, unserialise}](std::string_view bytes) {
    return hook({detail::text_value(bytes)}).object();
  }};
  if (list.call != nullptr) {
    restorer.list_references = [hook = Hook{&self, list}](const Object& entity) {
      return hook({detail::object_value(hook.package->context(), entity)}).objects;
    };
  }
  if (set.call != nullptr) {
    restorer.set_references = [hook = Hook{&self, set}](const Object& entity,
                                                        const std::vector<Object>& references) {
      std::vector<CcsValue> values{detail::object_value(hook.package->context(), entity)};
      for (const Object& held : references)
        values.push_back(detail::object_value(hook.package->context(), held));
      hook(values);
    };
  }
  ccs::set_restorer(self.shared().engine, name, std::move(restorer));
}

void add_asset_loader(PackageInstance& self, CcsText extension, CcsHook load) {
  self.require_registering();
  const std::string lower = ascii::lower(from_c(extension));
  if (lower.size() < 2 || extension_of("asset" + lower) != lower) {
    throw std::invalid_argument(fmt::format("'{}' is not an extension, such as '.png'", lower));
  }
  self.add_hook(self.shared().asset_loaders, lower, required(load), "asset loader");
}

void add_inspector(PackageInstance& self, CcsText type, CcsHook inspect) {
  self.require_registering(true);
  self.add_hook(self.shared().inspectors, std::string(from_c(type)), required(inspect),
                "inspector");
}

framework::ScriptHostAccess& script_host_for_registering(PackageInstance& self) {
  self.require_registering();
  return self.script_host();
}

void declare_event(PackageInstance& self, CcsText name, CcsValues fields) {
  Bus& bus = script_host_for_registering(self).event_bus();
  bus.declare(detail::event_in(from_c(name), from_c(fields)), self.owner()).check();
}

void listen(PackageInstance& self, CcsText event, CcsHook listener) {
  Bus& bus = script_host_for_registering(self).event_bus();
  if (self.role() == PackageInstance::Role::Trial) return;
  const auto deliver = [hook = Hook{&self, required(listener)}](const Event& fired) {
    hook(detail::with_fields({detail::number_value(CcsKindFloat, fired.time)}, fired));
  };
  bus.listen(from_c(event), deliver, self.owner()).check();
}

void add_factory(PackageInstance& self, CcsText type, CcsValues parameters, CcsHook create,
                 CcsHook destroy) {
  GameObjectFactory factory{std::string(from_c(type)), detail::arguments_in(from_c(parameters))};
  factory.create = [hook = Hook{&self, required(create)}](const GameObject& object,
                                                          std::span<const EventValue> arguments) {
    const auto described = detail::game_object_values(hook.package->context(), object);
    return hook(detail::with_arguments(described, arguments)).object();
  };
  if (destroy.call != nullptr) {
    factory.destroy = [hook = Hook{&self, destroy}](const GameObject& object) {
      // It is too late for an error to change anything.
      detail::guarded(hook.package,
                      [&] { hook(detail::game_object_values(hook.package->context(), object)); });
    };
  }
  script_host_for_registering(self)
      .game_objects()
      .add_factory(std::move(factory), self.owner())
      .check();
  self.note_factory(std::string(from_c(type)));
}

void add_system(PackageInstance& self, CcsText name, std::int32_t layer, CcsHook run) {
  const auto system = [hook = Hook{&self, required(run)}] { hook({}); };
  script_host_for_registering(self)
      .add_system(std::string(from_c(name)), layer, system, self.owner())
      .check();
}

void fire(PackageInstance& self, CcsText event, CcsValues fields, std::uint8_t is_immediate) {
  const Delivery delivery = is_immediate != 0 ? Delivery::Immediate : Delivery::NextFrame;
  self.script_host()
      .event_bus()
      .fire(detail::event_in(from_c(event), from_c(fields)), delivery)
      .check();
}

void suspend(PackageInstance& self, CcsType result, std::uint64_t* task) {
  *task = number_of(self.context().suspend(from_c(result)));
}

void resume(PackageInstance& self, std::uint64_t task, CcsType type, CcsWord result) {
  const detail::CallScope scope(self.context());
  raw::check_fits(result, from_c(type));
  detail::resume(self.context(), TaskId{task}, result, from_c(type), {detail::Kind::Void});
}

// Text and arrays.

void text_at(PackageInstance& self, CcsWord string, CcsText* text) {
  *text = to_c(self.context().text_at(string));
}
void new_string(PackageInstance& self, CcsText text, CcsWord* string) {
  *string = self.context().new_string(from_c(text));
}
void format(PackageInstance& self, CcsText pattern, const CcsWord* arguments, std::size_t count,
            CcsText* text) {
  *text = self.lend(self.context().format(from_c(pattern), {arguments, count}));
}
void new_array(PackageInstance& self, CcsType element, std::size_t count, CcsWord* array) {
  *array = self.context().new_array(from_c(element), count);
}
void elements_of(PackageInstance& self, CcsWord array, CcsType element, CcsWord* address,
                 std::size_t* count) {
  const raw::Elements elements = self.context().elements_of(array, from_c(element));
  *address = elements.first;
  *count = elements.count;
}
void memory_at(PackageInstance& self, CcsWord address, void** memory) {
  *memory = self.context().memory_at(address);
}
void load(PackageInstance& self, CcsWord address, CcsType type, CcsWord* value) {
  *value = self.context().load(address, from_c(type));
}
void store(PackageInstance& self, CcsWord address, CcsType type, CcsWord value) {
  raw::check_fits(value, from_c(type));
  self.context().store(address, from_c(type), value);
}
void assign(PackageInstance& self, CcsWord address, CcsType type, CcsWord value) {
  raw::check_fits(value, from_c(type));
  self.context().assign(address, from_c(type), value);
}
void hold(PackageInstance& self, CcsWord object) { self.context().retain(object); }
void let_go(PackageInstance& self, CcsWord object) { self.context().release(object); }

// Entities and references.

const Reference& own(const CcsReference* reference) {
  return *static_cast<const Reference*>(reference);
}

void manage(PackageInstance& self, void* entity, CcsKey type, const CcsManager* manager,
            CcsWord* object) {
  *object = self.manage(entity, type, whole(manager));
}
void entity_at(PackageInstance& self, CcsWord object, CcsKey type, void** entity) {
  *entity = self.context().entity_at(object, type);
}
void object_of(PackageInstance& self, const void* entity, CcsKey type, CcsWord* object) {
  *object = self.context().object_of(entity, type);
}
void object_unless_copied(PackageInstance& self, const void* entity, CcsKey type, CcsWord* object) {
  *object = self.context().object_unless_copied(entity, type);
}
void find_entity(PackageInstance&, const CcsReference* reference, CcsKey type, void** entity) {
  *entity = own(reference).block->find_entity(type);
}
void fields_of(PackageInstance&, const CcsReference* reference, CcsKey holder, std::size_t size,
               void** fields) {
  *fields = own(reference).block->fields(holder, size);
}

void watch(PackageInstance& self, CcsWord object, CcsKey type, CcsReference** reference) {
  *reference = self.watch(self.context().control_block(object, type));
}
void forget(PackageInstance& self, CcsReference* reference) {
  self.forget(*static_cast<Reference*>(reference));
}
void retain(PackageInstance&, CcsReference* given) {
  auto& reference = *static_cast<Reference*>(given);
  if (reference.holders++ == 0) reference.held = Object(reference.block);
}
void release(PackageInstance&, CcsReference* given) {
  auto& reference = *static_cast<Reference*>(given);
  if (--reference.holders == 0) reference.held = nullptr;
}
void target(PackageInstance& self, const CcsReference* reference, CcsWord* object) {
  *object = self.context().handle_of(own(reference).block.get());
}
void type_name(PackageInstance& self, const CcsReference* reference, CcsText* name) {
  *name = self.lend(Object(own(reference).block).type_name());
}
void serialise(PackageInstance& self, const CcsReference* reference, CcsText* bytes) {
  *bytes = self.lend(Object(own(reference).block).serialise());
}
void destroy(PackageInstance&, const CcsReference* reference) {
  Object(own(reference).block).destroy();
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
