// Hooks, the inspector, and lazy imports.
#include "ccscript/debugging.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "ccscript/scheduler.h"
#include "tests/harness/tiers.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;

class Tracer final : public Hooks {
 public:
  void on_enter(const CodeSite& function, bool is_resumed) override {
    trace += fmt::format("{}{}( ", is_resumed ? "again " : "", function.function);
  }
  void on_leave(const CodeSite& /*function*/) noexcept override { trace += ") "; }
  void on_line(const CodeSite& line) override {
    if (shows_lines) trace += fmt::format("{} ", line.line);
  }
  void on_allocation(std::string_view type, std::size_t /*bytes*/) override {
    trace += fmt::format("new {} ", type);
  }
  void on_error(Diagnostic& error) override { trace += error.id + "! "; }

  std::string take() { return std::exchange(trace, {}); }

  std::string trace;
  bool shows_lines = false;
};

class Breakpoint final : public Hooks {
 public:
  Breakpoint(Engine& engine, std::uint32_t line) : engine_(engine), line_(line) {}

  void on_line(const CodeSite& site) override {
    if (site.line != line_) return;
    Inspector inspector(engine_);
    for (const DebugValue& local : inspector.locals(0)) {
      seen.push_back(local.type + " " + local.name + " = " + local.text);
    }
  }

  std::vector<std::string> seen;

 private:
  Engine& engine_;
  std::uint32_t line_;
};

class OnLine final : public Hooks {
 public:
  explicit OnLine(std::function<void(const CodeSite&)> action) : action_(std::move(action)) {}
  void on_line(const CodeSite& site) override { action_(site); }

 private:
  std::function<void(const CodeSite&)> action_;
};

TEST_P(Embedding, HooksHearCallsAndLinesOnlyWhileAttached) {
  const ModuleId module = link(
      "int twice(int x) {\n  return 2 * x;\n}\n"
      "void main() {\n  if (twice(1) == 3)\n    return;\n  Display(\"a\");\n}");
  // By now the code has been translated, inlined and compiled.
  for (int i = 0; i < 5; ++i) call(module, "main");
  Tracer tracer;
  tracer.shows_lines = true;
  attach(engine(), tracer).check();
  attach(engine(), tracer).check();
  EXPECT_EQ(call(module, "main"), "a\n");
  EXPECT_EQ(tracer.take(), "main( 4 5 twice( 1 2 ) 7 Display( ) 8 ) ");
  detach(engine(), tracer).check();
  EXPECT_EQ(call(module, "main"), "a\n");
  EXPECT_EQ(tracer.take(), "");
}

TEST_P(Embedding, HooksHearAnErrorOnceAndThenEveryFunctionIsLeft) {
  ModuleId module{};
  engine().bind("CallBack", [&] { engine().call<void>(module, "fail").check(); });
  module = link("void fail() { String s = \"a\"; AbortGame(s); } void main() { CallBack(); }");
  Tracer tracer;
  attach(engine(), tracer).check();
  EXPECT_EQ(call(module, "main"), "aborted");
  EXPECT_EQ(tracer.take(), "main( CallBack( fail( new String AbortGame( ) aborted! ) ) ) ");
  detach(engine(), tracer).check();
}

TEST_P(Embedding, HooksFollowATaskThatWaitedBeforeTheyCame) {
  Scheduler scheduler(engine());
  const ModuleId module = link(
      "void nap() { Wait(1); }\n"
      "void main() { String s = \"kept\"; for (int i = 0; i < 2; i++) nap();\n"
      "  Display(s); }");
  engine().start<void>(module, "main").check();
  Tracer tracer;
  Breakpoint breakpoint(engine(), 3);
  attach(engine(), tracer).check();
  attach(engine(), breakpoint).check();
  const auto advance = [&] { scheduler.advance([](TaskId, const auto& end) { end.check(); }); };
  advance();
  EXPECT_EQ(tracer.take(), "again main( again nap( ) nap( Wait( ) ) ) ");
  detach(engine(), tracer).check();
  advance();
  EXPECT_EQ(output_, "kept\n");
  EXPECT_THAT(breakpoint.seen, ElementsAre("String s = \"kept\""));
  detach(engine(), breakpoint).check();
}

