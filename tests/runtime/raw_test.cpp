// Binding and calling with signatures that are only data, as a plugin or another language does.
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <map>
#include <numeric>
#include <stdexcept>

#include "ccscript/raw_calls.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

using RawKind = raw::ScriptType::Kind;
using Words = std::span<const raw::Word>;

constexpr raw::ScriptType kRawInt{RawKind::Int};
constexpr raw::ScriptType kRawText{RawKind::Text};

// One C++ class that stands for any number of script types.
struct Bag {
  std::map<std::string, raw::Word> values;
};

struct BagKeeper final : Manager<Bag> {
  void dispose(Bag& /*bag*/) override { ++disposals; }
  int disposals = 0;
};

// Binds a type with an int attribute for each name, and a static Get that gives the bag.
void bind_bag(raw::Context& context, const std::string& type, const std::vector<std::string>& names,
              Bag& bag, BagKeeper& keeper) {
  const raw::TypeKey key = &type;
  context.bind_type(key, type, std::nullopt);
  for (const std::string& name : names) {
    const auto value = [&context, key, name](raw::Word self) -> raw::Word& {
      return static_cast<Bag*>(context.entity_at(self, key))->values[name];
    };
    raw::NativeFunction get =
        context.make_function({kRawInt}, [=](raw::Word self, Words) { return value(self); });
    raw::NativeFunction set =
        context.make_function({{RawKind::Void}, {kRawInt}},
                              [=](raw::Word self, Words words) { return value(self) = words[0]; });
    get.is_method = set.is_method = true;
    context.bind_attribute(key, name, get, set);
  }
  context.bind_function(key, "Get",
                        context.make_function({{RawKind::Entity, key}}, [&, key](raw::Word, Words) {
                          return context.manage(&bag, key, keeper)->handle();
                        }));
}

TEST_P(Embedding, TypesCanBeBoundFromData) {
  const std::string hero = "Hero";
  const std::string chest = "Chest";
  std::array<Bag, 2> bags;
  BagKeeper keeper;
  bind_bag(engine().context(), hero, {"X", "Y"}, bags[0], keeper);
  bind_bag(engine().context(), chest, {"Gold"}, bags[1], keeper);

  EXPECT_EQ(run(R"(Hero* h = Hero.Get(); Chest* c = Chest.Get();
                   h.X = 3; c.Gold = h.X + 4; Display("%d %d", h.Y, c.Gold);)"),
            "0 7\n");
  EXPECT_EQ(bags[0].values["X"], 3U);
  EXPECT_EQ(bags[1].values["Gold"], 7U);
  EXPECT_EQ(keeper.disposals, 2);
  end_engine();
}

TEST_P(Embedding, ARawFunctionTakesTextAndVariadicArgumentsAndMayThrow) {
  raw::Context& context = engine().context();
  const auto shout = [&](raw::Word, Words words) -> raw::Word {
    const std::string text = context.format(context.text_at(words[0]), words.subspan(1));
    if (text.empty()) throw std::runtime_error("there is nothing to shout");
    return context.new_string(text + "!");
  };
  context.bind_function(nullptr, "Shout(text, ...)",
                        context.make_function({kRawText, {kRawText}, true}, shout));
  EXPECT_THAT(engine().script_header(),
              testing::HasSubstr("String Shout(const string text, ...);"));
  EXPECT_EQ(run(R"(Display(Shout("%d of %s", 2, "us")); Shout("");)"), "2 of us!\nhost-exception");
  EXPECT_THROW(context.bind_function(nullptr, "Shout", context.make_function({kRawInt}, shout)),
               std::invalid_argument);
}

TEST_P(Embedding, ARawCallKeepsItsResultAndChecksItsSignature) {
  const ModuleId module = link(R"(
    String Label(String name, int n) { return String.Format("%s %d", name, 10 / n); }
    float Half(float x) { return x / 2.0; })");
  raw::Context& context = engine().context();
  const raw::Function label =
      *raw::Function::find(engine(), module, "Label", {kRawText, {kRawText, kRawInt}});
  {
    const raw::Rooted name = context.new_string("room");
    const raw::Value result = *label(std::array<raw::Word, 2>{name, 2});
    engine().heap_usage();
    EXPECT_EQ(result.object.type_name(), "String");
    EXPECT_EQ(context.text_at(result.word), "room 5");
    EXPECT_EQ(error_of(label(std::array<raw::Word, 2>{name, 0})), "division-by-zero");
  }
  EXPECT_THROW(static_cast<void>(label({})), std::invalid_argument);

  const raw::ScriptType real{RawKind::Float};
  const raw::Function half = *raw::Function::find(engine(), module, "Half", {real, {real}});
  EXPECT_EQ(std::bit_cast<float>(half(std::array{std::bit_cast<raw::Word>(5.0F)})->word), 2.5F);
  EXPECT_EQ(error_of(raw::Function::find(engine(), module, "Half", {kRawInt, {real}})),
            "wrong-type");
  EXPECT_EQ(error_of(raw::Function::find(engine(), module, "Halve", {real})), "no-such-function");

  engine().unlink({module}).check();
  EXPECT_EQ(error_of(half(std::array<raw::Word, 1>{})), "stale-handle");
}

