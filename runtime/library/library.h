// The standard library: the host's side of what headers/script/ declares.
//
// A library function is a plain C++ function, which define<f>("Name^N") binds with the templates
// that hosts use. It may take a Library& first, then This, which makes it a method, then any of
// int32_t, float, Handle, string_view and Text (any text; null is a fault), and last Rest, the
// "..." arguments. Names have a ^N exactly where AGS's do, since that decides whether a script can
// replace them.
//
// A function that can take more than linear time calls env.check_interrupts() as it goes.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ccscript/library.h"
#include "runtime/binding/context.h"

namespace ccs {

// A managed object, or null.
struct Handle {
  Address address;
};
struct This {
  Address address;
};
using Rest = std::span<const Word>;

// How a string_view parameter crosses. It reads the text inline, where a host's makes a virtual
// call.
struct TextBytes : std::string_view {};

namespace detail {

template <typename T>
requires std::same_as<T, Handle> || std::same_as<T, This>
struct Convert<T> {
  static constexpr ScriptType kType{Kind::Anything};
  static T from(Context&, Word word) { return {word}; }
  static Word to(Context&, T handle) { return handle.address; }
};

template <>
struct Convert<Text> {
  static constexpr ScriptType kType{Kind::Text};
  [[gnu::always_inline]] static Text from(Context& context, Word word) {
    return BindingContext::of(context).env.strings.text_at(word);
  }
};

template <>
struct Convert<TextBytes> {
  static constexpr ScriptType kType{Kind::Text};
  static TextBytes from(Context& context, Word word) {
    return {BindingContext::of(context).env.strings.bytes_at(word)};
  }
};

}  // namespace detail

// The stream of a File, which alone keeps it open.
struct OpenFile {
  std::weak_ptr<std::FILE> stream;
  bool is_written;
};

class Library {
 public:
  struct Options {
    std::function<void(std::string_view)> display;
    std::function<void(const Diagnostic&)> warn;
    std::uint64_t random_seed;
    LibraryOptions library;
  };

  // Offers the whole library to the modules that are linked later.
  Library(BindingContext& context, Options options);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  // `Ags3Code` and `ags3_intrinsic` serve the modules that were compiled for AGS 3.
  template <auto Code, auto Ags3Code = nullptr>
  void define(std::string_view name, Intrinsic intrinsic = Intrinsic::None,
              Intrinsic ags3_intrinsic = Intrinsic::None) {
    if constexpr (std::is_null_pointer_v<decltype(Ags3Code)>) {
      context_.bindings.define_builtin(name, native_of<Code>(Code), intrinsic);
    } else {
      const raw::NativeFunction ags3 = native_of<Ags3Code>(Ags3Code);
      context_.bindings.define_builtin(name, native_of<Code>(Code), intrinsic, &ags3);
      env.natives.back().intrinsic = ags3_intrinsic;
    }
  }

  const LibraryOptions& options() const { return options_.library; }

  void display(std::string_view line) const;
  // For an argument that AGS complains of without stopping the game.
  void warn(std::string message) const;
  [[noreturn]] static void reject(std::string message);

  std::uint32_t random_bits();
  std::uint64_t& random_state() { return random_state_; }

  // The running function is about to hold this much outside the arena, its scratch text included.
  // That counts towards the memory limit until its Work ends. This may collect, or raise a fault.
  void need_working_memory(std::size_t bytes) {
    if (bytes > kFreeWorkingMemory + working_memory_) charge_working_memory(bytes);
  }
  class Work {
   public:
    explicit Work(Library& library) : library_(library) {}
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work() {
      if (library_.working_memory_ != 0) library_.release_working_memory();
    }

   private:
    Library& library_;
  };

  // An array of `count` Strings, where item(i) gives the text of each.
  Handle new_string_array(std::size_t count,
                          const std::function<std::string_view(std::size_t)>& item) const;
  // Null is a fault.
  std::span<std::uint8_t> array_bytes(Handle array) const;

  Environment& env;
  // Reused by functions that build text, to spare them an allocation.
  std::string scratch;
  std::vector<OpenFile> open_files;
  // Orders texts by a locale, as CompareTo does. Without it, no style of comparison heeds one.
  int (*collation)(const char* a, const char* b, int style) = nullptr;
  // What DateTime.Now is, in place of the system's time.
  std::function<std::chrono::milliseconds()> clock;

 private:
  // A script can still display its last words when the heap is full.
  static constexpr std::size_t kFreeWorkingMemory = 64 << 10;

  template <typename P>
  using Crossing =
      std::conditional_t<std::same_as<P, Rest>, Varargs,
                         std::conditional_t<std::same_as<P, std::string_view>, TextBytes, P>>;
  static Rest unwrap(Varargs rest) { return rest.words(); }
  static auto unwrap(auto value) { return value; }

  template <typename R, typename... Ps>
  using Glue = detail::Glue<std::conditional_t<(std::same_as<Ps, This> || ...), This, void>,
                            R(Crossing<Ps>...)>;

  // The second parameter is only there to give the signature.
  template <auto Code, typename R, typename... Ps>
  raw::NativeFunction native_of(R (*)(Library&, Ps...)) {
    return describe<R, Ps...>([](void* data, Word self, Rest arguments) {
      Library& library = *static_cast<Library*>(data);
      const Work work(library);
      auto call = [&](auto... values) { return Code(library, unwrap(values)...); };
      return Glue<R, Ps...>::call(library.context_, call, self, arguments);
    });
  }
  template <auto Code, typename R, typename... Ps>
  raw::NativeFunction native_of(R (*)(Ps...)) {
    return describe<R, Ps...>([](void* data, Word self, Rest arguments) {
      auto call = [](auto... values) { return Code(unwrap(values)...); };
      return Glue<R, Ps...>::call(static_cast<Library*>(data)->context_, call, self, arguments);
    });
  }
  template <typename R, typename... Ps>
  [[gnu::noinline]] raw::NativeFunction describe(Native::Code code) {
    raw::NativeFunction function{code, {std::shared_ptr<void>(), this}, {}};
    Glue<R, Ps...>::describe(function);
    return function;
  }

  void charge_working_memory(std::size_t bytes);
  void release_working_memory();

  BindingContext& context_;
  Options options_;
  std::uint64_t random_state_;
  std::size_t working_memory_ = 0;  // What has been charged.
};

// The parts of the library.
void define_core(Library& library);
void define_maths(Library& library);
void define_string_methods(Library& library);
void define_collections(Library& library);
void define_sorting(Library& library);
void define_old_strings(Library& library);
void define_date_time(Library& library);
void define_system(Library& library);
void define_file(Library& library);

// The time counts from the start of 1970 in UTC. If RawTime cannot hold it, this warns, and the
// DateTime is the invalid one.
Handle new_date_time(Library& library, std::chrono::milliseconds time);

// AGS 3's old type `string` is a buffer in the script's own memory, which functions fill.
inline constexpr std::size_t kOldStringSize = 200;  // With the NUL.

// Cuts the text short if it does not fit. The text may lie in the buffer. Null is a fault.
void set_old_string(Library& library, Handle buffer, std::string_view text);

}  // namespace ccs