TEST_P(Embedding, GarbageIsStillCollectedWhileHooksHearOfIt) {
  struct Counter final : Hooks {
    void on_allocation(std::string_view, std::size_t size) override { bytes += size; }
    std::size_t bytes = 0;
  } counter;
  attach(engine(), counter).check();
  EXPECT_EQ(run("for (int i = 0; i < 100; i++) { int a[] = new int[100000]; a[0] = i; }"), "");
  EXPECT_EQ(counter.bytes, 100 * (400'000 + 12));
  detach(engine(), counter).check();
}

TEST_P(Embedding, TheInspectorShowsTheLocalsInScope) {
  const ModuleId module = link(R"(struct Pair { short a; String b; };
    void show(int c, const string text, Point* none) {
      { int gone = 1; gone++; }
      float f = 2.0;
      Pair pairs[2];
      pairs[1].a = -3;
      pairs[1].b = "say \"hi\"\n";
      Point* p = new Point;
      p.y = 7;
      int many[] = new int[10];
      Display("here");
      int later = 1; later++;
    }
    void main() { show('A', "abc", null); })");
  Breakpoint breakpoint(engine(), 11);
  attach(engine(), breakpoint).check();
  EXPECT_EQ(call(module, "main"), "here\n");
  EXPECT_THAT(
      breakpoint.seen,
      ElementsAre("int c = 65", "string text = \"abc\"", "Point* none = null", "float f = 2.0",
                  R"(Pair[2] pairs = [{a: 0, b: null}, {a: -3, b: "say \"hi\"\n"}])",
                  "Point* p = {x: 0, y: 7}", "int[] many = [0, 0, 0, 0, 0, 0, 0, 0, ... 2 more]"));
  detach(engine(), breakpoint).check();
}

TEST_P(Embedding, TheInspectorWalksOuterFramesMembersAndGlobals) {
  ModuleId module{};
  bool has_looked = false;
  engine().bind("Look", [&] {
    Inspector inspector(engine());
    ASSERT_EQ(inspector.depth(), 3U);
    EXPECT_EQ(inspector.frame(1).function, "Box::Outer");
    EXPECT_THROW(inspector.locals(3), std::out_of_range);
    const std::vector<DebugValue> outer = inspector.locals(1);
    ASSERT_EQ(outer.size(), 2U);
    EXPECT_EQ(outer[0].name + " " + outer[0].text, "this {size: 1.5}");
    EXPECT_EQ(inspector.member(outer[1], 0).as_float, 2.5F);
    EXPECT_THROW(inspector.member(outer[1], 1), std::out_of_range);

    const std::vector<DebugValue> globals = inspector.globals(module);
    ASSERT_EQ(globals.size(), 1U);
    EXPECT_EQ(globals[0].member_count, 3U);
    const DebugValue last = inspector.member(globals[0], 2);
    EXPECT_EQ(last.type + last.name + inspector.whole_text(last).value_or(""), "String[2]z");
    EXPECT_EQ(inspector.whole_text(globals[0]), std::nullopt);
    has_looked = true;
  });
  module = link(R"(
    managed struct Box { float size; import void Inner(); import void Outer(Box* other); };
    String names[];
    void Box::Inner() { Look(); }
    void Box::Outer(Box* other) { other.Inner(); }
    void main() {
      names = new String[3];
      names[2] = "z";
      Box* a = new Box;
      Box* b = new Box;
      a.size = 1.5;
      b.size = 2.5;
      a.Outer(b);
    })");
  Hooks none;
  attach(engine(), none).check();
  EXPECT_EQ(call(module, "main"), "");
  EXPECT_TRUE(has_looked);
  detach(engine(), none).check();
}

TEST_P(Embedding, OnLineCanCallScriptAndStopIt) {
  const ModuleId module = link("int six() { return 6; }\nvoid main() {\n  Display(\"never\");\n}");
  std::vector<std::uint32_t> lines;
  OnLine hooks([&](const CodeSite& site) {
    lines.push_back(site.line);
    EXPECT_EQ(*engine().call(module, "six"), 6);
    EXPECT_EQ(error_of(detach(engine(), hooks)), "cannot-attach");
    if (site.line == 3) throw Error({Diagnostic{.id = "stopped", .message = "by the debugger"}});
  });
  attach(engine(), hooks).check();
  EXPECT_EQ(call(module, "main"), "stopped");
  EXPECT_THAT(lines, ElementsAre(2, 3));
  detach(engine(), hooks).check();
}

TEST_P(Embedding, OtherHooksCannotCallScript) {
  struct Caller final : Hooks {
    void on_enter(const CodeSite& site, bool) override {
      error = error_of(engine->call(site.module.value(), "main"));
    }
    Engine* engine = nullptr;
    std::string error;
  } hooks;
  hooks.engine = &engine();
  attach(engine(), hooks).check();
  EXPECT_EQ(run(""), "");
  EXPECT_EQ(hooks.error, "call-in-hook");
  detach(engine(), hooks).check();
}

TEST_P(Embedding, HooksStayInPairsWhenOneThrowsOrATaskIsSuspended) {
  struct Refuser final : Hooks {
    void on_enter(const CodeSite& site, bool) override {
      if (site.function == "Display") throw Error({Diagnostic{.id = "refused", .message = "no"}});
    }
    void on_leave(const CodeSite&) noexcept override { detached += detach(*engine, *this) ? 1 : 0; }
    Engine* engine = nullptr;
    int detached = 0;
  } refuser;
  refuser.engine = &engine();
  Scheduler scheduler(engine());
  const ModuleId module = link("void say() { Display(\"a\"); } void nap() { Wait(1); }");
  Tracer tracer;
  attach(engine(), refuser).check();
  attach(engine(), tracer).check();
  EXPECT_EQ(call(module, "say"), "refused");
  EXPECT_EQ(tracer.take(), "say( Display( ) refused! ) ");
  engine().cancel(engine().start<void>(module, "nap")->task).check();
  EXPECT_EQ(refuser.detached, 0);
  detach(engine(), refuser).check();
  detach(engine(), tracer).check();
}

