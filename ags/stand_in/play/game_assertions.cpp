// What `Play` does for a test, and the assertions about what has happened since the last step.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "ags/stand_in/play/steps.h"
#include "ags/stand_in/play/testing.h"
#include "runtime/engine/engine_access.h"
#include "support/ascii.h"
#include "support/value_text.h"

namespace ccs::stand_in {
namespace {

[[noreturn]] void fail_assertion(std::string message) {
  throw_error(Problem::AssertionFailed, std::move(message));
}

void assert_said(const Call& c) {
  const bool is_wanted = c.member.key == "Said";
  const Thing* speaker = c.arguments.size() > 1 ? &c.thing(0) : nullptr;
  const std::string part = c.text(c.arguments.size() - 1);
  const auto line = std::ranges::find_if(c.world.said, [&](const Line& said) {
    return (speaker == nullptr || said.speaker.get() == speaker) &&
           said.text.find(part) != std::string::npos;
  });
  if ((line != c.world.said.end()) == is_wanted) return;
  const std::string who = speaker != nullptr ? speaker->spelling() : "the game";
  const auto quoted = [&](const std::string& text) {
    return in_quotes(Session::of(c.world).readable(text));
  };
  if (!is_wanted) {
    fail_assertion(fmt::format("expected {} not to say {}, but got {}", who, quoted(part),
                               quoted(line->text)));
  }
  fail_assertion(fmt::format("expected {} to say {}, but {}", who, quoted(part),
                             c.world.said.empty() ? "nothing was said" : "that was not said"));
}

// The test's argument has no type, so the real one tells how to read it.
bool is_same_argument(Engine& engine, const Value& real, const Value& wanted) {
  const auto word = static_cast<raw::Word>(wanted.number());
  if (const auto* text = real.as<std::string>())
    return pointee_of(engine, word) == Pointee::Text && engine.context().text_at(word) == *text;
  if (real.as<float>() != nullptr) return real.real() == std::bit_cast<float>(word);
  if (real.thing() != nullptr) return word != 0 && real.thing()->handle == word;
  if (const auto* object = real.as<Object>())
    return engine.context().handle_of(object->control_block().get()) == word;
  return real.number() == wanted.number();
}

bool is_call_of(const World& world, const CallMade& made, const std::string& owner) {
  if (owner == "player") return made.self.get() == world.player;
  return ascii::lower(made.owner) == ascii::lower(owner) || made.self->type == owner ||
         made.self->spelling() == owner;
}

// Those that can have a member of "cEgo", "object[3]", "mouse" or "Button".
std::vector<std::string> structs_of(const World& world, const std::string& owner) {
  if (owner == "player") return {"Character"};
  if (const Thing* thing = world.named(owner)) return lineage_of(thing->type);
  if (owner.find(".Controls[") != std::string::npos)
    return {"GUIControl", "Button", "InvWindow", "Label", "ListBox", "Slider", "TextBox"};
  if (owner.ends_with(']')) return {std::string(type_in_array(owner.substr(0, owner.find('['))))};
  for (const auto& [number, setup] : world.setup.rooms) {
    const auto part = std::ranges::find(setup.room.parts, owner, &Part::name);
    if (part != setup.room.parts.end() && !owner.empty()) return {part->type};
  }
  return lineage_of(std::string(struct_of(owner)));
}

// What is misspelt or not recorded must not pass for something that was not called.
void require_recorded(const Call& c, const std::string& owner, const std::string& member) {
  Session& session = Session::of(c.world);
  const std::string name = owner.empty() ? member : owner + '.' + member;
  for (const std::string& type : structs_of(c.world, owner)) {
    const std::string prefix = type.empty() ? "" : type + "::";
    if (!session.program().declared.has(prefix + member)) continue;
    const Imports& imports = session.imports();
    if (imports.can_record(prefix + member) &&
        imports.can_record(fmt::format("{}set_{}", prefix, member)))
      return;
    fail_assertion(fmt::format(
        "calls of '{}' are not recorded, as a script or the standard library defines it", name));
  }
  fail_assertion(fmt::format("AGS's engine has no '{}'", name));
}

void assert_called(const Call& c) {
  constexpr std::size_t kMostListed = 3;
  // A declared name would be taken for a format.
  const auto first = static_cast<raw::Word>(c.number(0));
  if (pointee_of(c.world.engine, first) != Pointee::Text)
    fail_assertion(fmt::format("Assert.{} needs the name of a function first", c.member.key));
  const std::string name(c.world.engine.context().text_at(first));
  const std::size_t dot = name.rfind('.');
  const std::string owner = dot != std::string::npos ? name.substr(0, dot) : "";
  const std::string member = name.substr(dot + 1);
  const bool is_wanted = c.member.key == "Called";
  const std::span<const Value> wanted = c.arguments.subspan(1);
  std::vector<std::string> others;
  const std::deque<CallMade>& calls = Session::of(c.world).imports().calls[member];
  for (const CallMade& made : calls) {
    if (!is_call_of(c.world, made, owner)) continue;
    const std::string call = spelling_of_call(name, made.arguments);
    const bool matches = wanted.size() <= made.arguments.size() &&
                         std::equal(wanted.begin(), wanted.end(), made.arguments.begin(),
                                    [&](const Value& a, const Value& b) {
                                      return is_same_argument(c.world.engine, b, a);
                                    });
    if (matches && is_wanted) return;
    if (matches) fail_assertion("expected no such call, but got " + call);
    if (others.size() < kMostListed) others.push_back(call);
  }
  if (others.empty()) require_recorded(c, owner, member);
  if (calls.size() == Imports::kMostCalls) {
    fail_assertion(
        fmt::format("no such call is among the last {} of {}, and earlier ones are not kept",
                    calls.size(), member));
  }
  if (!is_wanted) return;
  if (others.empty()) fail_assertion(fmt::format("expected a call of {}, but got none", name));
  std::string list;
  for (const std::string& call : others) list += (list.empty() ? "" : ", ") + call;
  fail_assertion("expected other arguments, but got " + list);
}

}  // namespace

std::string name_in_model(std::string_view import) {
  std::string_view name = import;
  if (name.starts_with(kSecondNamePrefix)) name.remove_prefix(kSecondNamePrefix.size());
  if (!name.starts_with("Play::") && !name.starts_with("Assert::")) return std::string(import);
  return std::string(name.substr(0, name.find_last_not_of('_') + 1));
}

void model_testing(Model& model) {
  model.add(
      "Play::Frames,EnterRoom,Give,WalkTo,Choose,PressKey,HoldKey,ReleaseKey,Type,MoveMouse,"
      "ClickAt,Click,Look,Talk,Interact,Use",
      [](Call& c) {
        const Step step{c.member.key, {c.arguments.begin(), c.arguments.end()}};
        // Refused from here, a step does not end the dialog.
        if (c.world.options_shown != nullptr) chosen_option(c.world, step, *c.world.options_shown);
        c.world.engine.context().suspend({raw::ScriptType::Kind::Void});
        Session::of(c.world).wanted_step = step;
      });
  model.add("Assert::Said,NotSaid", [](Call& c) { assert_said(c); });
  model.add("Assert::Called,NotCalled", [](Call& c) { assert_called(c); });
  model.add("Assert::InRoom", [](Call& c) {
    require_true_state(c.world);
    if (c.world.room_number == c.number(0)) return;
    fail_assertion(fmt::format("expected the player in room {}, but it is room {}", c.number(0),
                               c.world.room_number.value_or(-1)));
  });
}

}  // namespace ccs::stand_in
