// A name is bound once, and a binding that could never work is refused.
#include <gmock/gmock.h>

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>

#include "ccscript/delegate.h"
#include "ccscript/scheduler.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

struct Hatch {
  struct Fields {
    int first;
    int second;
  };
  int width = 1;
};
struct Gate : Hatch {};
template <int>
struct Other {};
template <int>
struct Choice {
  enum Value { Only };
};

// The message, or empty if the binding is accepted.
std::string refusal_of(const std::function<void()>& bind) {
  try {
    bind();
  } catch (const std::invalid_argument& refusal) {
    return refusal.what();
  }
  return {};
}

// Each way to take a global name. Those with another N use other C++ types.
template <int N>
std::vector<std::function<void(Engine&)>> ways_to_bind_it() {
  using Value = typename Choice<N>::Value;
  const auto fixed = std::make_shared<std::array<Hatch, 1>>();
  return {[](Engine& engine) { engine.bind("It", [] { return N; }); },
          [](Engine& engine) { engine.bind("It", [](int n) { return n; }); },
          [](Engine& engine) { engine.bind_variable<int>("It"); },
          [](Engine& engine) { engine.bind_type<Other<N>>("It"); },
          [](Engine& engine) {
            engine.bind_enum<Value>("It", {{"eOnly" + std::to_string(N), {}}});
          },
          [](Engine& engine) {
            engine.bind_enum<Value>("Enum" + std::to_string(N), {{"It", {}}});
          },
          [](Engine& engine) { bind_delegate<void(int)>(engine, "It"); },
          [=](Engine& engine) { engine.bind_array<Hatch>("It", *fixed); },
          [=](Engine& engine) { engine.bind_name("It", engine.bind_array<Hatch>("", *fixed)[0]); }};
}

TEST(BoundNames, AGlobalNameIsBoundOnce) {
  for (const auto& first : ways_to_bind_it<1>()) {
    for (const auto& second : ways_to_bind_it<2>()) {
      Engine engine;
      engine.bind_type<Hatch>("Hatch");
      first(engine);
      const std::string header = engine.script_header();
      EXPECT_THAT(refusal_of([&] { second(engine); }),
                  testing::StartsWith("cannot bind 'It': the name is taken by "));
      EXPECT_EQ(engine.script_header(), header);
    }
  }
  using Value = Choice<1>::Value;
  EXPECT_THAT(refusal_of([] {
                Engine().bind_enum<Value>("E", {{"eA", {}}, {"eA", {}}});
              }),
              testing::HasSubstr("'eA'"));
}

TEST(BoundNames, AMemberIsBoundOnce) {
  using Way = std::function<void(TypeBinder<Hatch>&, int Hatch::Fields::*)>;
  const std::vector<Way> ways = {
      [](auto& type, auto) { type.method("It", [](Hatch&) {}); },
      [](auto& type, auto) { type.static_method("It", [](int) {}); },
      [](auto& type, auto) { type.attribute("It", &Hatch::width); },
      [](auto& type, auto) { type.static_attribute("It", [](int index) { return index; }); },
      [](auto& type, auto field) { type.field("It", field); }};
  for (const Way& first : ways) {
    for (const Way& second : ways) {
      Engine engine;
      TypeBinder<Hatch> hatch = engine.bind_type<Hatch>("Hatch");
      first(hatch, &Hatch::Fields::first);
      EXPECT_THAT(refusal_of([&] { second(hatch, &Hatch::Fields::second); }),
                  testing::MatchesRegex("cannot bind 'It': the name is taken by .* of Hatch"));
    }
  }
}

TEST(BoundNames, MembersClashWithAccessorsAndAcrossBases) {
  Engine engine;
  TypeBinder<Hatch> hatch = engine.bind_type<Hatch>("Hatch");
  TypeBinder<Gate> gate = engine.bind_type<Gate, Hatch>("Gate");
  const auto get = [](const Hatch& self) { return self.width; };
  hatch.attribute("Width", &Hatch::width).method("get_Size", get);
  gate.method("Swing", get);
  EXPECT_THAT(refusal_of([&] { hatch.method("set_Width", get); }),
              testing::HasSubstr("Hatch.Width"));
  EXPECT_THAT(refusal_of([&] { hatch.attribute("Size", get); }), testing::HasSubstr("get_Size"));
  EXPECT_THAT(refusal_of([&] { gate.method("Width", get); }), testing::HasSubstr("of Hatch"));
  EXPECT_THAT(refusal_of([&] { hatch.method("Swing", get); }), testing::HasSubstr("of Gate"));
}

