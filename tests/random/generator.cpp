// Why a program ends: loops are counted, and a function only calls those before it, as far as its
// budget of work allows. The exceptions are functions that burn a unit of the global `fuel` on
// entry, and return at once without it. Anything may call those, which is how recursion comes
// about.
#include "tests/random/generator.h"

#include <fmt/core.h>

#include <array>

#include "tests/random/grammar.h"
#include "tests/random/seeds.h"
#include "tests/random/writer.h"

namespace ccs::test {
namespace {

constexpr unsigned kDeepestNesting = 2;
constexpr unsigned kStepWork = 5;
constexpr unsigned kSmallStack = 4096;
constexpr std::array kRisks = {1'000'000U, 400U, 100U, 25U};

// A type, and the symbols of the grammar that stand for its values.
struct Type {
  std::string_view spelling;
  std::string_view expression;  // Never a constant.
  std::string_view argument;
  std::string_view variable;
};

constexpr Type kInt{"int", "int", "any_int", "int_variable"};
constexpr std::array kTypes = {
    kInt,
    kInt,
    kInt,
    kInt,
    Type{"short", "int", "any_int", "int_variable"},
    Type{"char", "int", "any_int", "int_variable"},
    Type{"float", "float", "any_float", "float_variable"},
    Type{"String", "text", "any_text", "text_variable"},
    Type{"Node*", "node", "node", "node_variable"},
};

// What a method can belong to, and the symbol for such an object.
struct Owner {
  std::string_view type;
  std::string_view symbol;
};
constexpr std::array kOwners = {Owner{}, Owner{}, Owner{}, Owner{"Pair", "pair"},
                                Owner{"Node", "node_owner"}};

struct Function {
  std::string name;
  std::size_t module;
  Type result = kInt;
  Owner owner{};
  std::vector<Type> parameters{};
  bool burns_fuel = false;
  unsigned nesting = kDeepestNesting + 1;  // With 0, it only returns an expression.
  unsigned work = 1;

  std::string parameter_list() const {
    std::string list = owner.type.empty() ? "" : fmt::format("this {}*", owner.type);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      list += fmt::format("{}{} p{}", list.empty() ? "" : ", ", parameters[i].spelling, i);
    }
    return list;
  }

  std::string call() const {
    std::string arguments;
    for (const Type& type : parameters) {
      arguments += fmt::format("{}${}", arguments.empty() ? "" : ", ", type.argument);
    }
    const std::string object = owner.type.empty() ? "" : fmt::format("${}.", owner.symbol);
    return fmt::format("{}{}({})", object, name, arguments);
  }
};

class Generator {
 public:
  explicit Generator(std::uint64_t seed)
      : dice_(seed),
        dialect_(dice_.one_in(2) ? Dialect::Ags3 : Dialect::Ags4),
        risk_(dice_.pick(kRisks)),
        options_(pick_options()) {}

  RandomProgram run() && {
    plan_functions();
    std::vector<SourceFile> files = {{"Game.ash", ""}, {"Other.asc", ""}, {"Game.asc", ""}};
    for (Function& function : functions_) {
      files[0].text += fmt::format("import {} {}({});\n", function.result.spelling, function.name,
                                   function.parameter_list());
      files[1 + function.module].text += define(function);
    }
    return {dialect_, options_, std::move(files)};
  }

 private:
  void plan_functions() {
    // The grammar makes delegates of it.
    functions_.push_back({.name = "stepper",
                          .module = dice_.below(2),
                          .parameters = {kInt},
                          .burns_fuel = true,
                          .nesting = dice_.below(kDeepestNesting + 1)});
    for (unsigned count = 3 + dice_.below(4); functions_.size() < count;) {
      Function function{fmt::format("f{}", functions_.size()), dice_.below(2), dice_.pick(kTypes),
                        dice_.pick(kOwners)};
      function.parameters.resize(dice_.below(dice_.one_in(4) ? 7 : 3));
      for (Type& type : function.parameters) type = dice_.pick(kTypes);
      function.burns_fuel = dice_.one_in(3);
      function.nesting = dice_.below(kDeepestNesting + 2);
      functions_.push_back(std::move(function));
    }
    functions_.push_back({.name = "call_back", .module = 1, .burns_fuel = true, .nesting = 1});
    functions_.push_back({"first", 1});
    functions_.push_back({"second", 1});
  }

  static bool is_entry(const Function& function) {
    return function.name == "first" || function.name == "second";
  }

  // AGS 3 cannot call a function that the same script defines further on.
  bool may_call(const Function& caller, const Function& callee) const {
    if (&callee < &caller) return !is_entry(callee);
    return callee.burns_fuel &&
           (dialect_ == Dialect::Ags4 || &callee == &caller || callee.module != caller.module);
  }

  std::string define(Function& function) {
    Writer writer(grammar(), dice_, dialect_, risk_);
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      writer.add_rule(function.parameters[i].variable, {4, 0, fmt::format("p{}", i)});
    }
    if (!function.owner.type.empty()) writer.add_rule(function.owner.symbol, {12, 0, "this"});
    writer.add_rule("return", {1, 0, fmt::format("return ${};", function.result.argument)});

    std::string body;
    if (is_entry(function)) body += fmt::format("fuel = {};\n", dice_.below(12));
    if (is_entry(function) && options_.stack_size == kSmallStack) {
      body += fmt::format("char padding[{}];\n", kSmallStack - 40 - dice_.below(300));
    }
    // No call can be written yet, so none runs without fuel.
    if (function.burns_fuel) body += writer.write("if (fuel <= 0) $return\nfuel--;\n", 0);
    writer.add_rule("int", {2, kDepth, "$step_variable($any_int)", kStepWork});
    for (const Function& callee : functions_) {
      if (!may_call(function, callee)) continue;
      writer.add_rule(callee.result.expression, {2, kDepth, callee.call(), callee.work});
      writer.add_rule("statement", {2, 0, callee.call() + ';', callee.work});
    }
    body += writer.write(function.nesting == 0 ? "$return\n" : "$block$return\n", function.nesting);
    if (!function.burns_fuel) function.work = writer.work();

    return fmt::format("{} {}{}({}) {{\n{}}}\n\n", function.result.spelling,
                       dice_.one_in(8) ? "noloopcheck " : "", function.name,
                       function.parameter_list(), body);
  }

  EngineOptions pick_options() {
    EngineOptions options{.memory_limit = std::size_t{dice_.one_in(4) ? 8U : 64U} << 20};
    if (dice_.one_in(6)) options.stack_size = kSmallStack;
    if (dice_.one_in(4)) options.loop_limit = 1 + dice_.below(12);
    if (dice_.one_in(8)) options.text = TextMode::Bytes;
    options.random_seed = dice_.below(1000);
    return options;
  }

  Dice dice_;
  Dialect dialect_;
  unsigned risk_;
  EngineOptions options_;
  std::vector<Function> functions_;
};

}  // namespace

RandomProgram random_program(std::uint64_t seed) { return Generator(seed).run(); }

}  // namespace ccs::test
