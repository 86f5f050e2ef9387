// entity_benchmarks [FRAMES [WORKLOAD]]: times frames in which the host updates 5,000 entities,
// once with our scripts and once with LuaJIT's through its C API. The two take turns, frame by
// frame, and must leave their worlds alike.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <lua.hpp>
#include <memory>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"
#include "ccscript/scheduler.h"

namespace ccs::bench {
namespace {

constexpr int kEntities = 5000;

struct Vec2 {
  float x;
  float y;

  Vec2 add(const Vec2& other) const { return {x + other.x, y + other.y}; }
  Vec2 scale(float factor) const { return {x * factor, y * factor}; }
  bool operator==(const Vec2&) const = default;
};

struct Body {
  int x = 0;
  int speed = 0;
  Vec2 position{};
  Vec2 velocity{};

  bool operator==(const Body&) const = default;
};

struct World {
  World() {
    for (int id = 0; id < kEntities; ++id) {
      bodies.push_back({id % 300, id % 7 + 1, {}, {static_cast<float>(id % 5), 1.0F}});
    }
  }
  Body& operator[](std::ptrdiff_t id) { return bodies.at(static_cast<std::size_t>(id)); }
  bool operator==(const World&) const = default;

  std::vector<Body> bodies;
};

// Who resumes the script, if `update` is started once and never returns. Lua's host always does.
enum class Resumer { Nobody, Host, Scheduler };

struct Workload {
  std::string name;
  const char* script;
  const char* lua;
  Resumer resumer = Resumer::Nobody;
};

constexpr const char* kWaitingScript = R"(
    void update(int id) {
      while (true) {
        int x = GetX(id) + GetSpeed(id);
        if (x > 320) x -= 320;
        SetX(id, x);
        Wait(1);
      }
    })";
constexpr const char* kWaitingLua = R"(
    local GetX, GetSpeed, SetX, Wait = GetX, GetSpeed, SetX, coroutine.yield
    return function(id)
      while true do
        local x = GetX(id) + GetSpeed(id)
        if x > 320 then x = x - 320 end
        SetX(id, x)
        Wait(1)
      end
    end)";

std::vector<Workload> workloads() {
  return {{"call", R"(
    void update(int id) {
      int x = GetX(id) + GetSpeed(id);
      if (x > 320) x -= 320;
      SetX(id, x);
    })",
           R"(
    local GetX, GetSpeed, SetX = GetX, GetSpeed, SetX
    return function(id)
      local x = GetX(id) + GetSpeed(id)
      if x > 320 then x = x - 320 end
      SetX(id, x)
    end)"},
          {"wait", kWaitingScript, kWaitingLua, Resumer::Host},
          {"schedule", kWaitingScript, kWaitingLua, Resumer::Scheduler},
          {"vec2", R"(
    void update(int id) {
      Vec2* step = GetVelocity(id).Scale(0.25);
      Vec2* moved = GetPosition(id).Add(step);
      if (moved.X < 320.0) SetPosition(id, moved);
      else SetPosition(id, step);
    })",
           R"(
    local GetVelocity, GetPosition, SetPosition = GetVelocity, GetPosition, SetPosition
    return function(id)
      local step = GetVelocity(id):Scale(0.25)
      local moved = GetPosition(id):Add(step)
      if moved:GetX() < 320 then SetPosition(id, moved) else SetPosition(id, step) end
    end)"}};
}

class OurGame {
 public:
  explicit OurGame(const Workload& workload) {
    if (workload.resumer == Resumer::Scheduler) {
      scheduler_.emplace(engine_);
    } else {
      engine_.bind("Wait", [this](Caller& caller, int frames) {
        *running_ = {caller.suspend(), frames};
      });
    }
    engine_.bind_type<Vec2>("Vec2")
        .attribute("X", &Vec2::x)
        .method("Add", &Vec2::add)
        .method("Scale", &Vec2::scale);
    engine_.bind("GetX", [this](int id) { return world[id].x; });
    engine_.bind("GetSpeed", [this](int id) { return world[id].speed; });
    engine_.bind("SetX", [this](int id, int x) { world[id].x = x; });
    engine_.bind("GetPosition", [this](int id) { return world[id].position; });
    engine_.bind("GetVelocity", [this](int id) { return world[id].velocity; });
    engine_.bind("SetPosition", [this](int id, const Vec2& to) { world[id].position = to; });

    Compiler compiler;
    if (const Diagnostics found = compiler.add_header({"host.ash", engine_.script_header()});
        !found.empty()) {
      throw Error(found);
    }
    const Script script = *compiler.compile({workload.name + ".asc", workload.script});
    update_ = *engine_.find_function<void(int)>(engine_.link({script})->front(), "update");
    for (int id = 0; workload.resumer != Resumer::Nobody && id < kEntities; ++id) {
      running_ = &tasks_.emplace_back();
      update_.start(id).check();
    }
  }

