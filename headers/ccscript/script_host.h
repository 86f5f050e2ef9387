// What a game puts between its main loop and its scripts: it loads entries in the order of their
// dependencies, calls their lifecycle, reloads them, and delivers events and messages. The static
// library is ccscript::modules, which needs no compiler. docs/modules.md is the guide.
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
  std::string_view text;  // Valid only during the call of ScriptHostOptions::log.
};

// Whether the environment variable CCS_SCRIPT_VALIDATE_ONLY is set to anything but 0, false, no or
// off.
bool validate_only_from_environment();

struct ScriptHostOptions {
  // Gets the errors and warnings of entries and callbacks as they arise. It must not throw.
  std::function<void(const Diagnostic&)> report{};
  // Gets what scripts write with Log.
  std::function<void(const LogRecord&)> log{};
  // Returns seconds, for events and the log. If unset, the real time since the ScriptHost was made.
  std::function<double()> clock{};
  // The most events and messages that can wait for the next frame.
  std::size_t queue_limit = 16384;
  // If set, the ScriptHost loads entries and reports their errors, but runs nothing. start() then
  // warns, frame() only counts frames, and the calls that need a running game fail with
  // "validate-only".
  bool validates_only = validate_only_from_environment();
};

enum class EntryState {
  Loaded,    // Not started yet. An executor stays in this state.
  Starting,  // One of its start-up phases is suspended.
  Running,
  Paused,
  Disabled,
  Blocked,  // A required dependency keeps it from running.
  Failed,
  Stopped,
};

// How far an entry has come.
enum class EntryStage { Discovery, Dependencies, Compile, Link, Start, Run };

enum class DependencyStatus { Ok, Missing, TooOld, TooNew, Failed, Circular };

// The enumerator's name as scripts see it, such as "Running" or "TooOld".
std::string_view to_string(EntryState state);
std::string_view to_string(EntryStage stage);
std::string_view to_string(DependencyStatus status);

struct EntryInfo {
  Manifest manifest;
  EntryState state = EntryState::Loaded;
  EntryStage stage = EntryStage::Discovery;
  std::uint32_t generation = 0;  // 1 once it is loaded, and one more after each reload.
  std::optional<ModuleId> module{};
  std::vector<DependencyStatus> dependencies{};  // Parallel to Manifest::dependencies.
  Diagnostics errors{};  // Why it is blocked or has failed, or why its last reload did.
};

// An object of an executor's class, which belongs to a game object.
struct ExecutorInstance {
  Object object;
  Object context;       // A ScriptContext, for methods that take one.
  std::string address;  // The address of its mailbox, as in "enemy#7".
};

class ScriptHost {
 public:
  // Binds the framework's script API, and Wait. The engine must outlive the ScriptHost, and must
  // not be moved. Throws std::invalid_argument if the engine has another ScriptHost that has not
  // stopped. A stopped ScriptHost is replaced: it lists no entries, and its other calls return or
  // throw the error "host-replaced". The new one inherits only what packages have registered.
  explicit ScriptHost(Engine& engine, ScriptHostOptions options = {});
  ScriptHost(const ScriptHost&) = delete;
  ScriptHost& operator=(const ScriptHost&) = delete;
  // Unlinks the entries, and unbinds the API unless another module or a package uses it. It calls
  // no script, so call stop() first to let the entries shut down.
  ~ScriptHost();

  Bus& bus();
  GameObjects& objects();

  // Adds a callback for each frame that is not paused. Systems run by layer, then in the order
  // added: before Update if the layer is below 0, otherwise after it. Fails if the name is taken.
  Result<void> add_system(std::string name, int layer, std::function<void()> system,
                          std::string owner = {});
  // Takes ownership of the language and starts it, with `name` as its owner on the bus. stop() or
  // the destructor shuts it down and deletes it. Fails if the name is taken or Language::start
  // fails.
  Result<Language*> add_language(std::string name, std::unique_ptr<Language> language);
  // Removes the owner's systems, factories, listeners, mailboxes and events, including queued ones.
  void remove_owner(std::string_view owner);

  // Discovers, compiles and links the entries, but runs nothing. Bind functions and declare events
  // first. A failure lists every error, and the entries without errors are still loaded. `source`
  // is borrowed, and must stay valid while the ScriptHost is used.
  Result<void> load(EntrySource& source);

  // The main loop. An error stops only its entry, and goes to ScriptHostOptions::report. start(),
  // frame() and stop() throw std::logic_error if they are called from a script, a listener or a
  // system.
  void start();
  // Runs one frame. Calls start() first if the entries are loaded but not started.
  void frame();
  // Ends the game. The entries are unlinked, and their tasks, listeners, instances and game objects
  // go with them, as does the queue. What the host has added stays, except languages. After this,
  // load, start, restore and the reloads each load the entries anew.
  void stop();

  // If called from a script, a listener or a system, pause(), resume(), reset(), enable() and the
  // reloads are deferred until later in the frame, between calls.
  void pause();
  void resume();
  void reset();
  Result<void> enable(std::string_view id, bool is_enabled = true);
  // Reloads the entry, and the entries that see a header which has changed with it. Their state is
  // kept. If one of them fails, all keep their old code.
  Result<void> reload(std::string_view id);
  // reload_all() and refresh() also load new entries. An entry that is missing from the source is
  // hidden with all its state, and continues if it returns. refresh() reloads only those whose
  // files have changed.
  Result<void> reload_all();
  Result<void> refresh();
  // The overloads without options proceed even if state is lost, and warn of it. With options, a
  // reload acts as a restore does: unless `accept` is set, any loss fails with "restore-declined".
  // `renames` may also rename an entry's id.
  Result<void> reload(std::string_view id, const RestoreOptions& options);
  Result<void> reload_all(const RestoreOptions& options);
  Result<void> refresh(const RestoreOptions& options);

  // The entries, in load order.
  std::vector<EntryInfo> entries() const;
  std::optional<EntryInfo> find_entry(std::string_view id) const;
  bool is_paused() const;
  bool validates_only() const;
  // 0 until the first frame, which is 1.
  std::uint32_t frame_index() const;

  // Returns the game object's instance of the executor, and creates it on the first call.
  Result<ExecutorInstance> instantiate(std::string_view executor, GameObjectId object);
  // Finds a method of the entry's class, for the host to call on instances. The signature starts
  // with the object. Find the method again after the EntryInfo::generation of an entry has changed.
  template <typename Signature>
  Result<ScriptFunction<Signature>> find_method(std::string_view id, std::string_view name) const {
    const Result<detail::MethodName> method = locate_method(id, name);
    if (!method) return method.diagnostics();
    return engine_.find_method<Signature>(method->module, method->name);
  }

  // As ccs::save and ccs::restore, but with the framework's state too. Call load() before
  // restore(), which takes the place of start(). Both throw as start() does.
  //
  // save() fails after stop(), and while an entry that had state in the last restore is not loaded.
  // It warns with "incomplete-save" of other entries that are not loaded, and of state that reloads
  // keep aside.
  Result<void> save(std::ostream& stream, const HostState& own = {});
  Result<RestoreReport> restore(std::istream& stream, const RestoreOptions& options = {});

 private:
  // Throws Error if this ScriptHost has been replaced.
  framework::Runner& runner() const;
  Result<detail::MethodName> locate_method(std::string_view id, std::string_view name) const;

  Engine& engine_;
  std::shared_ptr<framework::Runner> runner_;
};

}  // namespace ccs
