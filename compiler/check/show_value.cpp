#include "compiler/check/show_value.h"

#include <vector>

#include "ccscript/console_compiler.h"

namespace ccs::compiler {
namespace {

// These keep the code and the line short, also for objects that refer to each other.
constexpr int kDeepest = 3;
constexpr int kMostFields = 200;
constexpr std::int32_t kMostElements = 100;

}  // namespace

ValueShower::ValueShower(Context& context)
    : context_(context),
      show_text_(import_function(ConsoleCompiler::kShowText)),
      show_int_(import_function(ConsoleCompiler::kShowInt)),
      show_float_(import_function(ConsoleCompiler::kShowFloat)),
      show_string_(import_function(ConsoleCompiler::kShowString)),
      show_object_(import_function(ConsoleCompiler::kShowObject)) {}

void ValueShower::show_line(const Value* value, Statements& out) {
  range_ = value->range;
  fields_left_ = kMostFields;
  if (value->is_error() || value->type->is(TypeKind::Void))
    return append(checked::Evaluate{value}, out);

  Statements line{};
  if (!value->type->is_block()) {
    show(declare_local(value, line), 0, line);
  } else if (value->has_effects) {
    // No local can hold it, and each field would work it out again.
    append(checked::Evaluate{value}, line);
    write(fmt::format("<{}>", *value->type), line);
  } else {
    show(value, 0, line);
  }
  write("\n", line);
  append(checked::Block{line, range_.begin}, out);
}

void ValueShower::show(const Value* value, int depth, Statements& out) {
  const Type& type = *value->type;
  Statements if_true{};
  Statements if_false{};
  if (type.name == "bool") {
    write("true", if_true);
    write("false", if_false);
    branch(value, if_true, if_false, out);
  } else if (type.is_number()) {
    call(type.is(TypeKind::Float) ? show_float_ : show_int_, value, out);
  } else if (type.is(TypeKind::Struct)) {
    show_struct(value, type, depth, out);
  } else if (type.is(TypeKind::Array)) {
    show_elements(value, depth, out);
  } else {
    show_referred(value, depth, if_true);
    write("null", if_false);
    branch(value, if_true, if_false, out);
  }
}

void ValueShower::show_referred(const Value* value, int depth, Statements& out) {
  const Type& type = *value->type;
  if (type.is_text()) {
    call(show_string_, value, out);
  } else if (type.is(TypeKind::DynamicArray)) {
    show_elements(value, depth, out);
  } else if (type.is_delegate()) {
    write(fmt::format("<{}>", type), out);
  } else if (type.is(TypeKind::Pointer)) {
    const Type& target = context_.definition_of(*type.element);
    if (has_any(target.qualifiers, Qualifier::Builtin | Qualifier::ManagedBase) ||
        !target.complete) {
      call(show_object_, value, out);
    } else {
      show_struct(value, target, depth, out);
    }
  }
}

void ValueShower::show_struct(const Value* object, const Type& type, int depth, Statements& out) {
  std::vector<const Type*> lineage;
  for (const Type* ancestor = &type; ancestor != nullptr; ancestor = ancestor->parent) {
    lineage.insert(lineage.begin(), ancestor);
  }
  write(fmt::format("{} {{", type), out);
  std::string_view separator;
  for (const Type* ancestor : lineage) {
    for (const Field& field : ancestor->fields) {
      if (depth >= kDeepest || --fields_left_ < 0)
        return write(fmt::format("{}...}}", separator), out);
      write(fmt::format("{}{}: ", std::exchange(separator, ", "), field.name), out);
      show(context_.value(checked::FieldPlace{object, &field}, field.type, range_), depth + 1, out);
    }
  }
  write("}", out);
}

void ValueShower::show_elements(const Value* array, int depth, Statements& out) {
  if (depth >= kDeepest) return write("[...]", out);
  const Type& type = *array->type;
  const auto number = [&](std::int32_t bits) { return context_.literal(bits, &kIntType, range_); };
  const auto apply = [&](Opcode opcode, const Value* left, const Value* right) {
    return context_.value(checked::Binary{opcode, left, right}, &kIntType, range_);
  };
  const Value* length =
      type.is(TypeKind::Array)
          ? number(static_cast<std::int32_t>(type.count))
          : context_.value(
                checked::AttributeAccess{context_.unit.totals.array_length, array, nullptr},
                &kIntType, range_);

  write("[", out);
  const Value* index = declare_local(number(0), out);
  Statements separate{};
  write(", ", separate);
  Statements stop{};
  write("...", stop);
  append(checked::Break{}, stop);

  Statements body{};
  branch(index, separate, {}, body);
  branch(apply(Opcode::IsEqual, index, number(kMostElements)), stop, {}, body);
  show(context_.value(checked::ElementPlace{array, index}, type.element, range_), depth + 1, body);
  const Value* step = context_.value(
      checked::Update{Opcode::AddReg, false, false, index, number(1)}, &kVoidType, range_);
  append(
      checked::Loop{
          apply(Opcode::LessThan, index, length), step, {body, range_.begin}, false, range_.begin},
      out);
  write("]", out);
}

const Function* ValueShower::import_function(std::string_view name) {
  Function function{{SymbolKind::Function, name, &kVoidType}};
  function.id = context_.new_symbol_id();
  function.has_bare_link_name = true;
  return context_.make(function);
}

void ValueShower::call(const Function* function, const Value* argument, Statements& out) {
  const std::span<const Value*> arguments = context_.unit.arena.make_array<const Value*>(1);
  arguments[0] = argument;
  append(checked::Evaluate{context_.value(checked::Call{function, nullptr, arguments}, &kVoidType,
                                          range_)},
         out);
}

void ValueShower::write(std::string_view text, Statements& out) {
  call(show_text_,
       context_.value(checked::Text{context_.unit.arena.copy(text)}, &kConstStringType, range_),
       out);
}

const checked::Value* ValueShower::declare_local(const Value* value, Statements& out) {
  const LocalVariable* variable = context_.make(
      LocalVariable{{SymbolKind::Local, "shown", value->type, Qualifier::None, context_.at(range_)},
                    context_.function->variable_count++});
  append(checked::Declare{variable, value}, out);
  return context_.value(checked::LocalPlace{variable}, value->type, range_);
}

void ValueShower::branch(const Value* condition, const Statements& if_true,
                         const Statements& if_false, Statements& out) {
  checked::If node{};
  node.branches.append(
      context_.make(checked::Branch{condition, {if_true, range_.begin}, range_, nullptr}));
  node.branches.append(
      context_.make(checked::Branch{nullptr, {if_false, range_.begin}, range_, nullptr}));
  append(node, out);
}

void ValueShower::append(const checked::Statement::Form& form, Statements& out) {
  out.append(context_.make(checked::Statement{form, range_, nullptr}));
}

}  // namespace ccs::compiler
