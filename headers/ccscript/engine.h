// An engine links script modules and runs them. It owns all the memory that they can reach, and
// shares nothing with other engines. One thread at a time may use it. docs/embedding.md is the
// guide.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ccscript/binder.h"
#include "ccscript/binding.h"
#include "ccscript/diagnostic.h"
#include "ccscript/handles.h"
#include "ccscript/library.h"
#include "ccscript/object.h"
#include "ccscript/script.h"
#include "ccscript/tasks.h"

namespace ccs {

// Which tiers execute the bytecode. All choices give the same results and the same errors.
enum class EngineKind {
  Tiered,       // Translates what gets warm, and compiles what gets hot, if there is a JIT.
  Jit,          // Compiles each function to native code at its first call.
  Interpreter,  // Translates what gets warm, and makes no native code.
  Reference,    // Runs the bytecode untranslated, and defines the correct behaviour.
};

// Fails with "no-jit" if this build, processor or system cannot run native code, and says which.
Result<void> check_jit();

// How the standard library splits text into characters.
enum class TextMode {
  Utf8,
  Bytes,  // For a game in a Windows code page. Letter case is Latin-1's, as in AGS.
};

// The managed objects of one type.
struct HeapUsage {
  std::string type;
  std::size_t objects = 0;
  std::size_t bytes = 0;  // In the script's memory.

  bool operator==(const HeapUsage&) const = default;
};

struct EngineOptions {
  static constexpr std::size_t kLeastMemoryLimit = std::size_t{1} << 20;
  static constexpr std::size_t kGreatestMemoryLimit = std::size_t{1} << 30;

  EngineKind kind = EngineKind::Tiered;
  // For EngineKind::Tiered: the JIT compiles a function after this many calls. A loop needs as many
  // rounds, or up to 16 times more if it is a small part of its function. So that functions are not
  // compiled all in one frame, later ones wait longer.
  std::uint32_t jit_threshold = 4000;
  // A function runs on the reference tier until it has gone through its length this many times.
  // With 0, as always with EngineKind::Jit, its first call translates it.
  std::uint32_t translation_threshold = 12;
  // Names each compiled function in /tmp/perf-PID.map, for Linux's `perf`.
  bool writes_perf_map = false;
  TextMode text = TextMode::Utf8;
  // In bytes, for the stack, globals, literals and managed objects together. It is clamped between
  // kLeastMemoryLimit and kGreatestMemoryLimit. The address space is reserved at once, and memory
  // is committed as it gets used.
  std::size_t memory_limit = std::size_t{256} << 20;
  // In bytes, and at most a quarter of the memory limit. Each call takes 4 bytes, plus its
  // arguments and locals.
  std::size_t stack_size = std::size_t{4} << 20;
  // Loop iterations allowed in one call from the host or from another module, outside
  // `noloopcheck` functions. 0 means no limit; AGS uses 150,000.
  std::uint32_t loop_limit = 0;
  // How long a call from the host may take, with the host functions and further calls within it. No
  // script can lift this limit. 0 means no limit; any other value gives the engine a timer thread.
  std::chrono::nanoseconds time_limit{};
  // If either bound of the slice is set, tasks are preempted. That costs two instructions in each
  // loop.
  TimeSlice time_slice{};
  // If set, an import that neither a module nor the host supplies is not a link error. Calling or
  // using it is the script error "missing-import".
  bool lazy_imports = false;
  // One seed gives the same random numbers on every platform. If unset, it comes from the clock.
  std::optional<std::uint64_t> random_seed{};
  LibraryOptions library{};
  // Gets the text of each Display call, without a newline. If unset, the text is dropped.
  std::function<void(std::string_view)> display{};
  // Gets the library's warnings, which do not stop the script. If unset, warnings are dropped.
  std::function<void(const Diagnostic&)> warn{};
  // Called during the engine's destruction, if objects outlive all modules and bindings. Only
  // references that the host still has can cause that.
  std::function<void(const std::vector<HeapUsage>&)> report_leaks{};
  // For tests of bindings. Collecting this often is very slow, but exposes a use after free at
  // once.
  bool collects_at_every_allocation = false;
  // For tests of ccscript itself. The bytecode translator checks its output after each pass, and
  // throws std::logic_error if that is invalid.
  bool verifies_translations = false;
};

// Names a linked module in the engine that linked it.
enum class ModuleId : std::uint32_t {};

// What private modules see besides each other, the bindings and the public modules.
struct Scope {
  std::vector<ModuleId> modules;  // If several export a name, the first wins.
};

namespace detail {
class EngineState;
}

class Engine : public Binder<Engine> {
 public:
  // Throws std::bad_alloc if the system has no room for the memory limit, and Error if the kind is
  // Jit and check_jit() fails.
  explicit Engine(EngineOptions options = {});
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  // Disposes of all entities, each before those that it refers to. The engine must not be destroyed
  // during a call.
  ~Engine();

