// Delegates between script and the host, when modules go, and in code that no compiler emits.
#include <gmock/gmock.h>

#include <sstream>

#include "ccscript/delegate.h"
#include "ccscript/saves.h"
#include "ccscript/scheduler.h"
#include "runtime/binding/binding_owner.h"
#include "runtime/engine/engine_state.h"
#include "tests/harness/assembler.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

using Scale = Delegate<int(int)>;

struct Door {
  int knocks = 0;
};

constexpr const char* kCounter = R"(
  managed struct Counter { int total; import int Add(int n); };
  int Counter::Add(int n) { this.total += n; return this.total; }
  int Twice(int n) { return 2 * n; }
)";

TEST_P(Embedding, ADelegateFollowsAPackagesFunctionByName) {
  std::optional<BindingOwner> package;
  const auto load = [&](std::string_view name, int factor) {
    raw::Context& host = engine().context();
    const BindingOwner::Recording recording(host, &package.emplace(host));
    engine().bind(name, [factor](int n) { return factor * n; });
  };
  Scale kept;
  engine().bind("Keep", [&](const Scale& scale) { kept = scale; });
  load("Grow", 2);
  const ModuleId module = link("void Run() { Keep(Grow); }");
  EXPECT_EQ(call(module, "Run"), "");
  engine().unlink({module}).check();
  EXPECT_EQ(*kept(5), 10);

  package.reset();
  EXPECT_EQ(error_of(kept(5)), "stale-delegate");
  load("Other", 7);
  EXPECT_EQ(error_of(kept(5)), "stale-delegate");
  load("Grow", 3);
  EXPECT_EQ(*kept(5), 15);
}

