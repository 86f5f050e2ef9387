// The standard library: the host's side of what headers/script/ declares.
//
// A library function is a plain C++ function, and define<f>("Name^N") makes the glue from its
// signature. Parameters of these types take the next argument:
//
//   int32_t, float, Handle, string_view and Text (any text; null is a fault)
//
// and these take none: Library&, This (which makes it a method) and Rest (the "..." arguments).
// Names have a ^N exactly where AGS's do, since that decides whether a script can replace them.
//
// A function that can take more than linear time calls env.check_interrupts() as it goes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "ccscript/library.h"
#include "vm/machine/machine.h"

namespace ccs {

// A managed object, or null.
struct Handle {
  Address address;
};
struct This {
  Address address;
};
using Rest = std::span<const Word>;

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

  // Offers the whole library to the modules that the machine links later.
  Library(Machine& machine, Options options);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  // `Ags3Code` serves the modules that were compiled for AGS 3.
  template <auto Code, auto Ags3Code = nullptr>
  void define(std::string_view name, Intrinsic intrinsic = Intrinsic::None) {
    Symbol symbol = Glue<Code>::describe();
    symbol.value = add_native(name, Glue<Code>::native(), intrinsic);
    if constexpr (!std::is_null_pointer_v<decltype(Ags3Code)>) {
      symbol.ags3_value = add_native(name, Glue<Ags3Code>::native(), intrinsic);
    }
    env.program.define(std::string(name), symbol);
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

 private:
  // A script can still display its last words when the heap is full.
  static constexpr std::size_t kFreeWorkingMemory = 64 << 10;

  template <auto Code, typename Signature = decltype(Code)>
  struct Glue;

  std::uint32_t add_native(std::string_view name, Native native, Intrinsic intrinsic);

  void charge_working_memory(std::size_t bytes);
  void release_working_memory();

  template <typename T>
  T take(Address self, Rest& arguments) {
    if constexpr (std::is_same_v<T, Library&>) {
      return *this;
    } else if constexpr (std::is_same_v<T, This>) {
      return This{self};
    } else if constexpr (std::is_same_v<T, Rest>) {
      return arguments;
    } else {
      const Word word = arguments.front();
      arguments = arguments.subspan(1);
      return convert(word, std::type_identity<T>());
    }
  }
  static std::int32_t convert(Word word, std::type_identity<std::int32_t>) { return as_int(word); }
  static float convert(Word word, std::type_identity<float>) { return as_float(word); }
  static Handle convert(Word word, std::type_identity<Handle>) { return {word}; }
  Text convert(Word word, std::type_identity<Text>) const { return env.strings.text_at(word); }
  std::string_view convert(Word word, std::type_identity<std::string_view>) const {
    return env.strings.bytes_at(word);
  }

  Machine& machine_;
  Options options_;
  std::uint64_t random_state_;
  std::size_t working_memory_ = 0;  // What has been charged.
};

template <auto Code, typename Return, typename... Parameters>
struct Library::Glue<Code, Return (*)(Parameters...)> {
  template <typename T>
  static constexpr std::uint32_t kCountOf = (0U + ... + (std::is_same_v<T, Parameters> ? 1U : 0U));

  static Symbol describe() {
    constexpr std::uint32_t kUncounted = kCountOf<Library&> + kCountOf<This> + kCountOf<Rest>;
    return {.kind = Symbol::Kind::HostFunction,
            .value = 0,
            .arity = {sizeof...(Parameters) - kUncounted, kCountOf<Rest> != 0},
            .is_method = kCountOf<This> != 0};
  }

  static Native native() {
    constexpr ValueKind kResult = std::is_void_v<Return>           ? ValueKind::None
                                  : std::is_same_v<Return, Handle> ? ValueKind::Handle
                                  : std::is_same_v<Return, float>  ? ValueKind::Float
                                                                   : ValueKind::Integer;
    return {{}, call, nullptr, kResult};
  }

  static Word call(void* context, [[maybe_unused]] Address self, [[maybe_unused]] Rest arguments) {
    auto& library = *static_cast<Library*>(context);
    const Work work(library);
    // Braces evaluate from left to right.
    std::tuple<Parameters...> values{library.take<Parameters>(self, arguments)...};
    if constexpr (std::is_void_v<Return>) {
      std::apply(Code, values);
      return 0;
    } else if constexpr (std::is_same_v<Return, Handle>) {
      return std::apply(Code, values).address;
    } else {
      return to_word(std::apply(Code, values));
    }
  }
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

}  // namespace ccs
