// All that packages need of a ScriptHost. They know it only by this, so a program that has packages
// but no ScriptHost links neither the event bus nor the entries. It is an extension of the engine.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "ccscript/bus.h"
#include "ccscript/game_objects.h"

namespace ccs {

class Engine;
class ScriptHost;

namespace framework {

// Gives an engine a ScriptHost, for as long as the result lives.
// Only code that may link the entries names this function. The rest is given it.
std::shared_ptr<void> make_script_host(Engine& engine);
using ScriptHostMaker = decltype(&make_script_host);

class ScriptHostAccess : public std::enable_shared_from_this<ScriptHostAccess> {
 public:
  virtual bool belongs_to(const ScriptHost& host) const = 0;
  virtual bool is_paused() const = 0;
  virtual ScriptHostMaker maker() const = 0;

  virtual Bus& event_bus() = 0;
  virtual GameObjects& game_objects() = 0;
  virtual Result<void> add_system(std::string name, int layer, std::function<void()> call,
                                  std::string owner) = 0;

  // What a package registers stays for the engine's next ScriptHost, as the package does.
  virtual void note_package(std::string owner) = 0;
  virtual void remove_owner(std::string_view owner) = 0;
  // Between these two, the events of a removed owner stay in the queue for its next build.
  virtual void begin_replacing_owner() = 0;
  virtual void end_replacing_owner() = 0;

  // The bindings stay while any PackageManager may yet register with them.
  virtual void add_package_manager() = 0;
  virtual void remove_package_manager() = 0;

 protected:
  ~ScriptHostAccess() = default;
};

}  // namespace framework
}  // namespace ccs
