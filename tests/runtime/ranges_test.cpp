// A value that does not fit where it is going is an error, by every route.
#include <gmock/gmock.h>

#include <cstdint>
#include <limits>
#include <stdexcept>

#include "ccscript/delegate.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

constexpr std::int64_t kGreatestInt = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t kLeastInt = std::numeric_limits<std::int32_t>::min();
constexpr const char* kOutOfRange = "out-of-range";

enum class Distance : std::int64_t { Near = -1, Far = kGreatestInt + 1 };
enum class Shade : std::uint8_t { Dark, Light = 255 };
enum class Edge : std::uint32_t { Top = 0x80000000 };

struct Bank {
  std::int64_t balance = 0;
  std::uint16_t branch = 0;
};

TEST_P(Embedding, AWideResultMustFit) {
  std::int64_t wide = 0;
  std::uint64_t count = 0;
  engine().bind("Wide", [&] { return wide; });
  engine().bind("Count", [&] { return count; });
  engine().bind("All", [&] { return std::vector<std::int64_t>{1, wide}; });
  const ModuleId module = link(R"(
    void wide() { Display("%d", Wide()); }
    void count() { Display("%d", Count()); }
    void all() { int a[] = All(); Display("%d", a[1]); })");
  for (const char* function : {"wide", "all"}) {
    for (const std::int64_t edge : {kLeastInt, kGreatestInt}) {
      wide = edge;
      EXPECT_EQ(call(module, function), std::to_string(edge) + '\n');
      wide += edge < 0 ? -1 : 1;
      EXPECT_EQ(call(module, function), kOutOfRange);
    }
  }
  count = kGreatestInt;
  EXPECT_EQ(call(module, "count"), "2147483647\n");
  count = std::numeric_limits<std::uint64_t>::max();
  const Diagnostic error = engine().call<void>(module, "count").diagnostics().at(0);
  EXPECT_THAT(error.message, testing::StartsWith("18446744073709551615 does not fit"));
  EXPECT_EQ(error.place.line, 3);
}

TEST_P(Embedding, AnIntMustFitItsParameter) {
  engine().bind("Byte", [](std::uint8_t n) { return +n; });
  engine().bind("Tiny", [](std::int8_t n) { return n; });
  engine().bind("Letter", [](char n) { return n; });
  engine().bind("Short", [](short n) { return n; });
  engine().bind("Port", [](std::uint16_t n) { return n; });
  engine().bind("Size", [](std::size_t n) { return n; });
  engine().bind("First", [](const std::vector<std::uint16_t>& all) { return all[0]; });
  engine().bind("Rest", [](Varargs rest) { return rest.get<std::uint8_t>(0); });
  EXPECT_EQ(run(R"(Display("%d %d %d %d %d %d %d", Byte(255), Tiny(127), Letter(-128), Letter(255),
                           Short(-32768), Port(65535), Size(0));)"),
            "255 127 128 255 -32768 65535 0\n");
  for (const char* statement :
       {"Byte(256);", "Byte(-1);", "Tiny(128);", "Tiny(-1);", "Letter(256);", "Letter(-129);",
        "Short(32768);", "Short(-32769);", "Port(65536);", "Port(-1);", "Size(-1);", "Rest(256);",
        "int a[] = new int[1]; a[0] = 65536; First(a);"}) {
    EXPECT_EQ(run(statement), kOutOfRange) << statement;
  }
}

TEST_P(Embedding, AnUnsignedIntKeepsItsBits) {
  engine().bind_enum<Edge>("Edge", {{"eTop", Edge::Top}});
  engine().bind("Opaque", [](std::uint32_t colour) { return colour | 0xFF000000U; });
  engine().bind("Same", [](Edge edge) { return edge; });
  EXPECT_EQ(run(R"(Display("%x %x", Opaque(Opaque(255)), Same(eTop));)"), "ff0000ff 80000000\n");
}

TEST_P(Embedding, AnEnumMustFit) {
  EXPECT_THROW(engine().bind_enum<Distance>("Distance", {{"eFar", Distance::Far}}),
               std::invalid_argument);
  engine().bind_enum<Distance>("Distance", {{"eNear", Distance::Near}});
  engine().bind("Reach", [](bool is_far) { return is_far ? Distance::Far : Distance::Near; });
  engine().bind("Paint", [](Shade shade) { return shade; });
  EXPECT_EQ(run(R"(Display("%d %d", Reach(false), Paint(255)); Reach(true);)"),
            "-1 255\nout-of-range");
  EXPECT_EQ(run("Paint(256);"), kOutOfRange);
}

