// Lua 5.4 as a language of a ScriptHost. Its scripts get
//
//   events.listen(name, function(event) ... end)   -- The event is a table, with a Timestamp.
//   events.fire(name, {Field = value, ...})
#pragma once

#include <string>
#include <string_view>

#include "ccscript/bus.h"

struct lua_State;  // NOLINT(readability-identifier-naming): Lua's name.

class LuaLanguage final : public ccs::Language {
 public:
  ccs::Result<void> start(ccs::Bus& bus, const std::string& owner) override;
  void shut_down() override;
  ccs::Result<void> run_string(std::string_view code) override;
  ccs::Result<void> run_file(const std::string& path) override;

 private:
  template <ccs::Result<void> (LuaLanguage::*Function)(lua_State*)>
  static int call_from_lua(lua_State* caller);
  ccs::Result<void> listen(lua_State* caller);
  ccs::Result<void> fire(lua_State* caller);
  ccs::Result<void> call(int load_status, int arguments);

  lua_State* lua_ = nullptr;
  ccs::Bus* bus_ = nullptr;
  std::string owner_;
};
