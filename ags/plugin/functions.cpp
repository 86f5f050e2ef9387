#include "ags/plugin/functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "ags/plugin/api_quirks.h"
#include "ags/plugin/commands.h"
#include "ags/plugin/formats.h"
#include "runtime/engine/engine_access.h"
#include "runtime/engine/plugin_access.h"
#include "support/diagnostics.h"
#include "support/symbol_name.h"

namespace ccs::plugin {
namespace {

using TypeKind = bundle::ForeignType::Kind;
using Words = std::span<const Word>;

constexpr std::size_t kMostWords = 16;  // With the object, and a hidden argument.

ApiQuirk quirk_of(std::string_view function) {
  if (std::ranges::count(kPutOffFunctions, function) != 0) return {function, Quirk::PutOff};
  const auto* found = std::ranges::find(kApiQuirks, function, &ApiQuirk::function);
  return found != kApiQuirks.end() ? *found : ApiQuirk{function, Quirk::None};
}

// AGS's own functions take real floats and bools. A plugin's take every number as a word.
class ForeignFunction {
 public:
  ForeignFunction(Bridge& bridge, const bundle::External& external, void* address,
                  bool is_of_plugin)
      : bridge_(bridge),
        name_(SymbolName(external.name).bare),
        address_(address),
        is_of_plugin_(is_of_plugin),
        is_variadic_(external.is_variadic),
        quirk_(is_of_plugin ? ApiQuirk{{}, Quirk::None} : quirk_of(name_)),
        result_(bridge.values.bind(external.value)),
        formats_(bridge, is_variadic_ && quirk_.quirk != Quirk::FormatsTwice) {
    if (external.object) object_ = bridge.values.bind(*external.object);
    for (const auto& parameter : external.parameters)
      parameters_.push_back(bridge.values.bind(parameter));
  }

  Word operator()(Word self, Words arguments) const {
    if (is_variadic_) return call_variadic(self, arguments);
    if (quirk_.quirk >= Quirk::UsesPart) return call_with_care(self, arguments);
    return call(self, arguments);
  }

 private:
  template <typename Call>
  void pass(Word self, Words arguments, Values::Arguments& copies, Call& call) const {
    if (object_) call.add(copies.to_ags(self, *object_, true));
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const BoundType& type = parameters_[i];
      const TypeKind kind = is_of_plugin_ || type.dimensions > 0 ? TypeKind::Other : type.kind;
      if (kind == TypeKind::Float) {
        call.add_float(arguments[i]);
      } else if (kind == TypeKind::Bool) {
        call.add(arguments[i] != 0 ? 1 : 0);
      } else {
        call.add(copies.to_ags(arguments[i], type, is_of_plugin_));
      }
    }
  }

  template <typename Call>
  std::intptr_t invoke(const Call& call) const {
    const bool is_word =
        is_of_plugin_ || result_.dimensions > 0 || quirk_.quirk == Quirk::WordResult;
    if (!is_word && result_.kind == TypeKind::Float)
      return std::bit_cast<std::int32_t>(call.template invoke<float>(address_));
    const auto result = call.template invoke<std::intptr_t>(address_);
    // Only the lowest byte of a bool is set.
    if (!is_word && result_.kind == TypeKind::Bool) return result & UINT8_MAX;
    return result_.kind == TypeKind::Void && !is_of_plugin_ ? 0 : result;
  }

  template <typename Call>
  Word finish(const Call& call, Values::Arguments& copies) const {
    const std::uint64_t frames = bridge_.frames;
    bridge_.running_function = &name_;
    const std::intptr_t result = invoke(call);
    bridge_.running_function = nullptr;
    if (bridge_.frames != frames) restart_loop_counts(bridge_.engine);
    const Word converted = bridge_.values.from_ags(result, result_);
    copies.finish();
    return converted;
  }

  Word call(Word self, Words arguments) const {
    Values::Arguments copies(bridge_.values);
    CCall<kMostWords> call;
    pass(self, arguments, copies, call);
    call.add(quirk_.argument);
    return finish(call, copies);
  }

