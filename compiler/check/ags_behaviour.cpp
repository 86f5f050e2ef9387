// Code that AGS's compilers accept and get wrong. Each rule warns only where the mistake shows.
#include <limits>
#include <unordered_set>

#include "compiler/check/ags_truth.h"
#include "compiler/check/flow.h"
#include "compiler/check/functions.h"
#include "compiler/check/portability.h"
#include "compiler/check/uses.h"

namespace ccs::compiler {
namespace {

// ---- The ends of functions and switches

// The `break` whose jump is the block's last instruction in AGS 3, or null.
const checked::Statement* final_break(const checked::Block& block) {
  for (const checked::Statement& statement : block.statements) {
    if (std::holds_alternative<checked::Declare>(statement.form)) return nullptr;
  }
  const checked::Statement* last = block.statements.last;
  if (last == nullptr || std::holds_alternative<checked::Break>(last->form)) return last;
  if (const auto* inner = std::get_if<checked::Block>(&last->form)) return final_break(*inner);
  const auto* choice = std::get_if<checked::If>(&last->form);
  return choice != nullptr ? final_break(choice->branches.last->body) : nullptr;
}

// A comparison that fails leaves 0 in place of the switch's value, and no case may want that.
bool matches_nothing_again(const checked::Switch& selection) {
  for (const checked::Case& entry : selection.cases) {
    const auto* literal = entry.value != nullptr ? entry.value->as<checked::Literal>() : nullptr;
    if (literal == nullptr || literal->bits == 0) return false;
  }
  const checked::Statement* last = selection.cases.last->body.statements.last;
  const auto* choice = last != nullptr ? std::get_if<checked::If>(&last->form) : nullptr;
  if (choice == nullptr || choice->branches.size > 1) return false;
  const checked::Branch& branch = *choice->branches.first;
  const auto* test = branch.condition->as<checked::Binary>();
  return test != nullptr && compares(test->opcode) && !flow_of(branch.body).finishes;
}

// After such a jump AGS 3 adds none of its own, and the tests of the cases come next.
void check_switches(Context& context, const checked::Block& block) {
  for (const checked::Statement& statement : block.statements) {
    for_each_block(statement, [&](const checked::Block& inner) { check_switches(context, inner); });
    const auto* selection = std::get_if<checked::Switch>(&statement.form);
    if (selection == nullptr) continue;
    const checked::Statement* jump = nullptr;
    for (const checked::Case& entry : selection->cases) {
      if (!entry.body.statements.empty()) jump = final_break(entry.body);
    }
    if (jump == nullptr) continue;
    const checked::Block& last = selection->cases.last->body;
    if (!flow_of(last).finishes || matches_nothing_again(*selection)) continue;
    context.warn(Unportable::RepeatedSwitch,
                 last.statements.empty() ? Range{last.end, last.end + 1} : jump->range);
  }
}

// ---- Values

bool is_this_pointer(const checked::Value& value) {
  const auto* retyped = value.as<checked::Retyped>();
  return retyped != nullptr && retyped->operand->as<checked::ThisPlace>() != nullptr;
}

class BehaviourChecker {
 public:
  using Role = ValueUse::Role;

  explicit BehaviourChecker(Context& context) : context_(context), uses_(context.unit.functions) {
    for (const std::vector<ValueUse>& list : uses_.lists()) {
      for (const ValueUse& use : list) note_escape(use);
    }
  }

  void run() {
    check_truth_values(context_, uses_);
    for (std::size_t i = 0; i < uses_.lists().size(); ++i) {
      const checked::FunctionBody& body = context_.unit.functions[i];
      if (const Flow flow = flow_of(body.block); flow.finishes && flow.returns) {
        context_.warn(Unportable::MissingRet, {body.block.end, body.block.end + 1},
                      body.function->name);
      }
      check_switches(context_, body.block);
      for (const ValueUse& use : uses_.lists()[i]) check_value(body, use);
      if (is_constructor(context_, *body.function)) check_constructor(uses_.lists()[i]);
    }
  }

