// Fixups, AGS's rules for names, and the errors of linking.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "runtime/engine/engine_state.h"
#include "tests/harness/assembler.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Script function(const std::string& name, int result) {
  return assemble(fmt::format("{}: LITTOREG AX, {}; RET", name, result), "lib.o");
}

// It passes one argument, which is 0.
Script caller_of(const std::string& import) {
  return assemble(fmt::format(
      "main$0: LINENUM 3; PUSHREAL AX; LITTOREG AX, @{}; CALLEXT AX; SUBREALSTACK 1; RET", import));
}

TEST(Fixups, GlobalDataLeadsToTheModulesOwnGlobals) {
  Script script = assemble("globals 8; main$0: LITTOREG MAR, global+4; MEMREAD AX; RET");
  script.globaldata[4] = 42;
  EXPECT_EQ(run({assemble("globals 8"), script}), "42");
}

TEST(Fixups, FunctionLeadsToTheModulesOwnCode) {
  EXPECT_EQ(run({function("f$0", 1),
                 assemble("f$0: LITTOREG AX, 2; RET; main$0: LITTOREG AX, &f$0; CALL AX; RET")}),
            "2");
}

TEST(Fixups, StringLeadsToALiteral) {
  EXPECT_EQ(run({assemble(R"(main$0: LITTOREG AX, "no"; LITTOREG MAR, "A"; MEMREADW AX; RET)")}),
            "65");
}

TEST(Fixups, ImportLeadsToAnotherModulesGlobal) {
  Script owner = assemble("globals 8; export v 4");
  owner.globaldata[4] = 42;
  EXPECT_EQ(run({owner, assemble("main$0: LITTOREG MAR, @v; MEMREAD AX; RET")}), "42");
}

TEST(Fixups, DataDataMakesAGlobalPointToItsBuffer) {
  Script script =
      assemble("globals 208; main$0: LITTOREG MAR, global+204; MEMREAD MAR; MEMREADB AX; RET");
  script.globaldata[4] = 'A';
  script.globaldata[204] = 4;
  script.fixups.push_back(204);
  script.fixuptypes.push_back(FixupType::DataData);
  EXPECT_EQ(run({script}), "65");
}

