// What a game puts between its main loop and its scripts: it loads entries in the order of their
// dependencies, calls their lifecycle, reloads them, and delivers events and messages. The library
// is ccscript::modules, which needs no compiler. docs/modules.md is the guide.
//
//   ccs::ScriptHost host(engine, {.report = print});
//   ccs::ScriptTree tree({.data_paths = {"game"}});
//   host.load(tree);
//   host.start();
//   while (playing) host.frame();
//   host.stop();
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/bus.h"
#include "ccscript/engine.h"
#include "ccscript/entries.h"
#include "ccscript/game_objects.h"
#include "ccscript/saves.h"

namespace ccs {

namespace framework {
class Runner;
}

namespace detail {
struct MethodName {
  ModuleId module;
  std::string name;  // As Engine::find_method takes it.
};
}  // namespace detail

struct LogRecord {
  double time = 0;
  Place place;
  std::string_view text;  // Good only during the call.
};

// Whether the variable CCS_SCRIPT_VALIDATE_ONLY is set to anything but 0, false, no or off.
bool validate_only_from_environment();

struct ScriptHostOptions {
  // Gets the errors and warnings of entries and callbacks as they arise. It must not throw.
  std::function<void(const Diagnostic&)> report{};
  // Gets what scripts write with Log.
  std::function<void(const LogRecord&)> log{};
  // In seconds, for events and the log. If unset, the real time since the host was made.
  std::function<double()> clock{};
  // The most events and messages that can wait for the next frame.
  std::size_t queue_limit = 16384;
  // If set, the host loads entries and reports their errors, but runs nothing. start() then warns,
  // frame() only counts, and the calls that need a running game fail with "validate-only".
  bool validates_only = validate_only_from_environment();
};

enum class EntryState {
  Loaded,    // Not started yet. An executor stays so.
  Starting,  // One of its first phases is waiting.
  Running,
  Paused,
  Disabled,
  Blocked,  // By a required dependency.
  Failed,
  Stopped,
};

// How far an entry has come.
enum class EntryStage { Discovery, Dependencies, Compile, Link, Start, Run };

enum class DependencyStatus { Ok, Missing, TooOld, TooNew, Failed, Circular };

// As script sees them: "Running", "TooOld".
std::string_view to_string(EntryState state);
std::string_view to_string(EntryStage stage);
std::string_view to_string(DependencyStatus status);

struct EntryInfo {
  Manifest manifest;
  EntryState state = EntryState::Loaded;
  EntryStage stage = EntryStage::Discovery;
  std::uint32_t generation = 0;  // 1 once it is loaded, and one more after each reload.
  std::optional<ModuleId> module{};
  std::vector<DependencyStatus> dependencies{};  // Parallel to those of the manifest.
  Diagnostics errors{};  // Why it is blocked or has failed, or why its last reload did.
};

// An object of an executor's class, which belongs to a game object.
struct ExecutorInstance {
  Object object;
  Object context;       // A ScriptContext, for methods that take one.
  std::string address;  // Of its mailbox, as in "enemy#7".
};

class ScriptHost {
 public:
  // Binds the script API of this layer, and Wait. The engine must outlive the host and stay where
  // it is. Throws std::invalid_argument if the engine has another host that has not stopped. One
  // that has is replaced: it has no entries any more, and its other calls fail with
  // "host-replaced", or throw that. Of all that it was given, only what packages have registered
  // passes to the new host.
  explicit ScriptHost(Engine& engine, ScriptHostOptions options = {});
  ScriptHost(const ScriptHost&) = delete;
  ScriptHost& operator=(const ScriptHost&) = delete;
  // Unlinks the entries, and unbinds the API unless another module or a package uses it. Calls no
  // script: stop() does.
  ~ScriptHost();

  Bus& bus();
  GameObjects& objects();

  // A system is called in each frame that is not paused, by layer and then as they were added:
  // before Update if its layer is below 0, and else after it. Fails for a name that is taken.
  Result<void> add_system(std::string name, int layer, std::function<void()> system,
                          std::string owner = {});
  // Starts it, with its name as the owner. It is shut down and deleted by stop(), or with the host.
  Result<Language*> add_language(std::string name, std::unique_ptr<Language> language);
  // Removes its systems, factories, listeners, mailboxes and events, also those in the queue.
  void remove_owner(std::string_view owner);

  // Discovers, compiles and links, and runs nothing. Bind and declare first. A failure lists every
  // error, and the entries without one are loaded all the same. The source must stay while the host
  // is used.
  Result<void> load(EntrySource& source);

  // The main loop. An error stops only its entry, and goes to `report`. These throw
  // std::logic_error if they are called from a script, a listener or a system.
  void start();
  // Starts first, if the entries are loaded and have not been started.
  void frame();
  // Ends the game. The entries are unlinked, and their tasks, listeners, instances and game objects
  // go with them, as does the queue. What the host has added stays, but for languages. After this,
  // load, start, restore and the reloads each load the entries anew.
  void stop();

  // From a script, a listener or a system, these take effect later in the frame, between calls.
  void pause();
  void resume();
  void reset();
  Result<void> enable(std::string_view id, bool is_enabled = true);
  // Also reloads the entries that see a header which has changed with it. Their state is kept. If
  // one of them fails, all go on as they were.
  Result<void> reload(std::string_view id);
  // These also load the entries that have appeared. One that is gone is hidden with all its state,
  // and goes on if it returns. refresh() reloads only those whose files have changed.
  Result<void> reload_all();
  Result<void> refresh();
  // The three above go on whatever is lost, and warn of it. These follow the options as a restore
  // does, so without `accept` any loss is "restore-declined". A rename may be of an entry's id.
  Result<void> reload(std::string_view id, const RestoreOptions& options);
  Result<void> reload_all(const RestoreOptions& options);
  Result<void> refresh(const RestoreOptions& options);

  // In load order.
  std::vector<EntryInfo> entries() const;
  std::optional<EntryInfo> find_entry(std::string_view id) const;
  bool is_paused() const;
  bool validates_only() const;
  // 0 until the first frame, which is 1.
  std::uint32_t frame_index() const;

  // Gives the game object's instance of the executor, which is made the first time.
  Result<ExecutorInstance> instantiate(std::string_view executor, GameObjectId object);
  // A method of the entry's class, with which the host drives instances. The signature starts with
  // the object. It must be found again when the generation of an entry has changed.
  template <typename Signature>
  Result<ScriptFunction<Signature>> find_method(std::string_view id, std::string_view name) const {
    const Result<detail::MethodName> method = locate_method(id, name);
    if (!method) return method.diagnostics();
    return engine_.find_method<Signature>(method->module, method->name);
  }

  // As those of saves.h, with the state of this layer besides. Load before restoring, which takes
  // the place of start(). These throw as start() does.
  //
  // Saving fails after stop(), and while an entry is not loaded whose state the last restore had.
  // It reports "incomplete-save" for other entries that are not loaded, and for state that reloads
  // keep aside.
  Result<void> save(std::ostream& stream, const HostState& own = {});
  Result<RestoreReport> restore(std::istream& stream, const RestoreOptions& options = {});

 private:
  // Throws Error if this host has been replaced.
  framework::Runner& runner() const;
  Result<detail::MethodName> locate_method(std::string_view id, std::string_view name) const;

  Engine& engine_;
  std::shared_ptr<framework::Runner> runner_;
};

}  // namespace ccs
