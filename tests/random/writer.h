// Writes one function from a grammar, by rewriting symbols until none is left. grammar.h explains
// the text of a rule.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ccscript/compiler.h"
#include "tests/random/grammar.h"
#include "tests/random/seeds.h"

namespace ccs::test {

class Writer {
 public:
  // A fault is welcome at one symbol in `risk`.
  Writer(const Grammar& rules, Dice& dice, Dialect dialect, unsigned risk)
      : rules_(rules), dice_(dice), dialect_(dialect), risk_(risk) {}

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
  static constexpr unsigned kWorkPerFunction = 3000;
  static constexpr unsigned kDeepestExpression = 3;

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
    if (const auto fixed = rules_.find(symbol); fixed != rules_.end()) {
      std::ranges::for_each(fixed->second, consider);
    }
    for (const ScopedRule& scoped : scope_) {
      if (scoped.symbol == symbol) consider(scoped.rule);
    }
    if (chosen == nullptr) throw std::logic_error(fmt::format("no rule for ${}", symbol));
    return *chosen;
  }

  const Grammar& rules_;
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

}  // namespace ccs::test