  Word call_variadic(Word self, Words arguments) const {
    Values::Arguments copies(bridge_.values);
    FormatCall call;
    std::string text;
    const std::size_t count = parameters_.size();
    if (!is_of_plugin_ && count > 0 && parameters_.back().kind == TypeKind::Text) {
      pass(self, arguments.first(count - 1), copies, call);
      if (quirk_.quirk == Quirk::FormatsTwice) {
        text = as_format(formats_.fill(arguments[count - 1], arguments.subspan(count)));
        pass_text(text, call);
      } else {
        formats_.pass(arguments[count - 1], arguments.subspan(count), call, text);
      }
      return finish(call, copies);
    }
    pass(self, arguments.first(count), copies, call);
    for (const Word word : arguments.first(std::min(arguments.size(), kMostWords)).subspan(count)) {
      call.add(untyped(word));
    }
    return finish(call, copies);
  }

  // Our words have no tags, so this goes by what they point to.
  std::intptr_t untyped(Word word) const {
    if (bridge_.proxies.is_proxy(word))
      return reinterpret_cast<std::intptr_t>(bridge_.proxies.object_of(word));
    if (pointee_of(bridge_.engine, word) != Pointee::Text) return static_cast<std::int32_t>(word);
    return reinterpret_cast<std::intptr_t>(bridge_.engine.context().text_at(word).data());
  }

  // Copying the whole array for each small piece would take quadratic time.
  Word call_with_part(Word self, Words arguments) const {
    if (arguments.size() != 3 || arguments[0] == 0) return call(self, arguments);
    const Word array = arguments[0], index = arguments[1], count = arguments[2];
    const std::size_t size =
        bridge_.engine.context().elements_of(array, {raw::ScriptType::Kind::Char}).count;
    if (count == 0 || index > size || count > size - index) return call(self, arguments);
    Values::Arguments copies(bridge_.values);
    CCall<kMostWords> call;
    call.add_pointer(bridge_.proxies.object_of(self));
    call.add(copies.bytes_to_ags(array + index, count));
    call.add(0);
    call.add(static_cast<std::intptr_t>(count));
    return finish(call, copies);
  }

  Word call_with_care(Word self, Words arguments) const {
    if (quirk_.quirk == Quirk::UsesPart) return call_with_part(self, arguments);
    if (quirk_.quirk == Quirk::PutOff) close_commands(bridge_);
    if (quirk_.quirk == Quirk::Saves) {
      const bool has_slot = name_ == "SaveGameSlot" && !arguments.empty();
      note_save(bridge_,
                has_slot ? std::optional(static_cast<std::int32_t>(arguments[0])) : std::nullopt);
    }
    constexpr Word kPartsToIgnoreInSaves = 55;
    constexpr Word kPluginsPart = 0x2000;
    if (quirk_.quirk == Quirk::SetsOption && arguments.size() == 2 &&
        arguments[0] == kPartsToIgnoreInSaves) {
      // That part now holds all the scripts' state.
      return call(0, std::array{arguments[0], arguments[1] & ~kPluginsPart});
    }
    const Word result = call(self, arguments);
    if (quirk_.quirk == Quirk::ChangesEncoding) bridge_.follow_encoding();
    return result;
  }