  [[gnu::noinline]] void frame() {
    if (scheduler_)
      return scheduler_->advance([](TaskId, const auto& progress) { progress.check(); });
    for (Task& task : tasks_) {
      running_ = &task;
      if (--task.frames_left == 0) engine_.resume<void>(task.id).check();
    }
    if (!tasks_.empty()) return;
    for (int id = 0; id < kEntities; ++id) update_(id).check();
  }

  World world;

 private:
  struct Task {
    TaskId id;
    int frames_left;
  };

  Engine engine_;
  std::optional<Scheduler> scheduler_;
  ScriptFunction<void(int)> update_;
  std::vector<Task> tasks_;
  Task* running_ = nullptr;
};

// As safe as ours: calls are protected, and the types of arguments are checked. But no function or
// metatable is looked up by name: each lies on the stack, or is an upvalue.
class LuaGame {
 public:
  explicit LuaGame(const Workload& workload) {
    lua_State* const lua = lua_.get();
    luaL_openlibs(lua);
    bind_api();
    if (luaL_dostring(lua, workload.lua)) fail(lua);
    for (int id = 0; workload.resumer != Resumer::Nobody && id < kEntities; ++id) {
      lua_State* const thread = lua_newthread(lua);
      luaL_ref(lua, LUA_REGISTRYINDEX);
      lua_pushvalue(lua, kUpdate);
      lua_xmove(lua, thread, 1);
      lua_pushinteger(thread, id);
      resume(tasks_.emplace_back(Task{thread}), 1);
    }
  }

  [[gnu::noinline]] void frame() {
    for (Task& task : tasks_)
      if (--task.frames_left == 0) resume(task, 0);
    if (!tasks_.empty()) return;
    lua_State* const lua = lua_.get();
    for (int id = 0; id < kEntities; ++id) {
      lua_pushvalue(lua, kUpdate);
      lua_pushinteger(lua, id);
      if (lua_pcall(lua, 1, 0, 0) != 0) fail(lua);
    }
  }

  World world;

 private:
  static constexpr int kMetatable = 1, kUpdate = 2;  // Places on the stack.

  struct Task {
    lua_State* thread;
    lua_Integer frames_left = 0;
  };

  [[noreturn]] static void fail(lua_State* lua) { throw std::runtime_error(lua_tostring(lua, -1)); }

  static void resume(Task& task, int arguments) {
    if (lua_resume(task.thread, arguments) != LUA_YIELD) fail(task.thread);
    task.frames_left = lua_tointeger(task.thread, -1);
    lua_pop(task.thread, 1);
  }

  static Body& body(lua_State* lua) {
    return (
        *static_cast<World*>(lua_touserdata(lua, lua_upvalueindex(1))))[luaL_checkinteger(lua, 1)];
  }
  static const Vec2& vec2(lua_State* lua, int argument) {
    const void* const data = lua_touserdata(lua, argument);
    if (data == nullptr || lua_getmetatable(lua, argument) == 0 ||
        lua_rawequal(lua, -1, lua_upvalueindex(2)) == 0) {
      luaL_typerror(lua, argument, "Vec2");
    }
    lua_pop(lua, 1);
    return *static_cast<const Vec2*>(data);
  }
  static int give(lua_State* lua, double number) {
    lua_pushnumber(lua, number);
    return 1;
  }
  static int give(lua_State* lua, Vec2 value) {
    *static_cast<Vec2*>(lua_newuserdata(lua, sizeof value)) = value;
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_setmetatable(lua, -2);
    return 1;
  }

