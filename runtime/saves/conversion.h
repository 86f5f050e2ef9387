// Converts values from one layout to another, by the names of their fields. A plan is worked out
// once for a pair of layouts, and then run for each value. It writes over initial values, so what
// it leaves out keeps those.
#pragma once

#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "runtime/saves/layout.h"
#include "runtime/saves/matching.h"
#include "runtime/saves/problems.h"
#include "vm/memory/arena.h"

namespace ccs::saves {

// A handle as it was declared, and as it is now.
struct Holder {
  LayoutId from{};
  LayoutId to{};
  const Subject* subject = nullptr;
};

struct Plan {
  struct Step {
    enum class Action { Copy, Number, Handle, Repeat };

    Action action;
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t count = 0;  // The bytes to copy, or the times to repeat.
    Holder value{};           // Of a number too.
    const Plan* inner = nullptr;
  };

  // A field that no longer exists.
  struct Drop {
    std::uint32_t from;
    const Layout::Field* field;
    const Subject* subject;
  };

  std::uint32_t from_size = 0;
  std::uint32_t to_size = 0;
  std::vector<Step> steps{};
  std::vector<Drop> drops{};

  bool is_copy() const {
    return steps.size() == 1 && steps[0].action == Step::Action::Copy &&
           steps[0].count == from_size && from_size == to_size;
  }
};

class Converter {
 public:
  Converter(Layouts& layouts, const Matching& matching, Losses& losses)
      : layouts_(layouts), matching_(matching), losses_(losses) {}

  // What the plan will lose is reported now, unless that depends on the value.
  const Plan& plan(LayoutId from, LayoutId to, Subject subject);

  // Converts `count` values that lie side by side. For each handle it calls
  // on_handle(id, holder, place), which is to write it.
  template <typename OnHandle>
  [[gnu::always_inline]] void run(const Plan& plan, std::uint32_t count, const std::uint8_t* from,
                                  std::uint8_t* to, OnHandle& on_handle) {
    using enum Plan::Step::Action;
    if (plan.steps.empty() || count == 0) return;
    if (plan.is_copy()) return void(std::memcpy(to, from, std::size_t{count} * plan.to_size));
    for (; count > 0; --count, from += plan.from_size, to += plan.to_size) {
      for (const Plan::Step& step : plan.steps) {
        if (step.action == Handle) {
          on_handle(read_unaligned<Word>(from + step.from), step.value, to + step.to);
        } else if (step.action == Copy) {
          std::memcpy(to + step.to, from + step.from, step.count);
        } else if (step.action == Number) {
          convert_number(step.value, from + step.from, to + step.to);
        } else {
          repeat(step, from, to, on_handle);
        }
      }
    }
  }

 private:
  template <typename OnHandle>
  [[gnu::noinline]] void repeat(const Plan::Step& step, const std::uint8_t* from, std::uint8_t* to,
                                OnHandle& on_handle) {
    run(*step.inner, step.count, from + step.from, to + step.to, on_handle);
  }

  Plan& new_plan(LayoutId from, LayoutId to);
  std::string successor_of(const Layout::Field& field, LayoutId from, LayoutId to) const;
  const Plan& plan_struct(LayoutId from, LayoutId to);
  void add(Plan& plan, Holder value, std::uint32_t from, std::uint32_t to);
  void add_array(Plan& plan, Holder value, std::uint32_t from, std::uint32_t to);
  void report_mismatch(Holder value);
  void convert_number(Holder value, const std::uint8_t* from, std::uint8_t* to);
  void report_lost_enum(Holder value, std::int32_t number);

  Layouts& layouts_;
  const Matching& matching_;
  Losses& losses_;
  std::deque<Plan> plans_;
  std::deque<Subject> subjects_;
  std::map<std::pair<LayoutId, LayoutId>, const Plan*> struct_plans_;
};

// Exactly, whichever kind of number it is.
double load_number(const Layout& layout, const std::uint8_t* place);

}  // namespace ccs::saves
