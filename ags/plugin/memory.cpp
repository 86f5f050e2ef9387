#include "ags/plugin/memory.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "support/diagnostics.h"

namespace ccs::plugin {
namespace {

using bundle::Request;
using Role = bundle::External::Role;
using ValueKind = bundle::ForeignType::Kind;

template <typename Number>
Number number_at(const void* place) {
  Number number{};
  std::memcpy(&number, place, sizeof number);
  return number;
}

// Most lie in memory as the header declares them. The rest are left to the stub.
class Access {
 public:
  Access(Bridge& bridge, const bundle::External& external)
      : bridge_(bridge),
        variable_(external.variable),
        writes_(external.role == Role::Write),
        value_(bridge.values.bind(external.value)),
        size_(value_.script_type().size()) {
    if (value_.script_type().is_handle()) return;
    // AGS 3 keeps a character as it always has, for the sake of plugins, but a write has effects.
    const bool is_character = external.object && external.object->lineage.front() == "Character";
    if (is_character && (writes_ || !bridge.ags.version().starts_with("3.6"))) {
      read_request_ = size_ == 1   ? Request::ReadChar
                      : size_ == 2 ? Request::ReadShort
                                   : Request::ReadInt;
    } else if (size_ == sizeof(Word) && (variable_ == "game" || variable_ == "system")) {
      read_request_ = variable_ == "game" ? Request::ReadGame : Request::ReadSystem;
    }
  }

  bool asks_stub() const { return read_request_ != Request::Done; }

  // The arguments are an object unless there is a variable, an offset, and a value for a write.
  Word operator()(Word /*self*/, std::span<const Word> arguments) {
    const Word object = variable_.empty() ? arguments[0] : 0;
    const Word offset = arguments[variable_.empty() ? 1 : 0];
    if (asks_stub()) return ask_stub(object, offset, arguments.back());
    char* const place = start_of(object) + offset;
    if (!writes_) return read(place, offset);
    if (variable_ != "mouse") std::memcpy(place, &arguments.back(), size_);
    return 0;
  }

 private:
  char* start_of(Word object) {
    if (!variable_.empty()) return epoch_ == bridge_.address_epoch ? address_ : look_up();
    // A script can make a plugin's struct itself.
    return static_cast<char*>(bridge_.proxies.is_proxy(object)
                                  ? bridge_.proxies.object_of(object)
                                  : bridge_.engine.context().memory_at(object));
  }

  // A room's names exist only while it is loaded.
  char* look_up() {
    address_ = static_cast<char*>(bridge_.ags.address_of(variable_));
    if (address_ == nullptr) {
      throw_error(
          Problem::UnresolvedImport,
          fmt::format("AGS's engine has no '{}'; does the packed game have it?", variable_));
    }
    if (variable_ == "mouse") address_ += sizeof(void*);  // It has virtual functions.
    is_array_of_characters_ = variable_ == "character";
    epoch_ = bridge_.address_epoch;
    return address_;
  }

  Word read(char* place, Word offset) const {
    if (value_.kind == ValueKind::Embedded) {
      // The real struct is larger than the header's.
      void* object = is_array_of_characters_
                         ? bridge_.ags.character(static_cast<int>(offset / value_.size))
                         : place;
      return bridge_.proxies.wrap_and_keep(object, *value_.proxy);
    }
    if (value_.is_handle()) {
      void* object = bridge_.ags.object_with(number_at<std::int32_t>(place));
      if (value_.proxy != nullptr && value_.dimensions == 0)
        return bridge_.proxies.wrap_and_keep(object, *value_.proxy);
      return bridge_.values.from_ags(reinterpret_cast<std::intptr_t>(object), value_);
    }
    if (value_.kind == ValueKind::Buffer) return bridge_.values.lend_buffer(place);
    if (value_.kind == ValueKind::Text) return bridge_.engine.context().new_string(place);
    if (size_ == 2) return static_cast<Word>(number_at<std::int16_t>(place));
    return size_ == 1 ? number_at<std::uint8_t>(place) : number_at<Word>(place);
  }

  Word ask_stub(Word object, Word offset, Word value) const {
    StubRequest request{writes_ ? static_cast<Request>(static_cast<int>(read_request_) + 1)
                                : read_request_};
    auto* word = request.words.begin();
    *word++ = static_cast<std::intptr_t>(offset / size_);
    if (object != 0) *word++ = reinterpret_cast<std::intptr_t>(bridge_.proxies.object_of(object));
    *word = static_cast<std::intptr_t>(value);
    request.awaited = {value_.kind == ValueKind::Float ? raw::ScriptType::Kind::Float
                                                       : raw::ScriptType::Kind::Int};
    request.task = bridge_.engine.context().suspend(request.awaited);
    bridge_.request = request;
    return 0;
  }

  Bridge& bridge_;
  std::string variable_;
  bool writes_;
  BoundType value_;
  std::uint32_t size_;
  Request read_request_ = Request::Done;
  char* address_ = nullptr;
  std::uint64_t epoch_ = 0;
  bool is_array_of_characters_ = false;
};

}  // namespace

void bind_access(Bridge& bridge, const bundle::External& external) {
  using Arguments = std::span<const Word>;
  using enum raw::ScriptType::Kind;
  const auto bind = [&](raw::Signature signature, auto callable, bool may_suspend) {
    raw::NativeFunction function =
        bridge.engine.context().make_function(std::move(signature), std::move(callable));
    function.may_suspend = may_suspend;
    raw::bind_import(bridge.engine, external.name, std::move(function));
  };
  Proxies& proxies = bridge.proxies;
  const Role role = external.role;
  if (role == Role::Hold || role == Role::Unhold) {
    return bind(
        {{Void}, {{Anything}}},
        [&proxies, role](Word, Arguments arguments) {
          role == Role::Hold ? proxies.hold(arguments[0]) : proxies.unhold(arguments[0]);
          return Word{0};
        },
        false);
  }
  if (role == Role::Assign || role == Role::AssignArray) {
    return bind(
        {{Void}, {{Int}, {Anything}}},
        [&proxies, role](Word, Arguments arguments) {
          proxies.assign(arguments[0], arguments[1], role == Role::AssignArray);
          return Word{0};
        },
        false);
  }
  if (role == Role::GiveBack) {
    return bind(
        {{Void}, {{Int}}},
        [&bridge](Word, Arguments) {
          bridge.values.give_buffer_back();
          return Word{0};
        },
        false);
  }
  const Access access(bridge, external);
  const raw::ScriptType value = BoundType{external.value}.script_type();
  raw::Signature signature{value.is_handle() || value.kind == Float ? value : raw::ScriptType{Int},
                           {{Int}}};
  if (external.object) signature.parameters.insert(signature.parameters.begin(), {Anything});
  if (role == Role::Write) signature.parameters.push_back(signature.result);
  bind(std::move(signature), access, access.asks_stub());
}

}  // namespace ccs::plugin