  void bind(int table, const char* name, lua_CFunction function) {
    lua_pushlightuserdata(lua_.get(), &world);
    lua_pushvalue(lua_.get(), kMetatable);
    lua_pushcclosure(lua_.get(), function, 2);
    lua_setfield(lua_.get(), table, name);
  }

  void bind_api() {
    lua_newtable(lua_.get());
    lua_pushvalue(lua_.get(), kMetatable);
    lua_setfield(lua_.get(), kMetatable, "__index");
    bind(kMetatable, "GetX", [](lua_State* lua) { return give(lua, vec2(lua, 1).x); });
    bind(kMetatable, "Add",
         [](lua_State* lua) { return give(lua, vec2(lua, 1).add(vec2(lua, 2))); });
    bind(kMetatable, "Scale", [](lua_State* lua) {
      return give(lua, vec2(lua, 1).scale(static_cast<float>(luaL_checknumber(lua, 2))));
    });
    constexpr int kGlobals = LUA_GLOBALSINDEX;
    bind(kGlobals, "GetX", [](lua_State* lua) { return give(lua, body(lua).x); });
    bind(kGlobals, "GetSpeed", [](lua_State* lua) { return give(lua, body(lua).speed); });
    bind(kGlobals, "GetPosition", [](lua_State* lua) { return give(lua, body(lua).position); });
    bind(kGlobals, "GetVelocity", [](lua_State* lua) { return give(lua, body(lua).velocity); });
    bind(kGlobals, "SetX", [](lua_State* lua) {
      body(lua).x = static_cast<int>(luaL_checkinteger(lua, 2));
      return 0;
    });
    bind(kGlobals, "SetPosition", [](lua_State* lua) {
      body(lua).position = vec2(lua, 2);
      return 0;
    });
  }

  std::unique_ptr<lua_State, decltype(&lua_close)> lua_{luaL_newstate(), lua_close};
  std::vector<Task> tasks_;
};

// In milliseconds.
struct FrameTimes {
  template <typename Game>
  void time(std::size_t frame, Game& game) {
    const auto start = std::chrono::steady_clock::now();
    game.frame();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    if (frame == all.size()) all.push_back(took.count());
    all[frame] = std::min(all[frame], took.count());
  }
  double mean() const {
    return std::reduce(all.begin(), all.end()) / static_cast<double>(all.size());
  }
  double worst() const { return std::ranges::max(all); }

  std::vector<double> all;
};

// Each frame counts with its best time in a few runs, as only the system's hiccups differ in them.
void compare(const Workload& workload, int frames) {
  constexpr int kRuns = 3;
  FrameTimes ours;
  FrameTimes theirs;
  for (int run = 0; run < kRuns; ++run) {
    OurGame our_game(workload);
    LuaGame lua_game(workload);
    for (std::size_t frame = 0; frame < static_cast<std::size_t>(frames); ++frame) {
      ours.time(frame, our_game);
      theirs.time(frame, lua_game);
    }
    if (our_game.world != lua_game.world || our_game.world == World()) {
      throw std::runtime_error(workload.name + ": the two sides have not done the same work");
    }
  }
  fmt::print("{:<10}{:>10.3f}{:>10.3f}{:>8.2f}{:>12.3f}{:>10.3f}{:>8.2f}\n", workload.name,
             ours.mean(), theirs.mean(), ours.mean() / theirs.mean(), ours.worst(), theirs.worst(),
             ours.worst() / theirs.worst());
}

}  // namespace
}  // namespace ccs::bench

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const int frames = arguments.empty() ? 600 : std::stoi(arguments[0]);
  std::vector<ccs::bench::Workload> chosen = ccs::bench::workloads();
  if (arguments.size() > 1)
    std::erase_if(chosen, [&](const auto& workload) { return workload.name != arguments[1]; });
  if (frames < 1 || chosen.empty())
    throw std::invalid_argument("usage: entity_benchmarks [FRAMES [call|wait|schedule|vec2]]");
  fmt::print("{:<10}{:>10}{:>10}{:>8}{:>12}{:>10}{:>8}\n", "ms", "Our mean", "LuaJIT's", "Ratio",
             "Our worst", "LuaJIT's", "Ratio");
  for (const auto& workload : chosen) ccs::bench::compare(workload, frames);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