  Bridge& bridge_;
  std::string name_;
  void* address_;
  bool is_of_plugin_;
  bool is_variadic_;
  ApiQuirk quirk_;
  BoundType result_;
  std::optional<BoundType> object_;
  std::vector<BoundType> parameters_;
  Formats formats_;
};

template <typename Callable>
void bind_callable(Bridge& bridge, const bundle::External& external, Callable callable) {
  raw::Signature signature{BoundType{external.value}.script_type(), {}, external.is_variadic};
  for (const auto& parameter : external.parameters)
    signature.parameters.push_back(BoundType{parameter}.script_type());
  raw::NativeFunction function =
      bridge.engine.context().make_function(std::move(signature), std::move(callable));
  function.is_method = external.object.has_value();
  raw::bind_import(bridge.engine, external.name, std::move(function));
}

// Our library formats, but knows of no translations. Says whether it was such a function.
bool bind_formatter(Bridge& bridge, const bundle::External& external) {
  raw::Context& context = bridge.engine.context();
  if (external.name == "String::Format^101") {
    bind_callable(bridge, external,
                  [&context, formats = Formats(bridge, true)](Word, Words arguments) -> Word {
                    return context.new_string(formats.fill(arguments[0], arguments.subspan(1)));
                  });
  } else if (external.name == "StrFormat^102") {
    bind_callable(
        bridge, external,
        [&context, formats = Formats(bridge, true)](Word, Words arguments) -> Word {
          constexpr std::size_t kLongestOldString = 199;
          const std::string text =
              formats.fill(arguments[1], arguments.subspan(2)).substr(0, kLongestOldString);
          context.text_at(arguments[0]);  // It refuses null.
          std::memcpy(context.memory_at(arguments[0]), text.c_str(), text.size() + 1);
          return 0;
        });
  } else if (external.name == "AbortGame^101") {
    bind_callable(bridge, external,
                  [formats = Formats(bridge, true)](Word, Words arguments) -> Word {
                    throw_error(Problem::Aborted, formats.fill(arguments[0], arguments.subspan(1)));
                  });
  } else {
    return false;
  }
  return true;
}

// Says whether AGS's own VM would take the function's text for a format, though it has no "...".
bool bind_as_variadic(Bridge& bridge, bundle::External external) {
  const std::string name(SymbolName(external.name).bare);
  if (external.is_variadic || quirk_of(name).quirk != Quirk::Formats) return false;
  void* address = bridge.ags.address_of(
      external.object
          ? fmt::format("{}^{}", name, external.parameters.size() + Arity::kVariadicMark)
          : name);
  if (address == nullptr) return false;
  external.is_variadic = true;
  ForeignFunction function(bridge, external, address, false);
  external.is_variadic = false;
  bind_callable(bridge, external, std::move(function));
  return true;
}

[[noreturn]] void refuse_function(const bundle::External& external, const std::string& reason) {
  throw_error(Problem::UnresolvedImport,
              fmt::format("the scripts use '{}', but {}", external.name, reason));
}

// Up to 3.6.2.16, AGS's engine makes the restart point at once, when the running script could not
// be saved. This does as later ones do. Says whether it has.
bool bind_restart_point(Bridge& bridge, const bundle::External& external) {
  if (SymbolName(external.name).bare != "SetRestartPoint" ||
      !bridge.ags.version().starts_with("3.6.2."))
    return false;
  const auto save =
      reinterpret_cast<void (*)(int, const char*, int)>(bridge.ags.address_of("SaveGameSlot"));
  bind_callable(bridge, external, [&bridge, save](Word, Words) {
    constexpr int kRestartSlot = 999, kNoPicture = -1;
    note_save(bridge, kRestartSlot);
    save(kRestartSlot, "Restart Game Auto-Save", kNoPicture);
    return Word{0};
  });
  return true;
}

std::vector<std::string> missing_among(AgsEngine ags, std::span<const std::string> plugins) {
  std::vector<std::string> missing;
  const auto is_loaded = reinterpret_cast<bool (*)(const char*)>(
      plugins.empty() ? nullptr : ags.address_of("Game::IsPluginLoaded"));
  for (const std::string& plugin : plugins) {
    if (is_loaded != nullptr && !is_loaded(plugin.c_str())) missing.push_back(plugin);
  }
  return missing;
}

}  // namespace

void bind_function(Bridge& bridge, const bundle::External& external,
                   std::span<const std::string> plugins) {
  const std::string name(SymbolName(external.name).bare);
  if (bind_formatter(bridge, external) || bind_as_variadic(bridge, external)) return;
  if (is_library_import(bridge.engine, external.name) && quirk_of(name).quirk != Quirk::FromAgs)
    return;
  if (name.starts_with("Dictionary::") || name.starts_with("Set::") ||
      external.parameters.size() + 2 > kMostWords) {
    refuse_function(external, "ccscript's VM cannot pass that on");
  }
  if (bind_restart_point(bridge, external)) return;

  void* address = bridge.ags.address_of(external.name);
  if (address == nullptr) address = bridge.ags.address_of(name);
  const std::vector<std::string> missing = missing_among(bridge.ags, plugins);
  if (missing.empty()) {
    if (address == nullptr) {
      refuse_function(external, fmt::format("neither AGS's engine {} nor a plugin has it",
                                            bridge.ags.version()));
    }
    return bind_callable(bridge, external,
                         ForeignFunction(bridge, external, address, !plugins.empty()));
  }
  if (address == nullptr || missing.size() < plugins.size()) {
    refuse_function(external,
                    fmt::format("the plugin {}, which {} it, is not loaded", missing.front(),
                                plugins.size() == 1 ? "has" : "may have"));
  }
  // For some plugins AGS's engine has placeholders. They do nothing, and only its own VM can call
  // them.
  bind_callable(bridge, external, [](Word, Words) { return Word{0}; });
}

}  // namespace ccs::plugin
