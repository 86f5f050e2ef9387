#include "debugger/core/stop.h"

#include <algorithm>
#include <utility>

#include "support/ascii.h"
#include "support/value_text.h"

namespace ccs::debugger {
namespace {

// Not every editor asks for a long array page by page.
constexpr std::size_t kMostMembers = 10'000;
constexpr std::size_t kLongestText = 1 << 20;

int thread_of(TaskId task) {
  return kRunningThread + 1 + static_cast<int>((number_of(task) - 1) % (INT32_MAX - 1));
}

bool has_elements(Values& values, const TypedValue& value) {
  const Layout& layout = values.layout_of(value);
  return layout.is(Layout::Kind::FixedArray) || layout.is(Layout::Kind::DynamicArray) ||
         values.reader.table_of(value) != nullptr;
}

// Whether a member can follow it without parentheses.
bool is_path(std::string_view expression) {
  return std::ranges::all_of(
      expression, [](char c) { return ascii::is_word(c) || c == '.' || c == '[' || c == ']'; });
}

}  // namespace

Stop::Stop(EngineState& state, std::function<Evaluation&()> current, int& last_number)
    : state_(state), current_(std::move(current)), last_number_(last_number) {}

// A call in an expression can change the modules.
Debuggee& Stop::debuggee() {
  if (evaluation_ == nullptr || evaluation_->debuggee.is_stale) {
    nodes_.clear();
    frames_.clear();
    frame_ids_.clear();
    threads_.clear();
    evaluation_ = &current_();
  }
  return evaluation_->debuggee;
}

std::vector<ThreadView> Stop::threads() {
  std::vector<ThreadView> views(1);
  for (const TaskId id : state_.machine.tasks().ids()) {
    const TaskInfo task = state_.machine.inspect(*state_.machine.tasks().find(id));
    views.push_back({thread_of(id), fmt::format("{} ({}{})", task.stack.back().function,
                                                task.waits_in.empty() ? "preempted" : "waits in ",
                                                task.waits_in)});
  }
  return views;
}

const Task* Stop::task_of(int thread) {
  if (thread == kRunningThread) return nullptr;
  for (const TaskId id : state_.machine.tasks().ids()) {
    if (thread_of(id) == thread) return state_.machine.tasks().find(id);
  }
  refuse("there is no thread {}", thread);
}

const std::vector<DebugFrame>& Stop::frames_of(int thread) {
  FrameReader& reader = debuggee().frames;
  if (const auto known = threads_.find(thread); known != threads_.end()) return known->second;
  const Task* task = task_of(thread);
  return threads_[thread] = task != nullptr ? reader.frames_of(*task) : reader.running_frames();
}

std::size_t Stop::depth_of(int thread) { return frames_of(thread).size(); }

std::vector<FrameView> Stop::frames(int thread, Page page) {
  const std::vector<DebugFrame>& all = frames_of(thread);
  std::vector<FrameView> views;
  for (std::size_t i = page.first;
       i < all.size() && views.size() < std::min(page.most, kMostMembers); ++i) {
    int& id = frame_ids_[&all[i]];
    if (id == 0) id = ++last_number_;
    frames_[id] = &all[i];
    const Module& module = *all[i].function->module;
    Place place = module.place_at(all[i].position);
    views.push_back(
        {id, all[i].function->name(), std::move(place.file), module.script.name, place.line});
  }
  return views;
}

const DebugFrame* Stop::frame_with(std::optional<int> id) {
  debuggee();
  if (!id) return nullptr;
  const auto found = frames_.find(*id);
  if (found == frames_.end()) refuse("there is no frame {} at this stop", *id);
  return found->second;
}

Stop::Node Stop::node_with(int reference) {
  debuggee();
  const auto found = nodes_.find(reference);
  if (found == nodes_.end()) refuse("there is no variable {} at this stop", reference);
  return found->second;
}

int Stop::add(Node node) {
  nodes_.emplace(++last_number_, std::move(node));
  return last_number_;
}

// What the other scripts export, as the one for the AGS Editor's global variables does.
std::vector<NamedValue> Stop::shared_with(const DebugFrame& frame) {
  FrameReader& reader = debuggee().frames;
  saves::Catalog& catalog = reader.catalog();
  std::vector<NamedValue> values;
  for (const saves::Global& global : catalog.globals()) {
    const auto entry = state_.env.program.resolve(global.name);
    const Module* owner = entry ? entry->symbol->owner : nullptr;
    if (owner != nullptr && owner != frame.function->module &&
        catalog.place_of(owner) == global.module) {
      values.push_back({global.name, reader.read(global)});
    }
  }
  return values;
}

std::vector<ValueView> Stop::scopes(int frame) {
  const DebugFrame* place = frame_with(frame);
  std::vector<ValueView> views = {{.name = "Locals", .reference = add({place, Group::Locals})},
                                  {.name = "Globals", .reference = add({place, Group::Globals})}};
  if (!shared_with(*place).empty())
    views.push_back({.name = "Other scripts", .reference = add({place, Group::Shared})});
  if (!debuggee().frames.globals(nullptr).empty())
    views.push_back({.name = "Engine", .reference = add({place, Group::Host})});
  return views;
}

std::vector<Stop::Member> Stop::list(const Node& node, Members kind, Page page) {
  Debuggee& program = debuggee();
  std::vector<Member> listed;
  const auto add_all = [&](const std::vector<NamedValue>& values) {
    for (const auto& [name, value] : values) listed.push_back({name, value});
  };
  const auto* value = std::get_if<TypedValue>(&node.operand);
  if (node.group == Group::None && has_elements(program.values, *value)) {
    if (kind != Members::Named)
      add_all(program.values.reader.members(*value, page.first, page.most));
    return listed;
  }
  if (kind == Members::Indexed) return listed;
  if (node.group == Group::None) {
    add_all(program.values.reader.members(*value, 0, SIZE_MAX));
    for (const Attribute& attribute : program.attributes_of(*value))
      listed.push_back({attribute.name, attribute});
  } else if (node.group == Group::Locals) {
    add_all(program.frames.locals(*node.frame));
  } else if (node.group == Group::Shared) {
    add_all(shared_with(*node.frame));
  } else {
    add_all(
        program.frames.globals(node.group == Group::Host ? nullptr : node.frame->function->module));
  }
  const auto first = static_cast<std::ptrdiff_t>(std::min(page.first, listed.size()));
  listed.erase(listed.begin(), listed.begin() + first);
  if (listed.size() > page.most) listed.resize(page.most);
  return listed;
}

std::string Stop::expression_for(const Node& parent, const std::string& name) {
  if (parent.group != Group::None) return name;
  if (parent.expression.empty()) return {};
  if (debuggee().values.reader.table_of(std::get<TypedValue>(parent.operand)) != nullptr)
    return name.starts_with('"') ? fmt::format("{}.Get({})", parent.expression, name) : "";
  return parent.expression + (name.starts_with('[') ? "" : ".") + name;
}

std::vector<ValueView> Stop::members(int reference, Members kind, Page page) {
  Node node = node_with(reference);
  Debuggee& program = debuggee();
  if (const auto* lazy = std::get_if<Attribute>(&node.operand)) {
    const std::string name = lazy->name;
    node.operand = with_refusals([&] { return program.read(node.operand); });
    return {view(name, node)};
  }
  const bool may_be_cut = page.most > kMostMembers;
  page.most = std::min(page.most, kMostMembers + 1);
  std::vector<ValueView> views;
  for (Member& member : list(node, kind, page)) {
    if (program.is_stale) refuse("an attribute has linked or removed scripts");
    const std::string expression = expression_for(node, member.name);
    views.push_back(view(member.name, {node.frame, Group::None, member.operand, expression}));
  }
  if (may_be_cut && views.size() > kMostMembers) views.back() = {"...", "the rest is left out"};
  return views;
}

ValueView Stop::view(std::string name, Node node) {
  Debuggee& program = evaluation_->debuggee;
  Values& values = program.values;
  ValueView shown{.name = std::move(name), .expression = node.expression};
  if (const auto* attribute = std::get_if<Attribute>(&node.operand)) {
    shown.is_attribute = true;
    shown.is_lazy = !attribute->foreign && !program.functions.is_plain_getter(attribute->getter);
    if (shown.is_lazy) {
      shown.reference = add(std::move(node));
      return shown;
    }
    try {
      node.operand = with_refusals([&] { return program.read(node.operand); });
    } catch (const Refusal& refusal) {
      shown.text = fmt::format("<{}>", refusal.what());
      return shown;
    }
  }
  const TypedValue value = values.keep(std::get<TypedValue>(node.operand));
  const Sort sort = values.sort_of(value);
  if (sort == Sort::Void) return shown;
  shown.text = values.reader.summarise(value);
  shown.type = values.reader.spell_type(value);
  if (sort != Sort::Pointer && sort != Sort::Aggregate) return shown;
  const std::size_t count = values.reader.count_members(value);
  const bool is_list = has_elements(values, value);
  if (is_list) shown.element_count = count;
  if (count == 0 && (is_list || program.attributes_of(value).empty())) return shown;
  if (shown.text == "{...}") shown.text = values.lineage_of(value).front() + " {...}";
  shown.reference = add(std::move(node));
  return shown;
}

TypedValue Stop::value_of(const std::string& expression, const DebugFrame* frame, Effects effects) {
  return evaluation_->debuggee.read(evaluation_->evaluator.evaluate(expression, frame, effects));
}

ValueView Stop::evaluate(const std::string& expression, std::optional<int> frame, Effects effects) {
  const DebugFrame* place = frame_with(frame);
  const TypedValue value = with_refusals([&] { return value_of(expression, place, effects); });
  ValueView shown = view(expression, {place, Group::None, value,
                                      is_path(expression) ? expression : '(' + expression + ')'});
  if (const auto text = debuggee().values.reader.text_of(value))
    shown.text = in_quotes(*text, kLongestText);
  return shown;
}

ValueView Stop::set(const std::string& expression, const std::string& value,
                    std::optional<int> frame) {
  const DebugFrame* place = frame_with(frame);
  return with_refusals([&] {
    const Operand target = evaluation_->evaluator.evaluate(expression, place, Effects::Calls);
    const TypedValue now =
        evaluation_->debuggee.write(target, value_of(value, place, Effects::Calls));
    return view(expression, {place, Group::None, now, expression});
  });
}

std::optional<Operand> Stop::find_member(const Node& node, const std::string& name) {
  if (std::holds_alternative<Attribute>(node.operand)) return node.operand;
  Page page;
  if (name.size() > 2 && name.starts_with('['))
    page = {ascii::parse_number<std::size_t>(name.substr(1, name.size() - 2)).value_or(0), 1};
  const std::vector<Member> all = list(node, Members::All, page);
  const auto found = std::ranges::find(all.rbegin(), all.rend(), name, &Member::name);
  return found != all.rend() ? std::optional(found->operand) : std::nullopt;
}

ValueView Stop::set_member(int reference, const std::string& name, const std::string& value) {
  const Node node = node_with(reference);
  Debuggee& program = debuggee();
  return with_refusals([&] {
    // The value comes first, as a call in it may change the members.
    const TypedValue given = value_of(value, node.frame, Effects::Calls);
    const std::optional<Operand> target = find_member(node, name);
    if (!target) refuse("there is no '{}' here", name);
    const auto* owner = std::get_if<TypedValue>(&node.operand);
    if (owner == nullptr)
      return view(name, {node.frame, Group::None, program.write(*target, given)});
    const TypedValue now = program.values.reader.table_of(*owner) != nullptr
                               ? program.set_entry(*owner, name, given)
                               : program.write(*target, given);
    return view(name, {node.frame, Group::None, now, expression_for(node, name)});
  });
}

void Stop::plan(StepKind kind, int thread) {
  const std::vector<DebugFrame>& all = frames_of(thread);
  const Task* task = task_of(thread);
  step_.emplace(kind, task != nullptr ? task->id : state_.machine.running_task(), all.size(),
                task != nullptr ? 0 : state_.machine.outer_depth(),
                all.front().function->module->place_at(all.front().position).line);
}

}  // namespace ccs::debugger
