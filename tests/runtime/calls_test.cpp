// The fixture, and calls between host and script: handles, callbacks, errors and rooms.
#include <stdexcept>

#include "tests/harness/tiers.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {

std::ostream& operator<<(std::ostream& stream, const Configuration& configuration) {
  return stream << "ags" << static_cast<int>(configuration.dialect) << '_'
                << name_of(configuration.kind) << (configuration.is_stressed ? "_stressed" : "");
}

Embedding::Embedding()
    : TestHost(
          on_tier(GetParam().kind,
                  {.memory_limit = std::size_t{8} << 20,
                   .report_leaks = [this](const std::vector<HeapUsage>& left) { leaks_ = left; },
                   .collects_at_every_allocation = GetParam().is_stressed}),
          GetParam().dialect) {}

void Embedding::TearDown() {
  for (const HeapUsage& leak : end_engine()) ADD_FAILURE() << "leaked: " << leak.type;
}

std::vector<HeapUsage> Embedding::end_engine() {
  engine_.reset();
  return std::exchange(leaks_, {});
}

namespace {

std::vector<Configuration> all_configurations() {
  std::vector<Configuration> all;
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    for (const EngineKind kind : all_tiers()) {
      for (const bool is_stressed : {false, true}) all.push_back({dialect, kind, is_stressed});
    }
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(, Embedding, testing::ValuesIn(all_configurations()),
                         testing::PrintToStringParamName());

TEST_P(Embedding, CallsScriptWithTypedArgumentsAndResult) {
  const ModuleId module = link(R"(
    float half(float x) { return x / 2.0; }
    String join(String a, const string b, int n) { return String.Format("%s%s%d", a, b, n); }
    String[] both(String names[], int sizes[]) {
      names[0] = names[1].Truncate(sizes[0]);
      return names;
    })");
  EXPECT_EQ(*engine().call<float>(module, "half", 5.0), 2.5F);
  EXPECT_EQ(*engine().call<std::string>(module, "join", "é", std::string("b"), 3), "éb3");
  using Names = std::vector<std::string>;
  EXPECT_EQ(*engine().call<Names>(module, "both", Names{"a", "bcd"}, std::vector{2}),
            (Names{"bc", "bcd"}));
  EXPECT_EQ(engine().count_live_objects(), 0U);
}

TEST_P(Embedding, SaysWhyAFunctionCannotBeCalled) {
  const ModuleId module = link("int twice(int n) { return 2 * n; }");
  EXPECT_TRUE(engine().has_function(module, "twice"));
  EXPECT_FALSE(engine().has_function(module, "twise"));
  EXPECT_EQ(describe(engine().call(module, "twise", 1)),
            "test.asc: error[no-such-function]: the module exports no function 'twise'; did you "
            "mean 'twice'?\n");
  EXPECT_EQ(error_of(engine().call(module, "twice")), "missing-arguments");
  EXPECT_EQ(*engine().call(module, "twice", 4, "spare"), 8);
  EXPECT_EQ(error_of(ScriptFunction<int()>()()), "stale-handle");
  EXPECT_EQ(error_of(engine().call(module, "twice", 1.5)), "wrong-type");
  EXPECT_EQ(error_of(engine().call<std::string>(module, "twice", 1)), "wrong-type");
}

TEST_P(Embedding, ReadsAndWritesExportedGlobals) {
  const ModuleId module = link(R"(
    short small = -2; char letter = 'a'; float ratio = 0.5; String name; int hidden;
    export small, letter, ratio, name;
    void show() { Display("%d %c %.1f %s", small, letter, ratio, name); })");
  const Variable<short> small = *engine().find_variable<short>("small");
  const auto name = *engine().find_variable<std::optional<std::string>>("name");
  EXPECT_EQ(small.get(), -2);
  EXPECT_EQ(name.get(), std::nullopt);
  small.set(-300);
  name.set("Ada");
  engine().find_variable<float>("ratio")->set(1.5F);
  EXPECT_EQ(call(module, "show"), "-300 a 1.5 Ada\n");
  EXPECT_EQ(error_of(engine().find_variable<int>("hidden")), "no-such-variable");
  EXPECT_EQ(error_of(engine().find_variable<int>("small")), "wrong-type");
}

TEST_P(Embedding, CallsBackToDepthUntilTheLimit) {
  ScriptFunction<int(int)> sum;
  engine().bind("SumTo", [&](int n) { return *sum(n); });
  sum = *engine().find_function<int(int)>(link(R"(
    int sum(int n) {
      if (n == 0) return 0;
      String kept = String.Format("%d", n);
      return SumTo(n - 1) + kept.AsInt;
    })"),
                                          "sum");
  EXPECT_EQ(*sum(100), 5050);
  EXPECT_EQ(error_of(sum(-1)), "stack-overflow");
  EXPECT_EQ(*sum(3), 6);
}

TEST_P(Embedding, AnExceptionBecomesAScriptError) {
  engine().bind("Fail", [](int how) {
    if (how == 0) throw std::runtime_error("no {disk}");
    if (how == 1) throw Error(Diagnostics{{.id = "own-id", .message = "mine"}});
    if (how == 2) throw 2;  // NOLINT(misc-throw-by-value-catch-by-reference)
  });
  const ModuleId module = link("int f(int how) {\n Fail(how);\n return 7;\n}");
  const Diagnostic error = engine().call(module, "f", 0).diagnostics().at(0);
  EXPECT_EQ(error.id, "host-exception");
  EXPECT_EQ(error.message, "no {disk}");
  EXPECT_EQ(error.place.line, 2U);
  EXPECT_EQ(error_of(engine().call(module, "f", 1)), "own-id");
  EXPECT_EQ(error_of(engine().call(module, "f", 2)), "host-exception");
  EXPECT_EQ(*engine().call(module, "f", 3), 7);
}

TEST_P(Embedding, AnErrorInACallbackIsPassedOnOrHandled) {
  ModuleId module{};
  engine().bind("Relay", [&] { return *engine().call(module, "inner", 0); });
  engine().bind("Try", [&] { return error_of(engine().call(module, "inner", 0)); });
  module = link(R"(int inner(int n) { return 1 / n; }
    int outer() { return Relay(); }
    void careful() { int kept = 5; String id = Try(); Display("%s %d", id, kept); })");
  const Diagnostic error = engine().call(module, "outer").diagnostics().at(0);
  EXPECT_EQ(error.id, "division-by-zero");
  ASSERT_EQ(error.stack.size(), 2U);
  EXPECT_EQ(error.stack[0].function, "inner");
  EXPECT_EQ(error.stack[1].line, 2U);
  EXPECT_EQ(call(module, "careful"), "division-by-zero 5\n");
}

TEST_P(Embedding, ARoomComesAndGoes) {
  const ModuleId game =
      link("int score; export score; int add(int n) { score += n; return score; }");
  const Script room = compile(R"(
    import int add(int n); int visits; String sign; export visits;
    int enter() { visits++; sign = "hall"; return add(visits); })",
                              "room.asc");
  const ModuleId first = link_all(engine(), {room});
  const auto enter = *engine().find_function<int()>(first, "enter");
  const auto visits = *engine().find_variable<int>("visits");
  EXPECT_EQ(*enter(), 1);
  EXPECT_EQ(error_of(engine().unlink({game})), "module-in-use");
  EXPECT_EQ(*enter(), 3);

  ASSERT_TRUE(engine().unlink({first}));
  EXPECT_EQ(engine().count_live_objects(), 0U);
  const ModuleId second = link_all(engine(), {room});
  EXPECT_EQ(*engine().call(second, "enter"), 4);
  EXPECT_EQ(error_of(enter()), "stale-handle");
  EXPECT_EQ(thrown_by([&] { visits.get(); }), "stale-handle");
  EXPECT_EQ(error_of(engine().call(first, "enter")), "no-such-module");
  EXPECT_EQ(error_of(engine().unlink({first})), "no-such-module");
  EXPECT_TRUE(engine().unlink({game, second}));
}

TEST_P(Embedding, RoomsChangeDuringACallButARunningOneStays) {
  const Script room = compile("int look(int n) { return n + 1; }", "room.asc");
  ModuleId game{};
  engine().bind("Visit", [&](int n) {
    const ModuleId visited = link_all(engine(), {room});
    const int seen = *engine().call(visited, "look", n);
    engine().unlink({visited}).check();
    return seen;
  });
  engine().bind("Leave", [&] { engine().unlink({game}).check(); });
  game = link(R"(void tour() {
    int n = 0;
    while (n < 50) n = Visit(n);
    Display("%d", n);
    Leave();
  })");
  EXPECT_EQ(call(game, "tour"), "50\nmodule-in-use");
}

TEST_P(Embedding, HandlesSurviveAMoveOfTheEngineButNotItsEnd) {
  const Variable<int> level = engine().bind_variable<int>("level");
  const auto get = *engine().find_function<int()>(link("int get() { return level; }"), "get");
  {
    const Engine moved = std::move(engine());
    level.set(4);
    EXPECT_EQ(*get(), 4);
  }
  EXPECT_EQ(error_of(get()), "stale-handle");
  EXPECT_EQ(thrown_by([&] { level.set(5); }), "stale-handle");
}

}  // namespace
}  // namespace ccs::test