  // Bindings. Modules that are linked afterwards can import them. binder.h has bind, bind_enum,
  // bind_type and bind_variable, and make and manage for entities that come and go.

  // Binds a range of entities, or of pointers to them, as fixed entities, like `character[i]`. They
  // are never disposed of, and must outlive the engine. With an empty name, there is no array in
  // script.
  template <typename T, typename Range>
  std::vector<Ref<T>> bind_array(std::string_view name, Range& entities,
                                 Manager<T>* manager = nullptr) {
    std::vector<void*> pointers;
    for (auto& entity : entities) {
      if constexpr (std::is_convertible_v<decltype(entity), T&>) {
        pointers.push_back(static_cast<T*>(&entity));
      } else {
        pointers.push_back(static_cast<T*>(&*entity));
      }
    }
    std::vector<Ref<T>> refs;
    for (auto& block : raw::bind_entities(*this, name, raw::kTypeKey<T>, pointers, manager)) {
      refs.emplace_back(Object(std::move(block)));
    }
    return refs;
  }
  // Gives an entity from bind_array a global name, such as `cEgo`. Throws std::invalid_argument for
  // any other object.
  void bind_name(std::string_view name, const Object& fixed_entity);

  // Returns a header that declares all bindings, for either dialect. Compile scripts with it after
  // the standard headers.
  std::string script_header() const;

  // Modules.

  // Verifies the scripts and links them against each other, the modules linked before, the bindings
  // and the library. Returns their ids in order. On failure it returns every error, and links
  // nothing.
  Result<std::vector<ModuleId>> link(std::vector<Script> scripts);
  // Links the scripts as private modules, whose exports are visible only to modules that have them
  // in their Scope. So rooms, or unrelated mods, can use the same names.
  Result<std::vector<ModuleId>> link(std::vector<Script> scripts, const Scope& scope);
  // Removes modules, and releases what their globals hold. Fails, and changes nothing, if one of
  // them is running or suspended, or if a remaining module imports from one.
  Result<void> unlink(const std::vector<ModuleId>& modules);

  // Whether the module exports a function of this name, given without its "$N".
  bool has_function(ModuleId module, std::string_view name) const;

  // Finds an exported function. As in AGS, it may have fewer parameters than the signature. Types
  // are checked if the module has its sctoc.
  template <typename Signature>
  Result<ScriptFunction<Signature>> find_function(ModuleId module, std::string_view name) const {
    return [&]<typename R, typename... Ps>(std::type_identity<R(Ps...)>) {
      return look_up<ScriptFunction<Signature>>([&] {
        return detail::find_function(context(), static_cast<std::uint32_t>(module), name,
                                     detail::signature_of<R, Ps...>(), false);
      });
    }(std::type_identity<Signature>());
  }

  // As find_function, for "Struct::method". The signature starts with the managed object.
  template <typename Signature>
  Result<ScriptFunction<Signature>> find_method(ModuleId module, std::string_view name) const {
    return [&]<typename R, typename Self, typename... Ps>(std::type_identity<R(Self, Ps...)>) {
      static_assert(detail::ConvertOf<Self>::kType.is_handle(), "the object comes first");
      return look_up<ScriptFunction<Signature>>([&] {
        return detail::find_function(context(), static_cast<std::uint32_t>(module), name,
                                     detail::signature_of<R, Ps...>(), true);
      });
    }(std::type_identity<Signature>());
  }

  // Finds a function and calls it. A script error comes with its place and call stack, and leaves
  // the engine usable.
  template <typename R = std::int32_t, typename... Arguments>
  Result<R> call(ModuleId module, std::string_view name, Arguments&&... arguments) {
    const auto function = find_function<R(Arguments && ...)>(module, name);
    if (!function) return function.diagnostics();
    return (*function)(std::forward<Arguments>(arguments)...);
  }

