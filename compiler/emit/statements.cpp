// Statements and functions. Every jump goes forwards but the one that closes a loop, which is what
// AGS counts to find a script that hangs.
#include <vector>

#include "compiler/emit/emitter.h"

namespace ccs::compiler {
namespace {

using namespace checked;
using enum Register;

class StatementEmitter {
 public:
  explicit StatementEmitter(Emitter& emitter)
      : emitter_(emitter), code_(emitter.code), frame_(emitter.frame) {}

  void emit_contents(const Block& block) {
    for (const Statement& statement : block.statements) {
      code_.at(statement.range.begin);
      std::visit(*this, statement.form);
    }
  }

  void operator()(const Block& block) {
    const Frame::Mark scope = frame_.mark();
    emit_contents(block);
    frame_.close(scope);
  }

  void operator()(const Declare& node) {
    if (node.initial_value == nullptr) return frame_.declare_zeroed(*node.variable);
    emit_value(emitter_, *node.initial_value);
    frame_.declare_from_ax(*node.variable);
  }

  void operator()(const Evaluate& node) { emit_value(emitter_, *node.value); }

  void operator()(const If& node) {
    Label end;
    for (const Branch& branch : node.branches) {
      Label next;
      if (branch.condition != nullptr) {
        code_.at(branch.range.begin);
        emit_condition(emitter_, *branch.condition);
        code_.jump(Opcode::Jz, next);
      }
      (*this)(branch.body);
      if (branch.next != nullptr && code_.falls_through()) code_.jump(Opcode::Jmp, end);
      code_.bind(next);
    }
    code_.bind(end);
  }

  void operator()(const Loop& node) {
    Label start;
    Label step;
    Label end;
    code_.bind(start);
    if (node.condition == nullptr) {
      code_.mark_line(node.head);
    } else if (!node.tests_last) {
      test(*node.condition, Opcode::Jz, end);
    }

    // In a `do` loop, AGS's `continue` skips the test.
    const Exit outer_break = std::exchange(break_, {&end, frame_.mark()});
    const Exit outer_continue =
        std::exchange(continue_, {node.tests_last ? &start : &step, frame_.mark()});
    (*this)(node.body);
    break_ = outer_break;
    continue_ = outer_continue;

    code_.bind(step);
    if (node.tests_last) {
      test(*node.condition, Opcode::Jnz, start);
    } else {
      code_.at(node.step != nullptr ? node.step->range.begin : node.head);
      if (node.step != nullptr) emit_value(emitter_, *node.step);
      code_.jump(Opcode::Jmp, start);
    }
    code_.bind(end);
  }

  void operator()(const Switch& node) {
    std::vector<Label> bodies(node.cases.size);
    Label end;
    Label* otherwise = &end;
    emit_value(emitter_, *node.value);
    code_.emit(Opcode::RegToReg, AX, BX);
    Label* body = bodies.data();
    for (const Case& entry : node.cases) {
      if (entry.value != nullptr) {
        test_case(*node.value, entry, *body);
      } else {
        otherwise = body;
      }
      ++body;
    }
    code_.jump(Opcode::Jmp, *otherwise);

    const Exit outer_break = std::exchange(break_, {&end, frame_.mark()});
    body = bodies.data();
    for (const Case& entry : node.cases) {
      code_.bind(*body++);
      (*this)(entry.body);
    }
    break_ = outer_break;
    code_.bind(end);
  }

  void operator()(const Break& /*node*/) { frame_.jump_out(break_.scope, *break_.target); }
  void operator()(const Continue& /*node*/) { frame_.jump_out(continue_.scope, *continue_.target); }

  void operator()(const Return& node) {
    if (node.value != nullptr) {
      emit_value(emitter_, *node.value);
    } else {
      code_.emit(Opcode::LitToReg, AX, 0);
    }
    frame_.emit_return(node.value != nullptr ? *node.value->type : kVoidType);
  }

 private:
  struct Exit {
    Label* target;
    Frame::Mark scope;
  };

  void test(const Value& condition, Opcode jump, Label& target) {
    code_.at(condition.range.begin);
    emit_condition(emitter_, condition);
    code_.jump(jump, target);
  }

  // The value of the switch is in BX, and stays there.
  void test_case(const Value& subject, const Case& entry, Label& body) {
    const bool is_constant =
        entry.value->as<Literal>() != nullptr || entry.value->as<Text>() != nullptr;
    if (!is_constant) {
      code_.at(entry.value->range.begin);
      code_.push(BX);
      emitter_.keep(subject, entry.value);
    }
    emit_value(emitter_, *entry.value);
    if (!is_constant) code_.pop(BX);
    prepare_operands(code_, entry.comparison, *entry.value, AX, subject, BX);
    code_.emit(entry.comparison, AX, BX);
    code_.jump(Opcode::Jnz, body);
  }

  Emitter& emitter_;
  Assembler& code_;
  Frame& frame_;
  Exit break_{};
  Exit continue_{};
};

}  // namespace

void emit_function(Emitter& emitter, const FunctionBody& body) {
  Assembler& code = emitter.code;
  emitter.function = body.function;
  emitter.linkage.set_entry(*body.function, code.position());
  emitter.reflection.begin_function(*body.function, code.position());
  code.begin_function(body.function->location);
  if (body.no_loop_check) code.emit(Opcode::LoopCheckOff);

  const Frame::Mark whole = emitter.frame.mark();
  emitter.frame.enter(body);
  StatementEmitter statements(emitter);
  statements.emit_contents(body.block);
  // No other closing brace is a line: what it stands for cannot fail, and coverage would count it.
  code.at(body.block.end);
  if (code.falls_through()) statements(Return{nullptr});
  emitter.frame.close(whole);
  emitter.reflection.end_function(code.position());
}

}  // namespace ccs::compiler
