// Why a program ends: loops are counted, and a function only calls those before it, as far as its
// budget of work allows. The exceptions are functions that burn a unit of the global `fuel` on
// entry, and return at once without it. Anything may call those, which is how recursion comes
// about.
#include "tests/random/generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tests/random/grammar.h"
#include "tests/random/seeds.h"

namespace ccs::test {
namespace {

constexpr unsigned kWorkPerFunction = 3000;
constexpr unsigned kDeepestExpression = 3;
constexpr unsigned kDeepestNesting = 2;
constexpr unsigned kSmallStack = 4096;
constexpr std::array kRisks = {1'000'000U, 400U, 100U, 25U};

// Writes one function, by rewriting symbols until none is left.
class Writer {
 public:
  // A fault is welcome at one symbol in `risk`.
  Writer(Dice& dice, Dialect dialect, unsigned risk)
      : dice_(dice), dialect_(dialect), risk_(risk) {}

  void add_rule(std::string_view symbol, Rule rule) {
    scope_.push_back({std::string(symbol), std::move(rule)});
  }

  std::string write(std::string_view text, unsigned nesting) {
    nesting_left_ = nesting;
    rewrite(text, kDeepestExpression);
    return std::exchange(out_, {});
  }
  unsigned work() const { return work_; }

 private:
  struct ScopedRule {
    std::string symbol;
    Rule rule;
  };
  struct Brace {
    std::size_t scope_size;
    unsigned repeats;
  };

  void rewrite(std::string_view text, unsigned depth) {
    const std::string name =
        text.find('@') == std::string_view::npos ? "" : fmt::format("v{}", name_count_++);
    while (!text.empty()) {
      const char next = text.front();
      text.remove_prefix(1);
      if (next == '@') {
        out_ += name;
      } else if (next == '`') {
        out_ += pick_word(text);
      } else if (next == '$' && text.starts_with('+')) {
        text.remove_prefix(1);
        declare(take_symbol(text), name);
      } else if (next == '$') {
        expand(take_symbol(text), depth);
      } else {
        put(next);
      }
    }
  }

  static std::string_view take_symbol(std::string_view& text) {
    std::size_t size = 0;
    while (size < text.size() && (text[size] == '_' || (text[size] >= 'a' && text[size] <= 'z'))) {
      ++size;
    }
    return std::exchange(text, text.substr(size)).substr(0, size);
  }

  std::string_view pick_word(std::string_view& text) {
    std::string_view words = text.substr(0, text.find('`'));
    text.remove_prefix(words.size() + 1);
    const auto count = static_cast<std::size_t>(std::ranges::count(words, ' ')) + 1;
    for (unsigned skipped = dice_.below(count); skipped > 0; --skipped) {
      words.remove_prefix(words.find(' ') + 1);
    }
    return words.substr(0, words.find(' '));
  }

  void put(char character) {
    out_ += character;
    if (character == '{') braces_.push_back({scope_.size(), repeats_});
    if (character != '}') return;
    scope_.resize(braces_.back().scope_size);
    repeats_ = braces_.back().repeats;
    braces_.pop_back();
  }

  void declare(std::string_view symbol, const std::string& name) {
    add_rule(symbol, {4, 0, name});
    if (symbol == "counter") repeats_ *= kMostIterations;
  }

  void expand(std::string_view symbol, unsigned depth) {
    if (symbol == "block") return write_block();
    const Rule rule = choose(symbol, depth);
    work_ += rule.cost * repeats_;
    rewrite(rule.text, (rule.needs & kDepth) != 0 ? depth - 1 : depth);
  }

  void write_block() {
    const unsigned nesting = nesting_left_;
    nesting_left_ = std::max(nesting, 1U) - 1;
    for (unsigned left = 1 + dice_.below(2 + 2 * nesting); left > 0; --left) {
      expand("statement", 1 + dice_.below(kDeepestExpression));
      out_ += '\n';
    }
    nesting_left_ = nesting;
  }

  const Rule& choose(std::string_view symbol, unsigned depth) {
    const unsigned facts = (depth > 0 ? kDepth : 0U) | (nesting_left_ > 0 ? kNesting : 0U) |
                           (repeats_ > 1 ? kLoop : 0U) | (dialect_ == Dialect::Ags4 ? kAgs4 : 0U) |
                           (dice_.one_in(risk_) ? kRisk : 0U);
    const Rule* chosen = nullptr;
    unsigned total = 0;
    const auto consider = [&](const Rule& rule) {
      const bool is_affordable = rule.cost == 1 || work_ + rule.cost * repeats_ <= kWorkPerFunction;
      if ((rule.needs & ~facts) != 0 || !is_affordable) return;
      total += rule.weight;
      if (dice_.below(total) < rule.weight) chosen = &rule;
    };
    if (const auto fixed = grammar().find(symbol); fixed != grammar().end()) {
      std::ranges::for_each(fixed->second, consider);
    }
    for (const ScopedRule& scoped : scope_) {
      if (scoped.symbol == symbol) consider(scoped.rule);
    }
    if (chosen == nullptr) throw std::logic_error(fmt::format("no rule for ${}", symbol));
    return *chosen;
  }

  Dice& dice_;
  Dialect dialect_;
  unsigned risk_;
  std::string out_;
  std::vector<ScopedRule> scope_;
  std::vector<Brace> braces_;
  unsigned nesting_left_ = 0;
  unsigned repeats_ = 1;  // How often the loops around here can run.
  unsigned work_ = 0;
  unsigned name_count_ = 0;
};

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
    for (unsigned count = 2 + dice_.below(4); functions_.size() < count;) {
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
    Writer writer(dice_, dialect_, risk_);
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
