// Each rule of the verifier, and the oddities of AGS's compilers that it has to let through.
#include <gmock/gmock.h>

#include "tests/harness/assembler.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

auto is_error(const std::string& id, const std::string& reason) {
  return AllOf(HasSubstr("test.o: error[" + id + "]"), HasSubstr(reason));
}

TEST(Verifier, RejectsEachFlawOfTheCode) {
  const std::pair<const char*, const char*> cases[] = {
      {"0", "0 is not an opcode"},
      {"77", "77 is not an opcode"},
      {"-1", "-1 is not an opcode"},
      {"RET; 99", "99 is not an opcode"},
      {"CALLAS AX", "37 is not an opcode"},
      {"6 3", "the code ends inside LITTOREG"},
      {"PUSHREG 8", "8 is not a register"},
      {"REGTOREG AX, -1", "-1 is not a register"},
      {"LINENUM 1; THISBASE 1", "THISBASE does not name the entry"},
      {"THISBASE next; next: RET", "THISBASE does not name the entry"},
      {"WRITELIT 3, 0", "WRITELIT cannot write 3 bytes"},

      {"JMP 1", "the jump leaves its function"},
      {"JZ -3", "the jump leaves its function"},
      {"JMP inside; f$0: LINENUM 1; inside: RET", "the jump leaves its function"},
      {"RET; f$0: JMP main$0", "the jump leaves its function"},
      {"JNZ 1; LINENUM 5", "the jump lands inside an instruction"},

      {"POPREG AX", "more is popped than was pushed"},
      {"ADD SP, 3; SUB SP, 4", "more is popped than was pushed"},
      {"ADD SP, -1", "more is popped than was pushed"},
      {"PUSHREG AX; RET", "RET leaves 4 bytes"},
      {"ADD SP, 0x40000001", "the frame is larger than 1 GB"},
      {"SUB SP, 0x80000000", "the frame is larger than 1 GB"},
      {"REGTOREG AX, SP", "SP is set to a value that is not constant"},
      {"ADDREG SP, AX", "SP is set to a value that is not constant"},
      {"PUSHREG AX; POPREG SP", "SP is set to a value that is not constant"},
      {"PUSHREAL AX; SUBREALSTACK 2", "more far arguments are dropped"},

      {"JZ join; PUSHREG AX; join: RET", "disagree about the stack"},
      {"again: PUSHREG AX; JMP again", "disagree about the stack"},
      {"again: PUSHREAL AX; JMP again", "disagree about the stack"},
      {"JZ join; NUMFUNCARGS 0; join: RET", "disagree about the stack"},
      {"JZ join; CALLOBJ AX; join: RET", "disagree about the stack"},

      {"CALL AX", "the target of CALL is not a constant"},
      {"LITTOREG AX, 0; CALL AX", "the target of CALL is not a constant"},
      {"LITTOREG BX, &main$0; CALL AX", "the target of CALL is not a constant"},
      {"LITTOREG AX, @Random; CALL AX", "the target of CALL is not a constant"},
      {"JZ call; LITTOREG AX, &main$0; call: CALL AX", "the target of CALL is not a constant"},
      {"LITTOREG AX, &main$0; CALLEXT AX", "the target of CALLEXT is not a constant"},
      {"NUMFUNCARGS 1; LITTOREG AX, @Random; CALLEXT AX", "more arguments than were pushed"},
  };
  for (const auto& [code, reason] : cases) {
    EXPECT_THAT(link_errors({assemble(std::string("main$0: ") + code)}),
                is_error("invalid-bytecode", reason))
        << code;
  }
}

TEST(Verifier, SaysWhereAFlawIs) {
  EXPECT_THAT(link_errors({assemble("main$0: LINENUM 12; POPREG AX")}),
              HasSubstr("at word 2 (from test.o:12)"));
}

TEST(Verifier, RejectsEachFlawOfAFixup) {
  struct Case {
    FixupType type;
    std::uint32_t position;
    std::int32_t value;
    const char* reason;
  };
  for (const auto& [type, position, value, reason] : {
           Case{FixupType{7}, 2, 0, "has no such type"},
           Case{FixupType::GlobalData, 1, 0, "is not on a literal"},
           Case{FixupType::GlobalData, 400, 0, "is not on a literal"},
           Case{FixupType::GlobalData, 2, 9, "leads outside the globals"},
           Case{FixupType::GlobalData, 2, -1, "leads outside the globals"},
           Case{FixupType::Function, 2, 1, "does not lead to an instruction"},
           Case{FixupType::Function, 2, 4, "does not lead to an instruction"},
           Case{FixupType::String, 2, 3, "leads outside the literals"},
           Case{FixupType::Import, 2, 0, "does not lead to an import"},
           Case{FixupType::Import, 2, 1, "does not lead to an import"},
           Case{FixupType::DataData, 5, 0, "lies outside the globals"},
           Case{FixupType::DataData, 0xFFFFFFFE, 0, "lies outside the globals"},
       }) {
    Script script = assemble(R"(globals 8; main$0: LITTOREG AX, "ab"; RET)");
    script.imports = {""};
    script.fixups = {position};
    script.fixuptypes = {type};
    script.code[2] = value;
    EXPECT_THAT(link_errors({script}), is_error("invalid-fixup", reason));
  }
}