TEST(Fixups, StackReachesIntoTheFrameOfACaller) {
  EXPECT_EQ(run({assemble(R"(
    f:      LITTOREG MAR, stack+4; WRITELIT 4, 42; RET
    main$0: PUSHREG AX; LITTOREG AX, &f; CALL AX; POPREG AX; RET)")}),
            "42");
}

TEST(Fixups, ApplyToWriteLitToo) {
  EXPECT_EQ(run({assemble(R"(globals 4; main$0: LITTOREG MAR, global+0; WRITELIT 4, "A"
                             MEMREAD MAR; MEMREADB AX; RET)")}),
            "65");
}

TEST(Fixups, TypeNoneIsSkipped) {
  Script script = function("main$0", 7);
  script.fixups = {1000};
  script.fixuptypes = {FixupType::None};
  EXPECT_EQ(run({script}), "7");
}

TEST(Names, AnImportTakesTheExportWithItsParameterCount) {
  EXPECT_EQ(run({function("f$2", 2), function("f$1", 1), caller_of("f^1")}), "1");
  EXPECT_EQ(run({function("f$1", 1), function("f$101", 2), caller_of("f^101")}), "2");
}

TEST(Names, ABareImportTakesTheFirstExportInByteOrder) {
  // Only the objects of AGS's compilers have empty slots, and may disagree with what they call.
  Script caller = caller_of("f");
  caller.imports.emplace_back();
  EXPECT_EQ(run({function("f$2", 2), function("f$10", 10), caller}), "10");

  Engine engine;
  link_all(engine, {function("f$2", 2)});
  link_all(engine, {function("f$10", 10)});
  EXPECT_EQ(describe(engine.call(link_all(engine, {function("f$3", 3), caller}), "main")), "10");
}

TEST(Names, TheFirstExportOfANameWins) {
  EXPECT_EQ(run({function("f$1", 1), function("f$1", 2), caller_of("f^1")}), "1");

  Engine engine;
  link_all(engine, {function("f$1", 1)});
  EXPECT_EQ(describe(engine.call(link_all(engine, {function("f$1", 2), caller_of("f^1")}), "main")),
            "1");
}

TEST(Names, AScriptReplacesOnlyTheHostFunctionsThatHaveBareNames) {
  EXPECT_EQ(run({function("IntToFloat$1", 5), caller_of("IntToFloat^1")}), "5");
  EXPECT_EQ(run({function("Maths::Sqrt$1", 5), caller_of("Maths::Sqrt^1")}), "0");
}

// Its other import shows that its compiler counts parameters where AGS's older engines allow.
Script counting_caller_of(const std::string& import) {
  Script script = caller_of(import);
  script.imports.emplace_back("IntToFloat^1");
  return script;
}

TEST(Names, AnImportWhoseCountWasLeftOutFindsWhatTheCountWould) {
  EXPECT_EQ(run({function("f$0", 2), function("f$1", 1), counting_caller_of("f")}), "1");
  EXPECT_EQ(run({function("f$101", 3), counting_caller_of("f")}), "3");
  EXPECT_EQ(run({function("Display$101", 5), counting_caller_of("Display")}), "5");
}

TEST(LinkErrors, CoverAnImportWhoseCountWasLeftOut) {
  EXPECT_THAT(link_errors({function("f$102", 0), counting_caller_of("f")}),
              HasSubstr("'f' is called with 1 argument, but lib.o defines it with 2 parameters"));
  EXPECT_THAT(link_errors({function("f$0", 0), counting_caller_of("f")}),
              HasSubstr("[mismatched-import]"));
  EXPECT_THAT(link_errors({caller_of("Log")}),
              AllOf(HasSubstr("imports 'Log'"), Not(HasSubstr("export"))));
}

TEST(Names, ModulesMayImportFromEachOther) {
  EXPECT_EQ(run(compile_all({
                {"a.asc", "import int odd(int n); int even(int n) { return n ? odd(n - 1) : 1; }"},
                {"b.asc",
                 "import int even(int n); int odd(int n) { return n ? even(n - 1) : 0; }"
                 "int main() { return even(10) * 10 + even(7); }"},
            })),
            "10");
}

TEST(LinkErrors, NameEveryUnresolvedImportAndItsPlace) {
  Script script = caller_of("Missing^1");
  script.imports.insert(script.imports.end(), {"", "unused"});
  EXPECT_THAT(link_errors({script, caller_of("missing^1")}),
              AllOf(HasSubstr("test.o:3: error[unresolved-import]: test.o imports 'Missing'"),
                    HasSubstr("imports 'missing'"), HasSubstr("only after 'export unused;'")));
}

TEST(LinkErrors, SuggestANearName) {
  EXPECT_THAT(link_errors({function("OpenDoor$1", 1), caller_of("opendoor^1")}),
              HasSubstr("did you mean 'OpenDoor'?"));
}

TEST(LinkErrors, SayHowAnImportIsMismatched) {
  const auto says = [](const std::string& text) {
    return AllOf(HasSubstr("[mismatched-import]"), HasSubstr(text), Not(HasSubstr("unresolved")));
  };
  EXPECT_THAT(link_errors({function("f$102", 0), caller_of("f^1")}),
              says("imported with 1 parameter, but lib.o defines it with 2 parameters and '...'"));
  EXPECT_THAT(link_errors({assemble("globals 4; export f 0"), caller_of("f^1")}),
              says("used as a function"));
  EXPECT_THAT(link_errors({function("f$0", 0), assemble("LITTOREG MAR, @f")}),
              says("used as a variable"));
  EXPECT_THAT(link_errors({caller_of("FloatToInt^1")}),
              says("called with 1 argument, but the host defines it with 2 parameters"));
  EXPECT_THAT(link_errors({caller_of("String::Append^1")}), says("without an object"));
}

TEST(LinkErrors, LeaveNoSymbolAndNoMemoryTaken) {
  Engine engine({.memory_limit = 1 << 20});
  const Script large = assemble("globals 500000; f$1: RET");
  for (int attempt = 0; attempt < 3; ++attempt) {
    EXPECT_EQ(engine.link({large, caller_of("g^1")}).diagnostics().at(0).id, "unresolved-import");
  }
  EXPECT_FALSE(engine.link({caller_of("f^1")}));
  EXPECT_TRUE(engine.link({large, caller_of("f^1")}));
  EXPECT_EQ(engine.link({large}).diagnostics().at(0).id, "module-too-large");
}

// The tests damage the rtti of a script that makes a Node.
class DamagedRtti : public testing::Test {
 protected:
  Rtti::Type& node() {
    return *std::ranges::find_if(script.rtti->types, [&](const Rtti::Type& type) {
      return script.rtti->names.at(type.name) == "Node";
    });
  }

  // The first copy must leave nothing behind that trips the second.
  void expect_error(const std::string& reason) const {
    Engine engine;
    const Diagnostics errors = engine.link({script, script}).diagnostics();
    ASSERT_EQ(errors.size(), 2U);
    for (const Diagnostic& error : errors) {
      EXPECT_EQ(error.id, "invalid-rtti");
      EXPECT_THAT(error.message, HasSubstr(reason));
    }
  }

  Script script = compile(R"(
    struct Link { Point* to; int gap; };
    managed struct Node { Link links[2]; };
    void main() { Node* node = new Node; })");
};

TEST_F(DamagedRtti, IsMissing) {
  script.rtti.reset();
  expect_error("the block is missing");
}

TEST_F(DamagedRtti, LacksAType) {
  node().id = 9999;
  expect_error("there is no type");
}

TEST_F(DamagedRtti, LacksALocation) {
  node().location = 9999;
  expect_error("has no location");
}

TEST_F(DamagedRtti, LacksFields) {
  node().field_count = 9999;
  expect_error("are missing");
}

TEST_F(DamagedRtti, MakesATypeItsOwnParent) {
  node().parent_id = node().id;
  expect_error("types nest more than");
}

TEST_F(DamagedRtti, AsksForTooManyPointers) {
  node().size = 0xFFFFFFF0;
  expect_error("too many pointer fields");
}

TEST(Types, ModulesThatDisagreeAboutALayoutKeepTheirOwn) {
  const auto module = [](const std::string& field, const std::string& code) {
    return compile_all({{"Box.ash", "managed struct Box { " + field + " content; };"},
                        {"test.asc", "Box* box;" + code}})
        .front();
  };
  Engine engine;
  link_all(engine, {module("int", "void main() { box = new Box; }")});
  const ModuleId second =
      link_all(engine, {module("Point*",
                               "void fill() { box = new Box; box.content = new Point; }"
                               "void drop() { box = null; }")});
  ASSERT_TRUE(engine.call(second, "fill"));
  EXPECT_EQ(engine.count_live_objects(), 2U);
  ASSERT_TRUE(engine.call(second, "drop"));
  EXPECT_EQ(engine.count_live_objects(), 0U);
}

TEST(Names, TheNextNamesakeComesToLightWhenOneIsUnlinked) {
  Engine engine;
  const ModuleId two = link_all(engine, {function("f$2", 2)});
  const std::vector<ModuleId> others = *engine.link(
      {function("f$3", 3), function("f$1", 1), function("g$4", 4), function("f$2", 22)});
  const auto resolve = [&] {
    const auto found = EngineState::of(engine).env.program.resolve("f");
    return found ? std::string(found->name) : "";
  };
  EXPECT_EQ(resolve(), "f$1");
  for (const auto& [module, next] :
       {std::pair{others[1], "f$2"}, {two, "f$2"}, {others[3], "f$3"}, {others[0], ""}}) {
    engine.unlink({module}).check();
    EXPECT_EQ(resolve(), next);
  }
}

TEST(Fixups, AModuleCanGiveBackItsCodeAsItWas) {
  const std::vector<Script> scripts =
      compile_all({{"a.asc", "int shared; export shared; int far() { return 1; }"}, {"b.asc", R"(
        import int shared, missing;
        import int far();
        managed struct Box { int n; };
        int own;
        int near() { return own; }
        void main() { Box* boxes[] = new Box[2]; boxes[0] = new Box; Display("%d", far() + near() + shared + missing); })"}});
  Engine engine({.lazy_imports = true});
  engine.link(scripts).check();
  const Module& module = *EngineState::of(engine).env.program.modules().back();
  EXPECT_NE(module.code, scripts.back().code);
  EXPECT_EQ(module.unpatched().code, scripts.back().code);
}

}  // namespace
}  // namespace ccs::test
