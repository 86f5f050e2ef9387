#include "runtime/saves/conversion.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>

namespace ccs::saves {
namespace {

using enum Layout::Kind;
using Action = Plan::Step::Action;

void add_copy(Plan& plan, std::uint32_t from, std::uint32_t to, std::uint32_t size) {
  if (!plan.steps.empty()) {
    Plan::Step& last = plan.steps.back();
    if (last.action == Action::Copy && last.from + last.count == from &&
        last.to + last.count == to) {
      last.count += size;
      return;
    }
  }
  plan.steps.push_back({Action::Copy, from, to, size});
}

void add_repeat(Plan& plan, const Plan& inner, std::uint32_t count, std::uint32_t from,
                std::uint32_t to) {
  if (!inner.steps.empty() || !inner.drops.empty())
    plan.steps.push_back({Action::Repeat, from, to, count, {}, &inner});
}

}  // namespace

const Plan& Converter::plan(LayoutId from, LayoutId to, Subject subject) {
  if (layouts_[from].is(Struct) && layouts_[to].is(Struct) &&
      layouts_[from].name == layouts_[to].name && layouts_[from].handle_count != 0) {
    return plan_struct(from, to);
  }
  Plan& made = new_plan(from, to);
  add(made, {from, to, &subjects_.emplace_back(std::move(subject))}, 0, 0);
  return made;
}

Plan& Converter::new_plan(LayoutId from, LayoutId to) {
  return plans_.emplace_back(Plan{layouts_[from].size, layouts_[to].size});
}

// A new field of the same type in the same place.
std::string Converter::successor_of(const Layout::Field& field, LayoutId from, LayoutId to) const {
  const std::vector<Layout::Field>& fields = layouts_[to].fields;
  const auto other = std::ranges::find(fields, field.offset, &Layout::Field::offset);
  const bool is_likely =
      other != fields.end() && layouts_[field.layout].resembles(layouts_[other->layout]) &&
      std::ranges::count(layouts_[from].fields, other->name, &Layout::Field::name) == 0;
  return is_likely ? other->name : "";
}

const Plan& Converter::plan_struct(LayoutId from, LayoutId to) {
  const Plan*& known = struct_plans_[{from, to}];
  if (known != nullptr) return *known;
  Plan& made = new_plan(from, to);
  std::unordered_map<std::string_view, const Layout::Field*> unfilled;
  for (const Layout::Field& field : layouts_[to].fields) unfilled.emplace(field.name, &field);
  for (const Layout::Field& field : layouts_[from].fields) {
    const std::string name = fmt::format("{}.{}", layouts_[from].name, field.name);
    const Subject& subject = subjects_.emplace_back(
        Subject{fmt::format("the field '{}'", name), {}, name, field.is_dropped});
    if (const auto same = unfilled.extract(field.name)) {
      add(made, {field.layout, same.mapped()->layout, &subject}, field.offset,
          same.mapped()->offset);
    } else {
      losses_.add_removal(subject, subject.words + " no longer exists",
                          [&] { return successor_of(field, from, to); });
      made.drops.push_back({field.offset, &field, &subject});
    }
  }
  return *(known = &made);
}

void Converter::add(Plan& plan, Holder value, std::uint32_t from, std::uint32_t to) {
  const Layout& was = layouts_[value.from];
  const Layout& is = layouts_[value.to];
  if (was.size == 0) return;
  const bool are_alike = layouts_.are_alike(value.from, value.to);
  if (was.handle_count == 0 && layouts_.can_copy(value.from, value.to)) {
    add_copy(plan, from, to, was.size);
  } else if (was.is_handle() && is.is_handle()) {
    plan.steps.push_back({Action::Handle, from, to, 0, value});
  } else if (was.is_number() && is.is_number()) {
    plan.steps.push_back({Action::Number, from, to, 0, value});
  } else if (was.is(FixedArray) && is.is(FixedArray)) {
    add_array(plan, value, from, to);
  } else if (was.is(Struct) && is.is(Struct) && was.name == is.name) {
    add_repeat(plan, plan_struct(value.from, value.to), 1, from, to);
  } else if (was.is(Opaque) && are_alike) {
    add_copy(plan, from, to, was.size);
    for (const Layout::Field& field : was.fields) {
      add(plan, {field.layout, field.layout, value.subject}, from + field.offset,
          to + field.offset);
    }
  } else {
    report_mismatch(value);
  }
}

void Converter::add_array(Plan& plan, Holder value, std::uint32_t from, std::uint32_t to) {
  const Layout& was = layouts_[value.from];
  const Layout& is = layouts_[value.to];
  if (was.has_other_rows_than(is)) {
    return losses_.add_for(*value.subject, Problem::StateNotConverted,
                           fmt::format("{} had {} rows and now has {}", value.subject->words,
                                       was.signature, is.signature));
  }
  const bool lacks_rows = was.name == kUnknownRows || is.name == kUnknownRows;
  if ((lacks_rows && was.count != is.count) ||
      layouts_[was.element].is(FixedArray) != layouts_[is.element].is(FixedArray)) {
    return report_mismatch(value);
  }
  if (is.count < was.count) {
    losses_.add_for(*value.subject, Problem::StateDropped,
                    fmt::format("{} has shrunk from {} to {} elements", value.subject->words,
                                was.count, is.count));
  }
  Plan& inner = new_plan(was.element, is.element);
  add(inner, {was.element, is.element, value.subject}, 0, 0);
  add_repeat(plan, inner, std::min(was.count, is.count), from, to);
}

void Converter::report_mismatch(Holder value) {
  losses_.add_for(*value.subject, Problem::StateNotConverted,
                  fmt::format("{} was '{}' and is now '{}'", value.subject->words,
                              layouts_.spell(value.from), layouts_.spell(value.to)));
}

double load_number(const Layout& layout, const std::uint8_t* place) {
  if (layout.is(Float)) return read_unaligned<float>(place);
  if (layout.size == 1) return *place;
  return layout.size == 2 ? read_unaligned<std::int16_t>(place)
                          : read_unaligned<std::int32_t>(place);
}

// A number goes into another type if that holds it exactly.
void Converter::convert_number(Holder value, const std::uint8_t* from, std::uint8_t* to) {
  const Layout& is = layouts_[value.to];
  double number = load_number(layouts_[value.from], from);
  if (layouts_[value.from].is_enum() || layouts_[value.from].may_be_float_truth) {
    const auto saved = read_unaligned<std::int32_t>(from);
    const std::optional<std::int32_t> now = matching_.new_number(value.from, value.to, saved);
    if (!now) return report_lost_enum(value, saved);
    number = *now;
  }
  std::array<std::uint8_t, kWordSize> bytes{};
  if (is.is(Float)) {
    write_unaligned(bytes.data(), static_cast<float>(number));
  } else if (std::abs(number) <= INT32_MAX || number == INT32_MIN) {
    write_unaligned(bytes.data(), static_cast<std::int32_t>(number));
  }
  if (load_number(is, bytes.data()) == number) return void(std::memcpy(to, bytes.data(), is.size));
  losses_.add_for(*value.subject, Problem::StateNotConverted,
                  fmt::format("{} was '{}', and '{}' cannot hold its value", value.subject->words,
                              layouts_.spell(value.from), is.name));
}

void Converter::report_lost_enum(Holder value, std::int32_t number) {
  const bool is_dropped =
      std::ranges::any_of(layouts_[value.from].enumerators, [&](const Layout::Enumerator& named) {
        return named.is_dropped && named.value == number && !named.is_alias;
      });
  if (losses_.accepts(is_dropped || value.subject->is_dropped)) return;
  const std::string_view name = layouts_.name_of_value(value.from, number);
  const std::string& type = layouts_[value.from].name;
  if (std::ranges::count(layouts_[value.to].enumerators, name, &Layout::Enumerator::name) != 0) {
    return losses_.add_for(*value.subject, Problem::StateNotConverted,
                           fmt::format("{} held {}, whose names in '{}' now have different values",
                                       value.subject->words, number, type));
  }
  Subject subject = *value.subject;
  if (!name.empty()) subject.name = name;
  losses_.add_missing(subject, Problem::StateNotConverted,
                      name.empty()
                          ? fmt::format("{} held {}, which now means another value of '{}'",
                                        value.subject->words, number, type)
                          : fmt::format("{} held '{}', and '{}' no longer has that value",
                                        value.subject->words, name, type));
}

}  // namespace ccs::saves
