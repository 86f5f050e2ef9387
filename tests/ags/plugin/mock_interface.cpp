// The plugin interface of the mock: an object whose first word leads to a table of functions.
//
// The places were counted in AGS's own header, and this file includes nothing of the plugin's.
#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <memory>

#include "support/os/paths.h"
#include "tests/ags/plugin/mock_ags.h"

#if defined(_WIN32) && !defined(_WIN64)
#define AGS_METHOD __stdcall
#else
#define AGS_METHOD
#endif

namespace ccs::test {
namespace methods {
namespace {

MockAgs& ags() { return MockAgs::running(); }

class Stream {
 public:
  explicit Stream(std::string* bytes = nullptr) : bytes_(bytes) {}

  virtual int mode() const { unexpected(); }
  virtual const char* path() const { unexpected(); }
  virtual bool is_at_end() const { return position_ == bytes_->size(); }
  virtual bool has_failed() const { return false; }
  virtual std::int64_t length() const { return static_cast<std::int64_t>(bytes_->size()); }
  virtual std::int64_t position() const { return static_cast<std::int64_t>(position_); }
  virtual std::size_t read(void* buffer, std::size_t size) {
    const std::size_t count = bytes_->copy(static_cast<char*>(buffer), size, position_);
    position_ += count;
    return count;
  }
  virtual std::int32_t read_byte() { unexpected(); }
  virtual std::size_t write(const void* bytes, std::size_t size) {
    bytes_->append(static_cast<const char*>(bytes), size);
    return size;
  }
  virtual std::int32_t write_byte(std::uint8_t /*byte*/) { unexpected(); }
  virtual std::int64_t seek(std::int64_t /*offset*/, int /*origin*/) { unexpected(); }
  virtual bool flush() { return true; }
  virtual void close() {}
  virtual void dispose() { std::unique_ptr<Stream>(this).reset(); }
  virtual ~Stream() = default;  // It comes last, as AGS's has no place for it in the table.

  [[noreturn]] static void unexpected() { ags().quit("the mock lacks that function"); }

 private:
  std::string* bytes_;
  std::size_t position_ = 0;
};

void AGS_METHOD abort_game(void*, const char* reason) { ags().quit(reason); }
const char* AGS_METHOD version(void*) {
  if (ags().options.is_362) return "3.6.2.21";
  return ags().options.is_ags4 ? "4.0.0.33" : "3.6.3.13";
}
void AGS_METHOD offer(void*, const char* name, void* function) { ags().offered[name] = function; }
void AGS_METHOD want_event(void*, int event) { ags().wanted_events.insert(event); }
void* AGS_METHOD character(void*, int id) {
  return &ags().world.characters.at(static_cast<std::size_t>(id));
}
void* AGS_METHOD address_of(void*, const char* name) { return ags().address_of(name); }
void* AGS_METHOD object_with(void*, int handle) { return ags().pool.object_with(handle); }
int AGS_METHOD handle_of(void*, void* object) {
  return object != nullptr ? ags().pool.handle_of(object) : 0;
}
void* AGS_METHOD new_string(void*, const char* text) { return ags().pool.make("String", text); }
int AGS_METHOD retain(void*, void* object) { return ags().pool.retain(object); }
int AGS_METHOD release(void*, void* object) { return ags().pool.release(object); }

Stream* AGS_METHOD open(void*, const char* path, int file_mode, int work_mode) {
  if (file_mode != 1 || work_mode != 1) ags().quit("the plugin wants to write a file");
  const auto found = ags().disk.files.find(path);
  return found != ags().disk.files.end() ? std::make_unique<Stream>(&found->second).release()
                                         : nullptr;
}

// The engine owns this one.
Stream* AGS_METHOD stream_of_save(void*, int /*handle*/) {
  static std::optional<Stream> stream;
  return &stream.emplace(&ags().plugin_data);
}

// Being variadic, it has the plain calling convention.
void log(void*, int /*level*/, const char* format, ...) {
  std::array<char, 2000> text{};
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  ags().say(std::string("log: ") + text.data());
}

void* AGS_METHOD new_array(void*, std::size_t length, std::size_t element_size,
                           bool holds_handles) {
  return ags().pool.make(holds_handles ? "handles" : "numbers",
                         std::string(length * element_size, '\0'), length);
}

std::size_t AGS_METHOD length_of(void*, const void* array) {
  const MockPool::Managed& object = ags().pool.at(array);
  const bool has_flag = object.type == "handles" && !ags().options.is_ags4;
  return object.length | (has_flag ? std::size_t{1} << 31 : 0);
}

std::size_t AGS_METHOD size_of(void*, const void* array) {
  return ags().pool.at(array).bytes.size() - 1;
}

std::array<void*, 104> make_table() {
  std::array<void*, 104> table{};
  table.fill(reinterpret_cast<void*>(&Stream::unexpected));
  // Windows has six more functions, in three groups. `place` is that on other systems.
  const auto put = [&](std::size_t place, auto* function) {
    const std::size_t more = place >= 86 ? 6 : place >= 62 ? 4 : place >= 3 ? 3 : 0;
    table.at(place + (kIsWindows ? more : 0)) = reinterpret_cast<void*>(function);
  };
  put(0, abort_game);
  put(1, version);
  put(2, offer);
  put(4, want_event);
  put(25, character);
  put(40, address_of);
  put(71, object_with);
  put(72, handle_of);
  put(73, new_string);
  put(74, retain);
  put(75, release);
  put(92, open);
  put(93, stream_of_save);
  put(94, log);
  put(95, new_array);
  put(96, length_of);
  put(97, size_of);
  return table;
}

}  // namespace
}  // namespace methods

void* MockAgs::interface_object() {
  static const auto kTable = methods::make_table();
  interface_ = {kTable.data(), options.interface_version};
  return &interface_;
}

}  // namespace ccs::test