 private:
  void check_value(const checked::FunctionBody& body, const ValueUse& use) {
    const checked::Value& value = *use.value;
    if (const auto* global = value.as<checked::GlobalPlace>()) {
      check_use_above_definition(context_, *global->variable, value.range);
    } else if (const auto* element = value.as<checked::ElementPlace>()) {
      check_index(*element, value.type->size);
    } else if (const auto* cast = value.as<checked::Retyped>()) {
      const auto* made = cast->operand->as<checked::Unary>();
      if (made != nullptr && made->opcode == Opcode::CreateString)
        context_.warn(Unportable::TextCast, value.range);
    } else if (const auto* local = value.as<checked::LocalPlace>()) {
      if (use.role == Role::Target && local->variable->index < body.parameters.size() &&
          value.type->size < kWordSize) {
        context_.warn(Unportable::NarrowParameter, value.range, value.type->name);
      }
      if (value.type->is(TypeKind::TextBuffer) && mentioned_.insert(local->variable).second)
        check_first_mention(use, *local->variable);
    }
    if (use.role == Role::Target && value.type->is(TypeKind::TextBuffer))
      context_.warn(Unportable::TextAssignment, value.range);
  }

  void check_index(const checked::ElementPlace& element, std::uint32_t size) {
    const auto* index = element.index->as<checked::Literal>();
    if (index == nullptr || !element.array->type->is(TypeKind::DynamicArray)) return;
    const std::int64_t offset = std::int64_t{index->bits} * size;
    if (offset > std::numeric_limits<std::int32_t>::max() && static_cast<std::int32_t>(offset) >= 0)
      context_.warn(Unportable::WrappingIndex, element.index->range);
  }

  // A function that takes a plain `string` fills it, unless it appends. In a loop, a later
  // statement may have run first.
  void check_first_mention(const ValueUse& use, const LocalVariable& variable) {
    const bool is_filled = use.role == Role::Argument && use.wanted != nullptr &&
                           use.wanted->is(TypeKind::OldString) && use.receiver->name != "StrCat";
    if (!is_filled && use.loops == 0)
      context_.warn(Unportable::UnclearedText, use.value->range, variable.name);
  }

  // Notes the pointers that may be stored somewhere, or given to a function that does so.
  void note_escape(const ValueUse& use) {
    const auto* local = use.value->as<checked::LocalPlace>();
    if (local == nullptr || !local->variable->type->is_handle() || use.role == Role::Condition)
      return;
    const bool is_read = use.role == Role::Base
                             ? use.whole->as<checked::FieldPlace>() != nullptr
                             : use.role == Role::Operand && use.whole->type->is(TypeKind::Integer);
    if (!is_read) escaping_.insert(local->variable);
  }

  // Nothing holds a new object yet, so the first local to drop it frees it, unless it was stored.
  void check_constructor(const std::vector<ValueUse>& uses) {
    const ValueUse* in_own_local = nullptr;
    for (const ValueUse& use : uses) {
      if (!is_this_pointer(*use.value) || use.role == Role::Condition ||
          (use.role == Role::Operand && use.whole->type->is(TypeKind::Integer))) {
        continue;
      }
      const Symbol* holder = use.role == Role::Stored ? use.receiver : uses_.parameter_of(use);
      if (holder == nullptr || holder->kind != SymbolKind::Local || escaping_.contains(holder) ||
          !holder->type->is(TypeKind::Pointer)) {
        return;
      }
      if (use.role == Role::Stored) {
        in_own_local = &use;
      } else if (in_own_local == nullptr) {
        return context_.warn(Unportable::FreedInConstructor, use.value->range, use.receiver->name);
      }
    }
    if (in_own_local == nullptr) return;
    context_.warn(Unportable::FreedInConstructor, in_own_local->value->range,
                  in_own_local->receiver->name);
  }

  Context& context_;
  FileUses uses_;
  std::unordered_set<const Symbol*> escaping_;
  std::unordered_set<const Symbol*> mentioned_;
};

}  // namespace

void check_behaviour_in_ags(Context& context) { BehaviourChecker(context).run(); }

// Until AGS 4 reaches the definition, a variable that was imported has the offset 0.
void check_use_above_definition(Context& context, const Symbol& symbol, Range use) {
  const auto* global = symbol.as<Global>();
  if (global != nullptr && !global->has(kAnyImport) && global->offset != 0 &&
      global->location.source == &context.unit.source && global->location.range.begin > use.begin) {
    context.warn(Unportable::AboveDefinition, use, global->name);
  }
}

}  // namespace ccs::compiler
