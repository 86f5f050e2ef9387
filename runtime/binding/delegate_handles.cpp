// The functions beneath ccs::Delegate.
#include "ccscript/delegate.h"
#include "runtime/binding/bound_names.h"
#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"

namespace ccs::detail {

void bind_delegate(Engine& engine, TypeKey key, std::string_view name, Signature signature) {
  Host& host = Host::of(engine);
  require_free_name(host, name);
  host.declarations.delegates.push_back(
      {key, checked_name(name), std::move(signature), host.binding_owner});
}

bool is_delegate(const Object& object) {
  return object && object.anchor()->host->delegates.is_delegate(object.anchor()->object);
}

Object delegate_at(Host& host, Word delegate) {
  if (delegate != 0 && !host.delegates.is_delegate(delegate)) {
    throw_error(Problem::WrongType, "the host expects a delegate");
  }
  return Object(anchor_at(host, delegate, nullptr));
}

bool are_equal_delegates(const Object& a, const Object& b) {
  if (!a || !b) return !a && !b;
  const Host* host = a.anchor()->host;
  return host == b.anchor()->host &&
         host->delegates.are_equal(a.anchor()->object, b.anchor()->object);
}

std::optional<ModuleId> module_of_delegate(const Object& delegate) {
  if (!delegate) return std::nullopt;
  const Delegates& delegates = delegate.anchor()->host->delegates;
  const DelegateTarget* target = delegates.find(delegates.index_in(delegate.anchor()->object));
  if (target == nullptr || !target->module || delegates.is_gone(*target)) return std::nullopt;
  return ModuleId{*target->module};
}

Object object_of_delegate(const Object& delegate) {
  if (!delegate) return {};
  Host& host = *delegate.anchor()->host;
  const Address object = host.delegates.object_in(delegate.anchor()->object);
  return host.env.heap.is_unusable(object) ? Object() : Object(anchor_at(host, object, nullptr));
}

Target caller_of_delegate(const Object& delegate) {
  if (!delegate) return {};
  return {delegate.anchor()->host->link_of(nullptr), Target::kCallsDelegate, true};
}

}  // namespace ccs::detail