// As AGS 4.0 writes them after a function that has locals and ends in `return`.
TEST_P(Embedding, LocalsThatTheSctocHasTooHighAreFoundAllTheSame) {
  Script script = compile(
      "void f(int a, int b) { int c = 3;\nc++; }\n"
      "void main() { int d = 4; f(1, 2);\nd++; }");
  for (ScriptToc::Variable& local : script.sctoc.value().locals) local.offset += 12;
  std::swap(script.sctoc.value().locals[0], script.sctoc.value().locals[1]);
  const ModuleId module = link_all(engine(), {script});
  Breakpoint in_f(engine(), 2);
  Breakpoint in_main(engine(), 4);
  attach(engine(), in_f).check();
  attach(engine(), in_main).check();
  EXPECT_EQ(call(module, "main"), "");
  EXPECT_THAT(in_f.seen, ElementsAre("int a = 1", "int b = 2", "int c = 3"));
  EXPECT_THAT(in_main.seen, ElementsAre("int d = 4"));
  detach(engine(), in_f).check();
  detach(engine(), in_main).check();
}

TEST_P(Embedding, SitesDoNotOutliveTheirModules) {
  std::set<std::uint32_t> numbers;
  std::vector<std::string> functions;
  OnLine hooks([&](const CodeSite& site) {
    EXPECT_TRUE(numbers.insert(site.number).second);
    functions.push_back(site.function);
  });
  attach(engine(), hooks).check();
  for (const std::string name : {"first", "second"}) {
    const ModuleId module = link("void " + name + "() {}");
    call(module, name);
    engine().unlink({module}).check();
  }
  EXPECT_THAT(functions, ElementsAre("first", "second"));
  detach(engine(), hooks).check();
}

TEST_P(Embedding, FilteredHooksHearOnlyWhatTheyAskFor) {
  const Script script = compile("void main() {\n  int a = 1;\n  a++;\n}");
  const ModuleId module = link_all(engine(), {script});
  std::vector<std::uint32_t> lines;
  const auto hooks = std::make_shared<OnLine>([&](const CodeSite& site) {
    lines.push_back(site.line);
    EXPECT_EQ(call_depth(engine()), 1U);
  });
  LineFilter& filter = **attach_filtered(engine(), hooks);
  const auto heard = [&] {
    call(module, "main");
    return std::exchange(lines, {});
  };
  EXPECT_THAT(heard(), ElementsAre());
  filter.choose(module, {list_lines(script)->at(2).position});
  EXPECT_THAT(heard(), ElementsAre(3));
  filter.request_line();
  EXPECT_THAT(heard(), ElementsAre(1, 3));
  filter.pass_every_line(true);
  EXPECT_THAT(heard(), ElementsAre(1, 2, 3, 4));
  detach(engine(), *hooks).check();
  EXPECT_EQ(hooks.use_count(), 1);
}

TEST(Lines, AreThoseThatHaveCode) {
  std::string listed;
  for (const CodeSite& site :
       *list_lines(compile("// a\nint f() {\n\n  return 1;\n}\nvoid g() {}"))) {
    listed += fmt::format("{} {}:{}, ", site.function, site.file, site.line);
  }
  EXPECT_EQ(listed, "f test.asc:2, f test.asc:4, g test.asc:6, ");
}

TEST(LazyImports, FailOnlyWhereTheyAreUsed) {
  const std::string text = R"(import int Absent(int x); import int absent[3];
    delegate int Callback(int x);
    int pick(int what) {
      if (what == 1) return Absent(1);
      if (what == 2) absent[1] = 5;
      Callback callback = Absent;
      return what == 3 ? callback(1) : 7;
    }
    int main(int last) { int sum; for (int i = 0; i < 50; i++) sum += pick(0); return sum + pick(last); })";
  for (const EngineKind kind : all_tiers()) {
    Engine engine(on_tier(kind, {.lazy_imports = true}));
    const ModuleId module = link_all(engine, {compile(text)});
    const auto error = [&](int last) {
      const Diagnostic first = engine.call(module, "main", last).diagnostics().at(0);
      return fmt::format("{} {}: {}", first.place.line, first.id, first.message.substr(0, 18));
    };
    EXPECT_EQ(*engine.call(module, "main", 0), 357);
    EXPECT_EQ(error(1), "4 missing-import: 'Absent' is called");
    EXPECT_EQ(error(2), "5 missing-import: 'absent' is used, ");
    EXPECT_EQ(error(3), "7 missing-import: the function is im");
  }
}

TEST(LazyImports, StillRefuseAStandInThatDoesNotFit) {
  Engine engine({.lazy_imports = true});
  EXPECT_EQ(error_of(engine.link({compile("import int F(int x); int G() { return F(1); }"),
                                  compile("int F() { return 1; }")})),
            "mismatched-import");
}

}  // namespace
}  // namespace ccs::test
