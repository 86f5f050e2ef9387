// The functions beneath ccs::Delegate.
#include "ccscript/delegate.h"
#include "runtime/binding/context.h"
#include "runtime/binding/faults.h"

namespace ccs::detail {

bool is_delegate(const Object& object) {
  return object &&
         control_block_of(object).context->delegates.is_delegate(control_block_of(object).object);
}

Object delegate_at(Context& context, Word delegate) {
  if (delegate != 0 && !BindingContext::of(context).delegates.is_delegate(delegate)) {
    throw_error(Problem::WrongType, "the host expects a delegate");
  }
  return Object(context.control_block(delegate, nullptr));
}

bool are_equal_delegates(const Object& a, const Object& b) {
  if (!a || !b) return !a && !b;
  const BindingContext* context = control_block_of(a).context;
  return context == control_block_of(b).context &&
         context->delegates.are_equal(control_block_of(a).object, control_block_of(b).object);
}

std::optional<ModuleId> module_of_delegate(const Object& delegate) {
  if (!delegate) return std::nullopt;
  const Delegates& delegates = control_block_of(delegate).context->delegates;
  const DelegateTarget* target =
      delegates.find(delegates.index_in(control_block_of(delegate).object));
  if (target == nullptr || !target->module || delegates.is_gone(*target)) return std::nullopt;
  return ModuleId{*target->module};
}

Object object_of_delegate(const Object& delegate) {
  if (!delegate) return {};
  BindingContext& context = *control_block_of(delegate).context;
  const Address object = context.delegates.object_in(control_block_of(delegate).object);
  return context.env.heap.is_unusable(object) ? Object()
                                              : Object(context.control_block(object, nullptr));
}

Target caller_of_delegate(const Object& delegate) {
  if (!delegate) return {};
  return {control_block_of(delegate).context->modules.engine_lifetime(), Target::kCallsDelegate,
          true};
}

}  // namespace ccs::detail
