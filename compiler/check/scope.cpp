#include "compiler/check/scope.h"

namespace ccs::compiler {
namespace {

void check_hiding(Context& context, const syntax::Name& name) {
  const Local* outer = name.identifier->local;
  const Symbol* hidden = outer != nullptr ? outer->symbol : name.identifier->global;
  if (hidden == nullptr || hidden->type->is_error() || !is_visible(context, *hidden, name.range)) {
    return;
  }
  const bool taken = outer != nullptr
                         ? outer->scope == context.function->scope
                         : hidden->kind == SymbolKind::Type || hidden->kind == SymbolKind::Constant;
  if (taken || !context.has(Feature::Shadowing)) report_redefinition(context, name, *hidden);
}

}  // namespace

bool is_declared_by(const Context& context, Location declaration, Range use) {
  return declaration.source != &context.unit.source || declaration.range.begin <= use.begin;
}

bool is_usable_at(const Context& context, const Symbol& symbol, Range use) {
  if (!context.has(Feature::LaterFunctions)) return is_declared_by(context, symbol.location, use);
  return symbol.kind == SymbolKind::Function || is_visible(context, symbol, use);
}

void report_redefinition(Context& context, const syntax::Name& name, const Symbol& earlier) {
  context.report(Problem::Redefinition, name.range, "'{}' is already declared", earlier)
      .note(earlier.location, "the earlier declaration is here");
}

void declare_global(Context& context, const syntax::Name& name, const Symbol* symbol) {
  context.note_declared(*symbol);
  if (const Symbol* earlier = name.identifier->global) {
    report_redefinition(context, name, *earlier);
  } else {
    name.identifier->global = symbol;
  }
}

const Symbol* find_own_member(const Context& context, const Type& owner, std::string_view name) {
  const MemberEntry* entry = context.unit.members.find({owner.id, name.data()});
  return entry != nullptr ? entry->symbol : nullptr;
}

const Symbol* find_member(const Context& context, const Type& owner, std::string_view name,
                          const Range* use) {
  for (const Type* type = &context.definition_of(owner); type != nullptr; type = type->parent) {
    const Symbol* member = find_own_member(context, *type, name);
    if (member != nullptr && (use == nullptr || is_visible(context, *member, *use))) return member;
  }
  return nullptr;
}

void set_member(Context& context, const Symbol* member) {
  if (member->kind != SymbolKind::Function) context.note_declared(*member);
  const MemberEntry entry{{member->owner->id, member->name.data()}, member};
  context.unit.members.edit(entry.key, [&] { return entry; }) = entry;
}

bool check_new_member(Context& context, const Type& owner, const syntax::Name& name) {
  const Symbol* earlier = find_member(context, owner, name.text());
  if (earlier != nullptr) report_redefinition(context, name, *earlier);
  return earlier == nullptr;
}

LocalScope::LocalScope(Context& context, std::uint32_t end)
    : context_(context),
      end_(end),
      first_local_(context.function->locals.size()),
      frame_size_(context.function->frame_size) {
  ++context.function->scope;
}

void LocalScope::close() {
  FunctionState& function = *context_.function;
  for (; function.locals.size() > first_local_; function.locals.pop_back()) {
    const Local& local = *function.locals.back();
    local.name->local = local.hidden;
    if (context_.index != nullptr) {
      context_.index->locals.push_back({{local.symbol->location.range.end, end_}, local.symbol});
    }
    if (!local.is_used && !local.symbol->type->is_error()) {
      context_.report(Problem::UnusedVariable, local.symbol->location.range, "'{}' is never used",
                      *local.symbol);
    }
  }
  function.frame_size = frame_size_;
  --function.scope;
}

Local& declare_local(Context& context, const syntax::Name& name, const Symbol* symbol) {
  const std::size_t errors = context.reporter.error_count();
  check_hiding(context, name);
  context.note_declared(*symbol);
  Local* hidden = name.identifier->local;
  // Where two declarations clash, neither is also called unused.
  const bool clashes = context.reporter.error_count() > errors;
  if (clashes && hidden != nullptr) hidden->is_used = true;
  Local* local =
      context.make(Local{symbol, name.identifier, hidden, context.function->scope, clashes});
  name.identifier->local = local;
  context.function->locals.push_back(local);
  return *local;
}

}  // namespace ccs::compiler
