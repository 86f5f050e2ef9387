// How values and errors cross the C interface. The engine and the packages both use this.
#pragma once

#include <exception>
#include <memory>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "ccscript/bus.h"
#include "ccscript/detail/convert.h"
#include "ccscript/game_objects.h"
#include "ccscript/package_abi.h"

namespace ccs::detail {

inline CcsText to_c(std::string_view text) { return {text.data(), text.size()}; }
inline std::string_view from_c(CcsText text) { return {text.data, text.size}; }

static_assert(static_cast<int>(Kind::Float) == CcsKindFloat &&
              static_cast<int>(Kind::Anything) == CcsKindAnything);

inline CcsType to_c(ScriptType type) {
  return {static_cast<std::uint32_t>(type.kind), type.dimensions, type.key};
}
inline ScriptType from_c(CcsType type) {
  if (type.kind > CcsKindAnything) throw std::invalid_argument("a CcsType has no known kind");
  return {static_cast<Kind>(type.kind), type.key, type.dimensions};
}

// A CcsValue borrows its name and its text.
inline CcsValue number_value(std::uint32_t kind, double number, std::string_view name = {}) {
  return {to_c(name), kind, 0, number, {}};
}
inline CcsValue text_value(std::string_view text, std::string_view name = {}) {
  return {to_c(name), CcsKindText, 0, 0, to_c(text)};
}
inline CcsValue object_value(Context& context, const Object& object) {
  return {{}, CcsKindAnything, Convert<Object>::to(context, object), 0, {}};
}
inline CcsValue event_value(const EventValue& value, std::string_view name = {}) {
  if (const auto* text = std::get_if<std::string>(&value)) return text_value(*text, name);
  if (const auto* real = std::get_if<float>(&value)) return number_value(CcsKindFloat, *real, name);
  if (const auto* flag = std::get_if<bool>(&value)) return number_value(CcsKindBool, *flag, name);
  return number_value(CcsKindInt, std::get<std::int32_t>(value), name);
}

inline Object object_in(Context& context, const CcsValue& value) {
  return Convert<Object>::from(context, value.object);
}
inline std::int32_t integer_in(const CcsValue& value) {
  if (!Bounds().contain(value.number) || static_cast<std::int32_t>(value.number) != value.number) {
    throw_outside({}, value.number, "the script's int");
  }
  return static_cast<std::int32_t>(value.number);
}
inline EventValue event_value_in(const CcsValue& value) {
  switch (value.kind) {
    case CcsKindBool: return value.number != 0;
    case CcsKindInt: return integer_in(value);
    case CcsKindFloat: return to_script_float(value.number);
    case CcsKindText: return std::string(from_c(value.text));
    default: throw std::invalid_argument("a value must be an int, a float, a bool or text");
  }
}

using Values = std::span<const CcsValue>;

inline CcsValues to_c(Values values) { return {values.data(), values.size()}; }
inline Values from_c(CcsValues values) { return {values.data, values.size}; }

// with_fields and with_arguments append to `values`.
inline std::vector<CcsValue> with_fields(std::vector<CcsValue> values, const Event& event) {
  for (const auto& [name, value] : event.fields) values.push_back(event_value(value, name));
  return values;
}
inline std::vector<CcsValue> with_arguments(std::vector<CcsValue> values,
                                            std::span<const EventValue> arguments) {
  for (const EventValue& argument : arguments) values.push_back(event_value(argument));
  return values;
}

inline Event event_in(std::string_view name, Values fields) {
  Event event{std::string(name)};
  for (const CcsValue& field : fields) {
    event.fields.push_back({std::string(from_c(field.name)), event_value_in(field)});
  }
  return event;
}
inline std::vector<EventValue> arguments_in(Values values) {
  std::vector<EventValue> arguments;
  for (const CcsValue& value : values) arguments.push_back(event_value_in(value));
  return arguments;
}

inline constexpr std::size_t kGameObjectValues = 5;

inline std::vector<CcsValue> game_object_values(Context& context, const GameObject& object) {
  return {number_value(CcsKindInt, static_cast<std::int32_t>(object.id)), text_value(object.name),
          text_value(object.creator), number_value(CcsKindBool, object.scripts_may_destroy),
          object_value(context, object.script_interface)};
}
inline GameObject game_object_in(Context& context, std::string type, Values values) {
  return {.type = std::move(type),
          .name = std::string(from_c(values[1].text)),
          .script_interface = object_in(context, values[4]),
          .scripts_may_destroy = values[3].number != 0,
          .id = GameObjectId{static_cast<std::int32_t>(values[0].number)},
          .creator = std::string(from_c(values[2].text))};
}

// Called in a catch block.
inline CcsStatus fail_with_exception(CcsEngine* engine) noexcept {
  const auto fail = [&](std::string_view id, std::string_view message) {
    return engine->api->fail(engine, to_c(id), to_c(message));
  };
  try {
    throw;
  } catch (const Error& error) {
    return fail(error.diagnostics().front().id, error.diagnostics().front().message);
  } catch (const std::bad_alloc&) {
    return fail("out-of-memory", "the system has run out of memory");
  } catch (const std::exception& exception) {
    return fail({}, exception.what());
  } catch (...) {
    return fail({}, "something was thrown that is no std::exception");
  }
}

// Where C calls C++, an exception becomes a status.
template <typename Action>
CcsStatus guarded(CcsEngine* engine, Action action) noexcept {
  try {
    action();
    return CcsOk;
  } catch (...) {
    return fail_with_exception(engine);
  }
}

[[noreturn]] inline void throw_last_error(CcsEngine* engine) {
  CcsText id{};
  CcsText message{};
  engine->api->last_error(engine, &id, &message);
  throw Error({{Severity::Error, std::string(from_c(id)), std::string(from_c(message))}});
}

// Where C++ calls C, a status becomes an exception.
inline void check(CcsEngine* engine, CcsStatus status) {
  if (status != CcsOk) throw_last_error(engine);
}

template <auto Function, typename... Arguments>
void call_api(CcsEngine* engine, Arguments... arguments) {
  check(engine, (engine->api->*Function)(engine, arguments...));
}

// For a function whose last parameter takes its result.
template <typename R, auto Function, typename... Arguments>
R ask_api(CcsEngine* engine, Arguments... arguments) {
  R result{};
  call_api<Function>(engine, arguments..., &result);
  return result;
}

// The package cannot be unloaded for as long as the object lives.
inline Word manage_for_package(CcsEngine* owner, void* entity, TypeKey type,
                               EntityManager& manager) {
  const auto dispose = [](void* context, void* own) {
    static_cast<EntityManager*>(context)->dispose_entity(own);
  };
  const auto serialise = [](CcsEngine* engine, void* context, const void* own) {
    return guarded(engine, [&] {
      const std::string bytes = static_cast<EntityManager*>(context)->serialise_entity(own);
      const CcsValue value = text_value(bytes);
      call_api<&CcsApi::give>(engine, &value);
    });
  };
  const CcsManager table{sizeof(CcsManager),        &manager,          dispose, serialise,
                         to_c(manager.type_name()), manager.can_wait()};
  return ask_api<Word, &CcsApi::manage>(owner, entity, type, &table);
}

// Makes an object that stays until the package has been unloaded.
template <typename T, typename... Arguments>
T& make_kept(CcsEngine* engine, Arguments&&... arguments) {
  auto kept = std::make_unique<T>(std::forward<Arguments>(arguments)...);
  call_api<&CcsApi::keep>(engine, kept.get(), [](void* data) { delete static_cast<T*>(data); });
  return *kept.release();
}

}  // namespace ccs::detail