TEST_P(Embedding, AFiniteDoubleMustFitAFloat) {
  double value = 3.4028235e38;  // It rounds to the greatest float.
  engine().bind("Value", [&] { return value; });
  const ModuleId module = link("float get() { return Value(); } void set(float x) {}");
  EXPECT_EQ(*engine().call<float>(module, "get"), std::numeric_limits<float>::max());
  value = -std::numeric_limits<double>::infinity();
  EXPECT_EQ(*engine().call<double>(module, "get"), value);
  value = -3.5e38;
  EXPECT_EQ(error_of(engine().call<float>(module, "get")), kOutOfRange);
  EXPECT_EQ(error_of(engine().call(module, "set", 1e300)), kOutOfRange);
}

TEST_P(Embedding, AttributesAndVariablesMustFit) {
  engine()
      .bind_type<Bank>("Bank")
      .attribute("Balance", &Bank::balance)
      .attribute("Branch", &Bank::branch);
  const Ref<Bank> bank = engine().make<Bank>(Bank{kGreatestInt + 1, 65535});
  engine().bind_variable<Ref<Bank>>("bank").set(bank);
  const auto total = engine().bind_variable<std::uint64_t>("total");
  EXPECT_EQ(run("total = bank.Balance;"), kOutOfRange);
  EXPECT_EQ(run("bank.Branch += 1;"), kOutOfRange);
  EXPECT_EQ(bank->branch, 65535);

  total.set(7);
  EXPECT_EQ(thrown_by([&] { total.set(kGreatestInt + 1); }), kOutOfRange);
  EXPECT_EQ(total.get(), 7);
  EXPECT_EQ(run("total = -1;"), "");
  EXPECT_EQ(thrown_by([&] { total.get(); }), kOutOfRange);
}

TEST_P(Embedding, ArgumentsAndResultsOfScriptMustFit) {
  const ModuleId module = link(R"(
    int same(int n) { return n; }
    int sum(char c, short s) { return c + s; }
    managed struct Box { int n; import int put(char c); };
    int Box::put(char c) { return c; }
    Box* make() { return new Box; })");
  EXPECT_EQ(*engine().call<std::int64_t>(module, "same", kLeastInt), kLeastInt);
  EXPECT_EQ(error_of(engine().call(module, "same", kLeastInt - 1)), kOutOfRange);
  EXPECT_EQ(error_of(engine().start(module, "same", kGreatestInt + 1)), kOutOfRange);
  EXPECT_EQ(error_of(engine().call<short>(module, "same", 32768)), kOutOfRange);
  EXPECT_EQ(error_of(engine().start<std::size_t>(module, "same", -1)), kOutOfRange);

  EXPECT_EQ(*engine().call(module, "sum", 255, -32768), -32513);
  EXPECT_EQ(error_of(engine().call(module, "sum", 256, 0)), kOutOfRange);
  EXPECT_EQ(error_of(engine().call(module, "sum", short{-1}, short{0})), kOutOfRange);
  EXPECT_EQ(error_of(engine().start(module, "sum", 0, 32768)), kOutOfRange);

  const auto put = *engine().find_method<int(Object, int)>(module, "Box::put");
  const Object box = *engine().call<Object>(module, "make");
  EXPECT_EQ(*put(box, 255), 255);
  EXPECT_EQ(error_of(put(box, 256)), kOutOfRange);
}

TEST_P(Embedding, TheArgumentsOfADelegateMustFit) {
  Object kept;
  engine().bind("Keep", [&](const Delegate<int(char)>& delegate) { kept = delegate; });
  EXPECT_EQ(call(link("int same(char c) { return c; } void f() { Keep(same); }"), "f"), "");
  const Delegate<int(std::int64_t)> same(kept);
  EXPECT_EQ(*same(255), 255);
  EXPECT_EQ(error_of(same(256)), kOutOfRange);
  EXPECT_EQ(error_of(same.start(std::int64_t{1} << 32)), kOutOfRange);
}

TEST_P(Embedding, TextMustNotGoOnAfterANul) {
  std::string text("ab\0\0", 4);
  engine().bind("Text", [&] { return text; });
  const ModuleId module = link(R"(void f() { Display("%s", Text()); })");
  EXPECT_EQ(call(module, "f"), "ab\n");
  text += 'c';
  EXPECT_EQ(call(module, "f"), kOutOfRange);
}

}  // namespace
}  // namespace ccs::test
