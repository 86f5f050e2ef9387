// The host's reference to a script's delegate: a function, or a method with its object.
//
//   ccs::Delegate<void(int, int)> click;
//   engine.bind("OnClick(handler)", [&](decltype(click) handler) { click = handler; });
//   click(x, y).check();
//
// It crosses to script and back as any other type does, and script_header() declares a delegate
// type for each signature. It keeps its object alive, but not its module.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "ccscript/engine.h"

namespace ccs {
namespace detail {

bool is_delegate(const Object& object);
Object delegate_at(Context& context, Word delegate);
bool are_equal_delegates(const Object& a, const Object& b);
std::optional<ModuleId> module_of_delegate(const Object& delegate);
Object object_of_delegate(const Object& delegate);
// A function whose first argument is the delegate to call. It is empty for null.
Target caller_of_delegate(const Object& delegate);

}  // namespace detail

template <typename Signature>
class Delegate;

template <typename R, typename... Parameters>
class Delegate<R(Parameters...)> : public Object {
 public:
  Delegate() = default;
  Delegate(std::nullptr_t) {}
  // Null unless the object is a delegate. Its signature is not checked: calling it with the wrong
  // one is memory-safe, but the values are meaningless.
  explicit Delegate(Object object)
      : Object(detail::is_delegate(object) ? std::move(object) : Object()) {}

  // operator() and start() fail as ScriptFunction's do, and with "stale-handle" for a null
  // delegate. After a reload they call the function of the same name. They fail with
  // "stale-delegate" if that function is missing or has another signature, or if its module is
  // gone.
  Result<R> operator()(Parameters... arguments) const {
    return caller()(*this, std::forward<Parameters>(arguments)...);
  }
  Result<Progress<R>> start(Parameters... arguments) const {
    return caller().start(*this, std::forward<Parameters>(arguments)...);
  }

  // The function's module. Empty for a null delegate, a host function, or a module that is gone.
  std::optional<ModuleId> module() const { return detail::module_of_delegate(*this); }
  // The method's object, or null if the delegate holds no method.
  Object object() const { return detail::object_of_delegate(*this); }

  // Whether both have the same function and object, as in script.
  bool operator==(const Delegate& other) const { return detail::are_equal_delegates(*this, other); }

 private:
  auto caller() const {
    return ScriptFunction<R(const Object&, Parameters...)>(detail::caller_of_delegate(*this));
  }
};

namespace detail {

template <typename R, typename... Ps>
struct Convert<Delegate<R(Ps...)>> : Convert<Object> {
  static constexpr ScriptType kType{Kind::Delegate, kTypeKey<Delegate<R(Ps...)>>, 0,
                                    signature_of<R, Ps...>};
  static Delegate<R(Ps...)> from(Context& context, Word word) {
    return Delegate<R(Ps...)>(delegate_at(context, word));
  }
};

}  // namespace detail

// Gives the signature a name in script_header(). Without one it is named after its types, as
// Delegate_void_int. Scripts can pass delegates of their own types in either case.
template <typename Signature>
void bind_delegate(Engine& engine, std::string_view name) {
  constexpr raw::ScriptType kType = detail::Convert<Delegate<Signature>>::kType;
  raw::bind_delegate(engine, kType.key, name, kType.delegate_signature());
}

}  // namespace ccs