  // Finds a global that a public module exports or, with `module`, that this module exports. Its
  // type is checked if the module has its sctoc.
  template <typename T>
  Result<Variable<T>> find_variable(std::string_view name) const {
    return look_up<Variable<T>>(
        [&] { return detail::find_variable(context(), {}, name, detail::Convert<T>::kType); });
  }
  template <typename T>
  Result<Variable<T>> find_variable(ModuleId module, std::string_view name) const {
    return look_up<Variable<T>>([&] {
      return detail::find_variable(context(), static_cast<std::uint32_t>(module), name,
                                   detail::Convert<T>::kType);
    });
  }

  // Tasks. See tasks.h. A bound function may call these members too.

  // Finds a function and calls it as a task.
  template <typename R = std::int32_t, typename... Arguments>
  Result<Progress<R>> start(ModuleId module, std::string_view name, Arguments&&... arguments) {
    const auto function = find_function<R(Arguments && ...)>(module, name);
    if (!function) return function.diagnostics();
    return function->start(std::forward<Arguments>(arguments)...);
  }

  // Runs a suspended task until it ends or is suspended again. `value` becomes the result of the
  // bound function that it waits in; the default is 0 or null. R must match the result type of the
  // task's own function, or be void. A script error ends the task. If `task`, `value` or R is
  // invalid, the call fails and changes nothing.
  template <typename R = std::int32_t, typename... Value>
  Result<Progress<R>> resume(TaskId task, Value&&... value) {
    static_assert(sizeof...(Value) <= 1 && !detail::kBorrows<R>);
    const raw::ScriptType& result = detail::Convert<R>::kType;
    try {
      const detail::CallScope scope(context());
      if constexpr (sizeof...(Value) == 0) {
        return detail::progress_as<R>(
            context(), detail::resume(context(), task, 0, detail::Convert<void>::kType, result));
      } else {
        return detail::progress_as<R>(
            context(),
            detail::resume(context(), task,
                           detail::ConvertOf<Value>::to(context(), std::forward<Value>(value))...,
                           detail::ConvertOf<Value>::kType..., result));
      }
    } catch (const Error& error) {
      return error.diagnostics();
    }
  }

  // Ends a suspended task, and releases all that it held.
  Result<void> cancel(TaskId task);
  bool is_suspended(TaskId task) const;
  // The suspended tasks, oldest first.
  std::vector<TaskInfo> tasks() const;

  // For a bound function: where the script is, innermost call first, and the module of that call.
  // Empty if no script is running.
  std::vector<StackFrame> call_stack() const;
  std::optional<ModuleId> calling_module() const;

  // Replaces EngineOptions::time_limit, from the next outermost call on. A negative limit counts as
  // already expired.
  void set_time_limit(std::chrono::nanoseconds limit);
  std::chrono::nanoseconds time_limit() const;

  // Stops the running call with the error "interrupted", or the next one if none is running. Unlike
  // the other members, this may be called from any thread, and from a signal handler.
  void interrupt();

  // For time that the host has to spare. Neither changes what scripts do.

  // Translates all of the module's functions, which otherwise happens when each has run a while.
  // Throws the Error "no-such-module".
  void precompile(ModuleId module);
  // Does a fraction of a millisecond of the garbage collection that later allocations would do.
  // Says whether to call it again.
  bool collect_step();

  // Looking inside.

  // Frees all garbage, cycles too, and counts the remaining objects by type name. An unreferenced
  // entity is disposed of even without this call, at the latest when the outermost call returns.
  std::vector<HeapUsage> heap_usage();
  std::size_t count_live_objects();

  // For people to read: where each module lies, and what each import resolved to.
  std::string link_map() const;
  // For people to read: what the interpreter makes of each function of the module. Throws the Error
  // "no-such-module".
  std::string list_translations(ModuleId module) const;
  // For people to read: the JIT's code for each function of the module. Fails with
  // "no-such-module", or as check_jit() does.
  Result<std::string> list_native_code(ModuleId module) const;

 private:
  friend class detail::EngineState;

  template <typename Handle, typename Find>
  static Result<Handle> look_up(Find find) {
    try {
      return Handle(find());
    } catch (const Error& error) {
      return error.diagnostics();
    }
  }

  std::unique_ptr<detail::EngineState> state_;
};

}  // namespace ccs