TEST_P(Embedding, ALibraryFunctionIsReplacedOnceAndByAFunction) {
  EXPECT_THROW(engine().bind_variable<int>("Random"), std::invalid_argument);
  engine().bind("Random", [](int) { return -1; });
  EXPECT_THROW(engine().bind("Random", [](int) { return -2; }), std::invalid_argument);
  EXPECT_EQ(run(R"(Display("%d", Random(6));)"), "-1\n");
}

TEST(BoundNames, AMethodOfTheLibraryIsReplaced) {
  Engine engine;
  engine.bind_type<Hatch>("Maths").static_method("Sin", [](float) { return 2.0F; });
  const ModuleId module = link_all(engine, {compile("float f() { return Maths.Sin(0.0); }")});
  EXPECT_EQ(*engine.call<float>(module, "f"), 2.0F);
}

TEST(BoundNames, TheHostsWaitWinsOverASchedulersInEitherOrder) {
  for (const bool is_scheduler_first : {false, true}) {
    Engine engine;
    int waited = 0;
    const auto wait = [&](int frames) { waited = frames; };
    std::optional<Scheduler> early;
    if (is_scheduler_first) early.emplace(engine);
    engine.bind("Wait(frames)", wait);
    const Scheduler late(engine);
    EXPECT_THROW(engine.bind("Wait", wait), std::invalid_argument);
    const ModuleId module = link_all(engine, compile_all({{"host.ash", engine.script_header()},
                                                          {"a.asc", "void f() { Wait(3); }"}}));
    EXPECT_TRUE(engine.start(module, "f")->is_finished());
    EXPECT_EQ(waited, 3);
  }
}

TEST(BoundNames, AMemberThatCouldNeverWorkIsRefused) {
  Engine engine;
  engine.bind_type<Other<1>>("Other");
  TypeBinder<Hatch> hatch = engine.bind_type<Hatch>("Hatch");
  const auto name = [](const Hatch&) { return std::string(); };
  const auto self = [](Hatch& same) { return &same; };
  const std::vector<std::function<void()>> mistakes = {
      [&] { hatch.method("It", [](int) {}); },
      [&] { hatch.method("It", [](Other<1>&) {}); },
      [&] { hatch.attribute("It", [](const Ref<Other<1>>&) { return 0; }); },
      [&] { hatch.attribute("It", [](const Hatch&, float) { return 0; }); },
      [&] { hatch.attribute("It", [](const Hatch&, std::string_view) { return 0; }); },
      [&] { hatch.attribute("It", name, [](Hatch&, Hatch*) {}); },
      [&] { hatch.attribute("It", self, [](Hatch&, Other<1>*) {}); },
      [&] { hatch.field("It", &Hatch::width); }};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(refusal_of(mistake), testing::StartsWith("cannot bind 'It'"));
  }
}

TEST_P(Embedding, ImportsMustAgreeWithTheBindings) {
  std::array<Hatch, 2> hatches;
  engine()
      .bind_type<Hatch>("Hatch")
      .field("first", &Hatch::Fields::first)
      .field("second", &Hatch::Fields::second);
  engine().bind_array<Hatch>("hatches", hatches);
  engine().bind_variable<float>("speed");
  engine().bind_variable<char>("grade");
  engine().bind("Unbound", [] { return Gate(); });
  const auto linking = [&](std::string text) {
    return error_of(engine().link({test::compile(std::move(text), GetParam().dialect)}));
  };
  EXPECT_EQ(linking("builtin managed struct Hatch { int first, second; };"
                    "import float speed; import char grade; void f() { speed = 1.0; grade = 1; }"),
            "");
  for (const char* text :
       {"import int speed; void f() { speed = 1; }", "import int grade; void f() { grade = 1; }",
        "builtin managed struct Hatch { int second, first; };",
        "builtin managed struct Hatch { float first; int second; };",
        "import void Unbound(); void f() { Unbound(); }"}) {
    EXPECT_EQ(linking(text), "mismatched-import") << text;
  }
  if (is_ags4()) return;
  EXPECT_EQ(linking("builtin managed struct Hatch { int first; }; import Hatch hatches[2];"
                    "int f() { return hatches[1].first; }"),
            "mismatched-import");
}

}  // namespace
}  // namespace ccs::test
