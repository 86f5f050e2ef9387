// The part of AGS's plugin interface that we use. That is a C++ object with virtual functions,
// which are called here by their places in its table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/os/paths.h"

#if defined(_WIN32) && !defined(_WIN64)
#define CCS_AGS_CALL __stdcall
#else
#define CCS_AGS_CALL
#endif

namespace ccs::plugin {

// A file of AGS's engine. Only the order of the functions matters, and their types.
class AgsStream {
 public:
  virtual int mode() const = 0;
  virtual const char* path() const = 0;
  virtual bool is_at_end() const = 0;
  virtual bool has_failed() const = 0;
  virtual std::int64_t length() const = 0;
  virtual std::int64_t position() const = 0;
  virtual std::size_t read(void* buffer, std::size_t size) = 0;
  virtual std::int32_t read_byte() = 0;
  virtual std::size_t write(const void* bytes, std::size_t size) = 0;
  virtual std::int32_t write_byte(std::uint8_t byte) = 0;
  virtual std::int64_t seek(std::int64_t offset, int origin) = 0;
  virtual bool flush() = 0;
  virtual void close() = 0;
  virtual void dispose() = 0;

  std::string read_up_to(std::uint64_t most);

 protected:
  ~AgsStream() = default;
};

enum class AgsEvent : int {
  Save = 0x10,
  Restore = 0x20,
  BeforeDrawing = 0x10000,
  BeforeSave = 0x20000,
  AfterRestore = 0x40000
};
enum class AgsLog : int { Alert = 1, Error = 3, Warning = 4, Info = 5 };

class AgsEngine {
 public:
  // That of AGS 3.6.2, which added dynamic arrays.
  static constexpr int kNeededVersion = 30;

  explicit AgsEngine(void* object) : object_(static_cast<Object*>(object)) {}

  int interface_version() const { return object_->version; }
  std::string version() const { return call<const char*>(1, 1); }

  // A reason that starts with '!' counts as the game's fault. The plugin may be unloaded meanwhile.
  [[noreturn]] void abort(const std::string& reason) const;
  void log(AgsLog level, std::string_view text) const;
  void listen_to(AgsEvent event) const { call<void>(4, 7, event); }

  template <typename Function>
  void offer(const std::string& name, Function* function) const {
    call<void>(2, 2, name.c_str(), reinterpret_cast<void*>(function));
  }
  // Of a function or a variable of the script API, by its exact name. Null if there is none.
  void* address_of(const std::string& name) const { return call<void*>(40, 43, name.c_str()); }
  // Calls a function of the script API that every engine has.
  template <typename Result, typename... Arguments>
  Result call_api(const std::string& name, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(address_of(name))(arguments...);
  }
  void* character(int index) const { return call<void*>(25, 28, index); }

  // Managed objects. An address that is not one's is an error of the running script.
  void* object_with(std::int32_t handle) const { return call<void*>(71, 75, handle); }
  std::int32_t handle_of(void* object) const { return call<std::int32_t>(72, 76, object); }
  // These give the new count. At 0 the object is freed, unless it is part of the game.
  int retain(void* object) const { return call<int>(74, 78, object); }
  int release(void* object) const { return call<int>(75, 79, object); }
  // These have a count of 0.
  void* new_string(const char* text) const { return call<void*>(73, 77, text); }
  void* new_array(std::size_t count, std::size_t element_size, bool holds_handles) const {
    return call<void*>(95, 101, count, element_size, holds_handles);
  }
  // AGS 3 has a flag in the highest bit.
  std::size_t length_of(const void* array) const {
    return call<std::size_t>(96, 102, array) & INT32_MAX;
  }

  // `path` is as in scripts. Nothing if the file cannot be opened.
  std::optional<std::string> read_file(const std::string& path,
                                       std::uint64_t most = UINT32_MAX) const;
  std::optional<std::uint64_t> size_of_file(const std::string& path) const;
  // For the handle that comes with the events of saves.
  AgsStream& stream_with(std::int32_t handle) const { return *call<AgsStream*>(93, 99, handle); }

 private:
  struct Object {
    void* const* functions;
    std::int32_t version;
  };

  // Windows has more functions, between the others.
  void* function_at(std::size_t elsewhere, std::size_t on_windows) const {
    return object_->functions[kIsWindows ? on_windows : elsewhere];
  }
  template <typename Result, typename... Arguments>
  Result call(std::size_t elsewhere, std::size_t on_windows, Arguments... arguments) const {
    using Function = Result(CCS_AGS_CALL*)(void*, Arguments...);
    return reinterpret_cast<Function>(function_at(elsewhere, on_windows))(object_, arguments...);
  }
  AgsStream* open(const std::string& path) const;

  Object* object_;
};

}  // namespace ccs::plugin
