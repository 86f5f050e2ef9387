#include "examples/lua_bridge/lua_language.h"

#include <array>
#include <cmath>
#include <lua.hpp>
#include <optional>
#include <type_traits>
#include <utility>

namespace {

ccs::Diagnostics lua_failure(std::string message) {
  return {{ccs::Severity::Error, "lua", std::move(message)}};
}

void push_event(lua_State* lua, const ccs::Event& event) {
  lua_newtable(lua);
  const auto push = [lua]<typename T>(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      lua_pushlstring(lua, value.data(), value.size());
    } else if constexpr (std::is_same_v<T, bool>) {
      lua_pushboolean(lua, value);
    } else if constexpr (std::is_same_v<T, float>) {
      lua_pushnumber(lua, value);
    } else {
      lua_pushinteger(lua, value);
    }
  };
  for (const ccs::Event::Field& field : event.fields) {
    std::visit(push, field.value);
    lua_setfield(lua, -2, field.name.c_str());
  }
  lua_pushnumber(lua, event.time);
  lua_setfield(lua, -2, "Timestamp");
}

// Of the top of the stack. The bus checks that it suits its field.
std::optional<ccs::EventValue> to_value(lua_State* lua) {
  if (lua_isinteger(lua, -1) != 0) {
    const lua_Integer integer = lua_tointeger(lua, -1);
    if (!std::in_range<std::int32_t>(integer)) return std::nullopt;
    return static_cast<std::int32_t>(integer);
  }
  switch (lua_type(lua, -1)) {
    case LUA_TNUMBER: {
      const lua_Number number = lua_tonumber(lua, -1);
      const auto rounded = static_cast<float>(number);
      if (std::isinf(rounded) && !std::isinf(number)) return std::nullopt;
      return rounded;
    }
    case LUA_TBOOLEAN: return lua_toboolean(lua, -1) != 0;
    case LUA_TSTRING: return std::string(lua_tostring(lua, -1));
    default: return std::nullopt;
  }
}

}  // namespace

// A Lua error jumps over C++ destructors, so it is raised only once they have run.
template <ccs::Result<void> (LuaLanguage::*Function)(lua_State*)>
int LuaLanguage::call_from_lua(lua_State* caller) {
  luaL_checkstring(caller, 1);
  {
    auto* self = static_cast<LuaLanguage*>(lua_touserdata(caller, lua_upvalueindex(1)));
    const ccs::Result<void> result = (self->*Function)(caller);
    if (result) return 0;
    lua_pushstring(caller, result.diagnostics().front().message.c_str());
  }
  return lua_error(caller);
}

ccs::Result<void> LuaLanguage::start(ccs::Bus& bus, const std::string& owner) {
  lua_ = luaL_newstate();
  if (lua_ == nullptr) return lua_failure("there is no memory for Lua");
  bus_ = &bus;
  owner_ = owner;
  luaL_openlibs(lua_);

  const std::array<luaL_Reg, 3> functions = {{{"listen", call_from_lua<&LuaLanguage::listen>},
                                              {"fire", call_from_lua<&LuaLanguage::fire>},
                                              {nullptr, nullptr}}};
  lua_newtable(lua_);
  lua_pushlightuserdata(lua_, this);
  luaL_setfuncs(lua_, functions.data(), 1);
  lua_setglobal(lua_, "events");
  return {};
}

void LuaLanguage::shut_down() { lua_close(lua_); }

ccs::Result<void> LuaLanguage::run_string(std::string_view code) {
  return call(luaL_loadbuffer(lua_, code.data(), code.size(), "=string"), 0);
}

ccs::Result<void> LuaLanguage::run_file(const std::string& path) {
  return call(luaL_loadfile(lua_, path.c_str()), 0);
}

ccs::Result<void> LuaLanguage::call(int load_status, int arguments) {
  if (load_status == LUA_OK && lua_pcall(lua_, arguments, 0, 0) == LUA_OK) return {};
  const char* text = lua_tostring(lua_, -1);
  ccs::Diagnostics errors = lua_failure(text != nullptr ? text : "an error that is no text");
  lua_pop(lua_, 1);
  return errors;
}

ccs::Result<void> LuaLanguage::listen(lua_State* caller) {
  if (!lua_isfunction(caller, 2)) return lua_failure("a listener is a function");
  lua_settop(caller, 2);
  const int function = luaL_ref(caller, LUA_REGISTRYINDEX);
  const auto deliver = [this, function](const ccs::Event& event) {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, function);
    push_event(lua_, event);
    call(LUA_OK, 1).check();
  };
  return bus_->listen(lua_tostring(caller, 1), deliver, owner_).diagnostics();
}

ccs::Result<void> LuaLanguage::fire(lua_State* caller) {
  if (!lua_istable(caller, 2)) return lua_failure("the fields of an event are a table");
  ccs::Event event{lua_tostring(caller, 1)};
  for (lua_pushnil(caller); lua_next(caller, 2) != 0; lua_pop(caller, 1)) {
    std::optional<ccs::EventValue> value = to_value(caller);
    if (lua_type(caller, -2) != LUA_TSTRING || !value) {
      return lua_failure(
          "a field has a name, and a number that fits 32 bits, a boolean or a string");
    }
    std::string name = lua_tostring(caller, -2);
    if (name != "Timestamp") event.fields.push_back({std::move(name), *std::move(value)});
  }
  return bus_->fire(std::move(event));
}
