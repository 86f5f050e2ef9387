// Times calls between host and script, each way, beside the same calls through Lua 5.4's C API.
// Each iteration makes a batch of calls of add(total, 1), and checks the total. Suspending is timed
// likewise: the script passes its total to the host, which resumes it with one more.
#include <benchmark/benchmark.h>

#include <lua.hpp>
#include <memory>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"

namespace ccs::bench {
namespace {

constexpr int kCalls = 1000;

template <typename Batch>
void time_batches(benchmark::State& state, Batch batch) {
  for ([[maybe_unused]] const auto iteration : state) {
    if (batch() != kCalls) return state.SkipWithError("the total is wrong");
  }
  state.counters["per_call"] = {
      kCalls, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

ModuleId start_script(Engine& engine) {
  engine.bind("HostAdd", [](int a, int b) { return a + b; });
  return engine
      .link({*Compiler().compile({"calls.asc", R"(
    import int HostAdd(int a, int b);
    int add(int a, int b) { return a + b; }
    int call_host(int calls) {
      int total = 0;
      for (int i = 0; i < calls; i++) total = HostAdd(total, 1);
      return total;
    })"})})
      ->front();
}

void time_script_to_host(benchmark::State& state) {
  Engine engine;
  const auto call_host = *engine.find_function<int(int)>(start_script(engine), "call_host");
  time_batches(state, [&] { return *call_host(kCalls); });
}

void time_host_to_script(benchmark::State& state) {
  Engine engine;
  const auto add = *engine.find_function<int(int, int)>(start_script(engine), "add");
  time_batches(state, [&] {
    int total = 0;
    for (int i = 0; i < kCalls; ++i) total = *add(total, 1);
    return total;
  });
}

void time_suspension(benchmark::State& state) {
  Engine engine;
  int passed = 0;
  engine.bind("Pass", [&](Caller& caller, int total) {
    passed = total;
    caller.suspend();
    return 0;
  });
  const ModuleId module = engine
                              .link({*Compiler().compile({"tasks.asc", R"(
    import int Pass(int total);
    void run() {
      int total = 0;
      while (true) total = Pass(total);
    })"})})
                              ->front();
  const TaskId task = engine.start(module, "run")->task;
  time_batches(state, [&] {
    passed = 0;
    for (int i = 0; i < kCalls; ++i) engine.resume(task, passed + 1).check();
    return passed;
  });
}

using Lua = std::unique_ptr<lua_State, decltype(&lua_close)>;

// Lua at its best: no function is looked up by name. These two lie on its stack.
constexpr int kLuaAdd = 1;
constexpr int kLuaCallHost = 2;

Lua start_lua() {
  Lua lua(luaL_newstate(), lua_close);
  lua_register(lua.get(), "host_add", [](lua_State* caller) {
    lua_pushinteger(caller, luaL_checkinteger(caller, 1) + luaL_checkinteger(caller, 2));
    return 1;
  });
  const bool has_failed = luaL_dostring(lua.get(), R"(
    return function(a, b) return a + b end, function(calls)
      local host_add, total = host_add, 0
      for i = 1, calls do total = host_add(total, 1) end
      return total
    end)");
  if (has_failed) throw std::runtime_error(lua_tostring(lua.get(), -1));
  return lua;
}

// Protected, as ours always are.
template <typename... Integers>
lua_Integer call_lua(lua_State* lua, int function, Integers... arguments) {
  lua_pushvalue(lua, function);
  (lua_pushinteger(lua, arguments), ...);
  if (lua_pcall(lua, sizeof...(arguments), 1, 0) != LUA_OK)
    throw std::runtime_error(lua_tostring(lua, -1));
  const lua_Integer result = lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  return result;
}

void time_lua_to_host(benchmark::State& state) {
  const Lua lua = start_lua();
  time_batches(state, [&] { return call_lua(lua.get(), kLuaCallHost, kCalls); });
}

void time_host_to_lua(benchmark::State& state) {
  const Lua lua = start_lua();
  time_batches(state, [&] {
    lua_Integer total = 0;
    for (int i = 0; i < kCalls; ++i) total = call_lua(lua.get(), kLuaAdd, total, 1);
    return total;
  });
}

void time_lua_coroutine(benchmark::State& state) {
  const Lua lua = start_lua();
  luaL_openlibs(lua.get());
  lua_State* const coroutine = lua_newthread(lua.get());
  luaL_loadstring(coroutine, R"(
    local pass, total = coroutine.yield, 0
    while true do total = pass(total) end)");
  const auto resume = [&](int arguments) {
    int results = 0;
    if (lua_resume(coroutine, lua.get(), arguments, &results) != LUA_YIELD)
      throw std::runtime_error(lua_tostring(coroutine, -1));
    const lua_Integer passed = lua_tointeger(coroutine, -1);
    lua_pop(coroutine, 1);
    return passed;
  };
  resume(0);
  time_batches(state, [&] {
    lua_Integer passed = 0;
    for (int i = 0; i < kCalls; ++i) {
      lua_pushinteger(coroutine, passed + 1);
      passed = resume(1);
    }
    return passed;
  });
}

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): the macro makes them.
BENCHMARK(time_script_to_host)->Name("script_to_host/ccs");
BENCHMARK(time_lua_to_host)->Name("script_to_host/lua");
BENCHMARK(time_host_to_script)->Name("host_to_script/ccs");
BENCHMARK(time_host_to_lua)->Name("host_to_script/lua");
BENCHMARK(time_suspension)->Name("suspend_and_resume/ccs");
BENCHMARK(time_lua_coroutine)->Name("suspend_and_resume/lua");
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

}  // namespace
}  // namespace ccs::bench