TEST(Verifier, RejectsAnExportThatLeadsNowhere) {
  for (const std::uint32_t address :
       {export_address(ExportKind::Function, 1), export_address(ExportKind::Function, 3),
        export_address(ExportKind::Data, 5), export_address(ExportKind{3}, 0)}) {
    Script script = assemble("globals 4; main$0: LINENUM 1; RET");
    script.export_addr = {address};
    EXPECT_THAT(link_errors({script}), is_error("invalid-export", "'main$0'"));
  }
}

TEST(Verifier, RejectsParallelTablesThatDifferInLength) {
  Script script = assemble("main$0: RET");
  script.fixups.push_back(0);
  EXPECT_THAT(link_errors({script}), is_error("damaged-object", "differ in length"));
}

TEST(Verifier, ToleratesWhatAgsEmits) {
  struct Case {
    const char* oddity;
    const char* code;
    const char* result;
  };
  for (const auto& [oddity, code, result] : {
           Case{"no final RET", "LITTOREG AX, 5; PUSHREG AX", "0"},
           Case{"running into the next function", "PUSHREG AX; f$0: LITTOREG AX, 5; RET", "0"},
           Case{"a dead epilogue", "LITTOREG AX, 5; RET; SUB SP, 8; RET", "5"},
           Case{"dead jumps", "LITTOREG AX, 5; RET; JMP end; JMP 1000; end:", "5"},
           Case{"a function that nothing names", "RET; f: LINENUM 1; THISBASE f; RET", "0"},
           Case{"a break that jumps back to the loop's JZ",
                "LITTOREG AX, 1; test: JZ out; ADD BX, 7; LITTOREG AX, 0; JMP test;"
                "out: REGTOREG BX, AX; RET",
                "7"},
           Case{"a slot that reads as null before it is allocated",
                "LITTOREG AX, 9; PUSHREG AX; SUB SP, 4; LOADSPOFFS 0; MEMREADPTR AX; RET", "0"},
           Case{"an address that goes through a pushed word",
                "LITTOREG AX, 6; PUSHREG AX; LOADSPOFFS 4; PUSHREG MAR; LOADSPOFFS 4; MEMREAD MAR;"
                "MEMREAD AX; SUB SP, 8; RET",
                "6"},
           Case{"an unaligned frame",
                "LITTOREG AX, 0x102; LOADSPOFFS 0; MEMWRITEB AX; ADD SP, 1; PUSHREG AX;"
                "LOADSPOFFS 5; MEMREADB BX; POPREG AX; ADDREG AX, BX; SUB SP, 1; RET",
                "260"},
           Case{"a narrow write to a pushed word",
                "LITTOREG AX, 0x500; PUSHREG AX; LOADSPOFFS 4; WRITELIT 1, 1; POPREG AX; RET",
                "1281"},
           Case{"far arguments that wait through a branch and a call",
                "LITTOREG AX, 1; PUSHREAL AX; JZ on; LITTOREG AX, &f; CALL AX; on: NUMFUNCARGS 1;"
                "LITTOREG AX, @IntToFloat^1; CALLEXT AX; SUBREALSTACK 1; RET; f: RET",
                "1065353216"},
           Case{"a global at the end of the globals",
                "globals 4; LITTOREG AX, global+4; LITTOREG BX, global+0; SUBREG AX, BX; RET", "4"},
           Case{"register 0", "LITTOREG 0, 5; REGTOREG 0, AX; RET", "5"},
       }) {
    EXPECT_EQ(run({assemble(std::string("main$0: ") + code)}), result) << oddity;
  }
}

TEST(Verifier, ToleratesPathsThatRunOffTheEndWithDifferentStacks) {
  for (const std::string pushes : {"PUSHREG AX; JZ end; SUB SP, 4", "JZ end; PUSHREAL AX",
                                   "PUSHREAL AX; JZ end; SUBREALSTACK 1"}) {
    const Script script =
        assemble("globals 4; main$0: LITTOREG MAR, global+0; MEMREAD AX;" + pushes + "; end:");
    EXPECT_EQ(run({script}), "0");
    EXPECT_THAT(translations({script}), HasSubstr("Return"));
  }
}

}  // namespace
}  // namespace ccs::test