TEST_P(Embedding, TheGuidesRawFunctionAddsItsArguments) {
  Engine& engine = this->engine();
  const std::size_t count = 3;
  const ccs::raw::ScriptType integer{ccs::raw::ScriptType::Kind::Int};
  const ccs::raw::Signature signature{integer, std::vector(count, integer)};
  const auto sum = [](ccs::raw::Word /*self*/, std::span<const ccs::raw::Word> arguments) {
    return std::accumulate(arguments.begin(), arguments.end(), ccs::raw::Word{0});
  };
  ccs::raw::Context& context = engine.context();
  context.bind_function(nullptr, "Sum", context.make_function(signature, sum));
  EXPECT_EQ(run(R"(Display("%d", Sum(1, -20, 300));)"), "281\n");
}

TEST_P(Embedding, MistakesInRawBindingsAreRefused) {
  raw::Context& context = engine().context();
  const auto function = [&](raw::Signature signature) {
    return context.make_function(std::move(signature), [](raw::Word, Words) { return 0U; });
  };
  const raw::ScriptType nothing{RawKind::Void};
  const char key = 0;
  context.bind_type(&key, "Thing", std::nullopt);
  EXPECT_THROW(context.bind_type(nullptr, "Keyless", std::nullopt), std::invalid_argument);
  EXPECT_THROW(context.bind_function(nullptr, "F", {nullptr, {}, {kRawInt}}),
               std::invalid_argument);
  EXPECT_THROW(context.bind_function(nullptr, "F", function({kRawInt, {nothing}})),
               std::invalid_argument);
  EXPECT_THROW(context.bind_variable("v", nothing, false), std::invalid_argument);
  EXPECT_THROW(context.bind_field(&key, "text", {kRawText, 0}), std::invalid_argument);
  EXPECT_THROW(raw::bind_entities(engine(), "things", &key, std::array<void*, 1>{}, nullptr),
               std::invalid_argument);
  EXPECT_THROW(raw::bind_delegate(engine(), &key, "D", {kRawInt, {}, true}), std::invalid_argument);
  context.bind_function(nullptr, "F", function({kRawInt, {{RawKind::Delegate, &key}}}));
  EXPECT_THROW(engine().script_header(), std::invalid_argument);
}

TEST_P(Embedding, RawFieldsNeedNoCppStruct) {
  raw::Context& context = engine().context();
  const std::array<char, 2> keys{};
  context.bind_type(&keys[0], "Spot", std::nullopt);
  context.bind_field(&keys[0], "at", {kRawInt, 4, 8});
  context.bind_type(&keys[1], "Hotspot", raw::Base{&keys[0]});
  std::array<Bag, 2> bags;
  const std::array<void*, 2> entities{&bags[0], &bags[1]};
  const auto spots = raw::bind_entities(engine(), "spots", &keys[1], entities, nullptr);
  EXPECT_EQ(run(R"(for (int i = 0; i < 8; i++) { spots[0].at[i] = 1; spots[1].at[i] = 2; }
                   Display("%d %d", spots[0].at[7], spots[1].at[0]);)"),
            "1 2\n");
  EXPECT_EQ(context.load(spots[1]->handle() + 4, kRawInt), 2U);
  EXPECT_EQ(context.entity_at(spots[1]->handle(), &keys[0]), &bags[1]);
}

TEST_P(Embedding, ARawFunctionCanWait) {
  raw::Context& context = engine().context();
  raw::NativeFunction ask = context.make_function({kRawInt}, [&](raw::Word, Words) {
    context.suspend(kRawInt);
    return 0U;
  });
  ask.may_suspend = true;
  context.bind_function(nullptr, "Ask", ask);
  const ModuleId module =
      link(R"(String Greet(String name) { return String.Format("%s %d", name, Ask()); })");

  const raw::Function greet =
      *raw::Function::find(engine(), module, "Greet", {kRawText, {kRawText}});
  const TaskId task = greet.start(std::array<raw::Word, 1>{context.new_string("guest")})->task;
  engine().heap_usage();
  EXPECT_EQ(error_of(raw::resume(engine(), task, 0, {RawKind::Float}, kRawText)), "wrong-type");
  const Progress<raw::Value> end = *raw::resume(engine(), task, 9, kRawInt, kRawText);
  ASSERT_TRUE(end.is_finished());
  EXPECT_EQ(context.text_at(end.result.word), "guest 9");
}

}  // namespace
}  // namespace ccs::test