TEST_P(Embedding, CallingANullDelegateSaysWhatIsNull) {
  const ModuleId module = link(kCounter + std::string(R"(
    delegate int Own(int n);
    Own own;
    Counter* counter;
    int OfDelegate() { return own(Twice(1)); }
    int OfMethod() { return counter.Add(1); })"));
  const auto message_of = [&](std::string_view function) {
    return engine().call(module, function).diagnostics().at(0).message;
  };
  EXPECT_THAT(message_of("OfDelegate"), HasSubstr("the delegate is null"));
  EXPECT_EQ(message_of("OfMethod"), "the pointer is null");
}

TEST_P(Embedding, TheHostCallsFunctionsAndMethodsThroughDelegates) {
  std::vector<Scale> kept;
  engine().bind("Keep", [&](const Scale& scale) { kept.push_back(scale); });
  engine().bind("Negate", [](int n) { return -n; });
  const ModuleId module = link(kCounter + std::string(R"(
    delegate int Own(int n);
    void main() {
      Counter* counter = new Counter;
      Own own = Twice;
      Keep(Twice); Keep(own); Keep(counter.Add); Keep(Negate); Keep(null);
    })"));
  ASSERT_EQ(call(module, "main"), "");

  EXPECT_EQ(*kept[0](21), 42);
  EXPECT_EQ(*kept[2](3), 3);
  EXPECT_EQ(kept[2].start(4)->result, 7);
  EXPECT_EQ(*kept[3](5), -5);
  EXPECT_EQ(error_of(kept[4](1)), "stale-handle");

  EXPECT_TRUE(kept[0] == kept[1]);
  EXPECT_FALSE(kept[0] == kept[2]);
  EXPECT_TRUE(kept[4] == nullptr);
  EXPECT_EQ(kept[2].module(), module);
  EXPECT_EQ(kept[3].module(), std::nullopt);
  EXPECT_FALSE(kept[0].object());
  EXPECT_TRUE(kept[2].object());
  EXPECT_FALSE(Scale(kept[2].object()));
  EXPECT_EQ(error_of(Delegate<int()>(Object(kept[0]))()), "missing-arguments");
}

TEST_P(Embedding, TheHeaderDeclaresDelegates) {
  using Visitor = Delegate<std::string(Door*, std::string_view, std::vector<int>)>;
  engine().bind_type<Door>("Door").attribute("Knocks", &Door::knocks);
  bind_delegate<int(int)>(engine(), "Scale");
  engine().bind("Visit", [&](const Visitor& visit) {
    return *visit(engine().make<Door>(Door{3}).get(), "knock", {7});
  });
  engine().bind("Relay", [](const Delegate<Scale(Scale)>& relay, const Scale& scale) {
    return *relay(scale);
  });
  EXPECT_THAT(engine().script_header(), HasSubstr("delegate int Scale(int argument1);\n"));
  EXPECT_THAT(engine().script_header(),
              HasSubstr("import Scale Relay(Delegate_Scale_Scale argument1, Scale argument2);"));

  const ModuleId module = link(kCounter + std::string(R"(
    String Tell(Door* door, String verb, int more[]) { return String.Format("%s %d %d", verb, door.Knocks, more[0]); }
    Scale Same(Scale scale) { return scale; }
    void main() { Display("%s %d", Visit(Tell), Relay(Same, Twice)(4)); })"));
  EXPECT_EQ(call(module, "main"), "knock 3 7 8\n");
}

TEST_P(Embedding, ADelegateOutlivesNeitherItsModuleNorItsEntity) {
  const Variable<Scale> scale = engine().bind_variable<Scale>("scale");
  engine().bind_type<Door>("Door").method("Knock",
                                          [](Door& door, int n) { return door.knocks += n; });
  const ModuleId caller = link(
      "void main() { Display(\"%d\", scale(4)); }"
      "void Aim(Door* door) { scale = door.Knock; }");
  const ModuleId room = link("int Twice(int n) { return 2 * n; } void Enter() { scale = Twice; }");
  call(room, "Enter");
  EXPECT_EQ(call(caller, "main"), "8\n");

  engine().unlink({room}).check();
  // Its functions take the ids of those that have gone.
  const ModuleId next =
      link("int Thrice(int n) { return 3 * n; } void Enter() { scale = Thrice; }");
  EXPECT_EQ(call(caller, "main"), "stale-delegate");
  EXPECT_THAT(scale.get()(1).diagnostics().front().message, HasSubstr("'Twice' of test.asc"));
  EXPECT_EQ(scale.get().module(), std::nullopt);
  call(next, "Enter");
  EXPECT_EQ(call(caller, "main"), "12\n");

  const Ref<Door> door = engine().make<Door>();
  engine().call<void>(caller, "Aim", door).check();
  EXPECT_EQ(call(caller, "main"), "4\n");
  door.destroy();
  EXPECT_EQ(call(caller, "main"), "destroyed-object");
}

TEST_P(Embedding, ACallThroughADelegateCanWait) {
  Scheduler scheduler(engine());
  const Variable<Scale> scale = engine().bind_variable<Scale>("scale");
  const Variable<Delegate<void(int)>> pause = engine().bind_variable<Delegate<void(int)>>("pause");
  const ModuleId module = link(R"(
    int Slow(int n) { pause(2); return 2 * n; }
    int main() { pause = Wait; scale = Slow; int own = 100; return own + scale(4); })");
  ASSERT_FALSE(engine().find_function<int()>(module, "main")->start()->is_finished());
  ASSERT_FALSE(scale.get().start(1)->is_finished());
  std::vector<int> results;
  const auto note = [&](TaskId, const Result<Progress<int>>& progress) {
    results.push_back(progress->result);
  };
  scheduler.advance(note);
  EXPECT_TRUE(results.empty());
  scheduler.advance(note);
  EXPECT_THAT(results, testing::ElementsAre(108, 2));
  EXPECT_EQ(error_of(scale.get()(1)), "cannot-suspend");
  EXPECT_EQ(error_of(pause.get().start(1)), "cannot-suspend");
}

TEST_P(Embedding, ADelegateFollowsItsFunctionByName) {
  Scale held;
  engine().bind("Keep", [&](const Scale& scale) { held = scale; });
  const std::string rest = R"(
    delegate int Own(int n);
    Own own;
    void main() { Display("%d", own(5)); })";
  const ModuleId module =
      link("int Grow(int n) { return n + 1; }" + rest + "void Hold() { own = Grow; Keep(own); }");
  call(module, "Hold");
  std::stringstream saved;
  save(engine(), saved).check();

  const auto reload_with = [&](const std::string& functions) {
    reload(engine(), {{module, compile(functions + rest)}},
           {.accept = [](const RestoreReport&) { return true; }})
        .check();
    return call(module, "main");
  };
  EXPECT_EQ(reload_with("int First(int n) { return 0; } int Grow(int n) { return n * 10; }"),
            "50\n");
  EXPECT_EQ(*held(2), 20);
  // The reload drops the script's delegate, and cannot drop the host's.
  EXPECT_EQ(reload_with("int Grow(float n) { return 0; }"), "null-pointer");
  EXPECT_THAT(held(2).diagnostics().front().message,
              HasSubstr("was 'int(int)' and is now 'int(float)'"));
  EXPECT_EQ(reload_with(""), "null-pointer");
  EXPECT_EQ(error_of(held(2)), "stale-delegate");
  EXPECT_EQ(reload_with("int Grow(int n) { return -n; }"), "-5\n");
  EXPECT_EQ(*held(2), -2);

  restore(engine(), saved).check();
  EXPECT_EQ(call(module, "main"), "-5\n");
}

TEST_P(Embedding, ForgedDelegatesAreErrors) {
  const auto make = [](const std::string& function, const std::string& object = "0") {
    return "LITTOREG AX, " + object + "; PUSHREAL AX; LITTOREG AX, " + function +
           "; PUSHREAL AX; NUMFUNCARGS 2; LITTOREG AX, @__Builtin_Delegate::Make; CALLEXT AX; "
           "SUBREALSTACK 2;";
  };
  const auto outcome = [&](const std::string& code) {
    const Script script = assemble(
        "nothing: RET; main$0: " + code +
        " CALLOBJ AX; NUMFUNCARGS 0; LITTOREG AX, @__Builtin_Delegate::Call; CALLEXT AX; RET");
    return call(engine().link({script})->front(), "main");
  };
  EXPECT_EQ(outcome(make("&nothing")), "");
  EXPECT_EQ(outcome(make("123456")), "wrong-type");
  EXPECT_EQ(outcome(make("-2147483648")), "wrong-type");
  EXPECT_EQ(outcome(make("@__Builtin_Delegate::Call")), "wrong-type");
  EXPECT_EQ(outcome(make("&nothing", "12")), "invalid-address");
  EXPECT_EQ(outcome(make("@Maths::Sqrt^1")), "missing-arguments");
  EXPECT_EQ(outcome(make("@String::LowerCase^0")), "null-pointer");
  EXPECT_EQ(outcome("LITTOREG AX, 0;"), "null-pointer");
  EXPECT_EQ(outcome("NEWUSEROBJECT AX, 8;"), "wrong-type");
  EXPECT_EQ(outcome(make("&nothing") + "REGTOREG AX, MAR; WRITELIT 4, 99999;"), "wrong-type");
}

}  // namespace
}  // namespace ccs::test
