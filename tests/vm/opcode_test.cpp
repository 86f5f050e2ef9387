// Every opcode on both engines, those that our compiler never emits included.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <bit>
#include <cstring>
#include <limits>

#include "ccscript/opcodes.h"
#include "tests/harness/assembler.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

constexpr std::int32_t kLeast = std::numeric_limits<std::int32_t>::min();
constexpr std::int32_t kMost = std::numeric_limits<std::int32_t>::max();
constexpr std::int32_t bits(float value) { return std::bit_cast<std::int32_t>(value); }
constexpr std::int32_t kTrue = bits(1);
constexpr std::int32_t kNan = bits(std::numeric_limits<float>::quiet_NaN());

// The code starts with these in AX and BX, and with MAR at a spare global. It ends with the
// result in AX, or with the error.
struct Case {
  const char* code;
  std::int32_t ax;
  std::int32_t bx;
  std::int32_t result;
  const char* error = nullptr;
};

constexpr Case kCases[] = {
    {"ADD AX, 1", kMost, 0, kLeast},
    {"SUB AX, 1", kLeast, 0, kMost},
    {"MUL AX, -3", 7, 0, -21},
    {"ADDREG AX, BX", kMost, 2, kLeast + 1},
    {"SUBREG AX, BX", 5, kLeast, kLeast + 5},
    {"MULREG AX, BX", 65536, 65537, 65536},
    {"DIVREG AX, BX", -7, 2, -3},
    {"DIVREG AX, BX", kLeast, -1, kLeast},
    {"DIVREG AX, BX", kLeast, kMost, -1},
    {"DIVREG AX, BX", kMost, 7, 306783378},
    {"DIVREG AX, BX", 1, 0, 0, "division-by-zero"},
    {"MODREG AX, BX", -7, 4, -3},
    {"MODREG AX, BX", 7, -4, 3},
    {"MODREG AX, BX", kLeast, -1, 0},
    {"MODREG AX, BX", 1, 0, 0, "division-by-zero"},
    {"BITAND AX, BX", 0x1FF, 0xFF, 0xFF},
    {"BITOR AX, BX", 12, 10, 14},
    {"XORREG AX, BX", 12, 10, 6},
    {"SHIFTLEFT AX, BX", 3, 33, 6},
    {"SHIFTLEFT AX, BX", 1, -1, kLeast},
    {"SHIFTRIGHT AX, BX", -8, 34, -2},
    {"ISEQUAL AX, BX", 4, 4, 1},
    {"ISEQUAL AX, BX", bits(-0.0F), 0, 0},
    {"NOTEQUAL AX, BX", 4, 0, 1},
    {"GREATER AX, BX", 1, -1, 1},
    {"GREATER AX, BX", 1, 1, 0},
    {"LESSTHAN AX, BX", kLeast, kMost, 1},
    {"LESSTHAN AX, BX", 1, 1, 0},
    {"GTE AX, BX", 1, 1, 1},
    {"GTE AX, BX", -1, 1, 0},
    {"LTE AX, BX", 1, 1, 1},
    {"LTE AX, BX", 1, -1, 0},
    {"AND AX, BX", 2, 4, 1},
    {"AND AX, BX", 2, 0, 0},
    {"OR AX, BX", 0, 4, 1},
    {"OR AX, BX", 0, 0, 0},
    {"NOTREG AX", 0, 0, 1},
    {"NOTREG AX", kLeast, 0, 0},

    {"FADD AX, -2", bits(0.5F), 0, bits(-1.5F)},
    {"FSUB AX, 2", bits(0.5F), 0, bits(-1.5F)},
    {"FADDREG AX, BX", bits(16777216), bits(1), bits(16777216)},
    {"FADDREG AX, BX", bits(-0.0F), 0, 0},
    {"FSUBREG AX, BX", bits(1), bits(0.25F), bits(0.75F)},
    {"FMULREG AX, BX", bits(-3), 0, bits(-0.0F)},
    {"FDIVREG AX, BX", bits(5), bits(3), bits(5.0F / 3)},
    {"FDIVREG AX, BX", bits(3), bits(-4), bits(-0.75F)},
    {"FDIVREG AX, BX", bits(1), bits(-0.0F), 0, "division-by-zero"},
    {"FGREATER AX, BX", bits(-1), bits(-2), kTrue},
    {"FLESSTHAN AX, BX", bits(-2), bits(-1), kTrue},
    {"FLESSTHAN AX, BX", bits(-0.0F), 0, 0},
    {"FGTE AX, BX", bits(-0.0F), 0, kTrue},
    {"FGTE AX, BX", kNan, 0, 0},
    {"FLTE AX, BX", bits(2), bits(2), kTrue},
    {"FLTE AX, BX; NOTREG AX", kNan, 0, 1},

    {"REGTOREG BX, DX; REGTOREG DX, AX", 1, 2, 2},
    {"PUSHREG AX; PUSHREG BX; POPREG AX; POPREG BX; SUBREG AX, BX", 1, 5, 4},
    {"PUSHREG BX; ADD SP, 3; LOADSPOFFS 7; MEMREAD AX; SUB SP, 7", 1, 2, 2},
    {"MEMWRITE AX; MEMWRITEB BX; MEMREAD AX", -1, 0x1200, -256},
    {"MEMWRITE AX; MEMWRITEW BX; MEMREAD AX", -1, 0x10001, -65535},
    {"MEMWRITE AX; MEMREADB AX", -1, 0, 255},
    {"MEMWRITE AX; MEMREADW AX", 0x18000, 0, -32768},
    {"WRITELIT 4, -1; WRITELIT 2, 0x10203; WRITELIT 1, 0x405; MEMREAD AX", 0, 0, -65019},
    {"MEMWRITE AX; ZEROMEMORY 3; MEMREAD AX", -1, 0, -16777216},
    {"LOADSPOFFS 0; MEMWRITE AX; ZEROMEMORY 8; ADD SP, 8; MEMREAD AX; SUB SP, 8", 1, 0, 0},
    {"ZEROMEMORY -1", 0, 0, 0, "invalid-address"},

    {"JZ on; REGTOREG BX, AX; on:", 0, 2, 0},
    {"JZ on; REGTOREG BX, AX; on:", 1, 2, 2},
    {"again: ADD BX, 3; SUB AX, 1; JNZ again; REGTOREG BX, AX", 4, 1, 13},
    {"LOOPCHECKOFF; again: JZ out; SUB AX, 1; JMP again; out:", 100, 0, 0},
    {"again: JZ out; SUB AX, 1; JMP again; out:", 100, 0, 0, "loop-limit"},

    {"CHECKBOUNDS AX, 4", 3, 0, 3},
    {"CHECKBOUNDS AX, 4", 4, 0, 0, "index-out-of-range"},
    {"CHECKBOUNDS AX, 4", -1, 0, 0, "index-out-of-range"},
    {"REGTOREG AX, MAR; CHECKNULL", 1, 0, 1},
    {"REGTOREG AX, MAR; CHECKNULL", 0, 0, 0, "null-pointer"},
    {"CHECKNULLREG BX", 1, 0, 0, "null-string"},
    {"NEWARRAY AX, 4, 0; REGTOREG AX, MAR; DYNAMICBOUNDS BX; REGTOREG BX, AX", 2, 7, 7},
    {"NEWARRAY AX, 4, 0; REGTOREG AX, MAR; DYNAMICBOUNDS BX", 2, 8, 0, "index-out-of-range"},
    {"NEWARRAY AX, 4, 0; REGTOREG AX, MAR; MUL BX, 4; DYNAMICBOUNDS BX", 2, 1 << 30, 0,
     "index-out-of-range"},
    {"NEWARRAY AX, 4, 1", -1, 0, 0, "negative-array-size"},
    {"NEWARRAY AX, 4, 0", 1 << 30, 0, 0, "out-of-memory"},

    {"NEWUSEROBJECT BX, 4; MEMINITPTR BX; MEMREADPTR AX; ISEQUAL AX, BX", 0, 0, 1},
    {"NEWUSEROBJECT AX, 4; MEMWRITEPTR AX; MEMZEROPTR; MEMREADPTR AX", 0, 0, 0},
    {"NEWUSEROBJECT AX, 4; MEMWRITEPTR AX; MEMZEROPTRND; REGTOREG AX, MAR; MEMWRITE BX;"
     "NEWUSEROBJECT CX, 1000000; NEWUSEROBJECT CX, 4; MEMREAD AX",
     0, 5, 5},
    {"MEMWRITEPTR AX", 12, 0, 0, "invalid-address"},
    {"CREATESTRING AX", 0, 0, 0},
    {R"(LITTOREG BX, "ab"; REGTOREG BX, AX; CREATESTRING AX; STRINGSEQUAL AX, BX)", 0, 0, 1},
    {R"(LITTOREG BX, "ab"; LITTOREG AX, "aB"; STRINGSNOTEQ AX, BX)", 0, 0, 1},
    {R"(LITTOREG AX, "ab"; STRINGSEQUAL AX, BX)", 0, 0, 0, "null-string"},

    {"PUSHREG BX; LITTOREG AX, &f; CALL AX; SUB SP, 4; RET;"
     "f: LINENUM 9; THISBASE f; LOADSPOFFS 8; MEMREAD AX",
     0, 6, 6},
    {"CALLOBJ BX; LITTOREG AX, &f; CALL AX; RET; f: REGTOREG OP, AX", 0, 6, 6},
    {"CALLOBJ BX", 1, 0, 0, "null-pointer"},
    {"PUSHREAL AX; PUSHREAL BX; NUMFUNCARGS 1; LITTOREG AX, @IntToFloat^1; CALLEXT AX;"
     "SUBREALSTACK 2",
     1, 6, bits(6)},
    // The linker makes this a CALLAS.
    {"PUSHREAL AX; PUSHREAL BX; LITTOREG AX, @f^2; CALLEXT AX; SUBREALSTACK 2; RET;"
     "f$2: LOADSPOFFS 8; MEMREAD AX; LOADSPOFFS 12; MEMREAD BX; SUBREG AX, BX",
     1, 6, 5},

    // Type 2 derives from type 1.
    {"NEWUSEROBJECT2 AX, 2, 4; REGTOREG AX, BX; DYNAMICCAST 1; ISEQUAL AX, BX", 0, 0, 1},
    {"NEWUSEROBJECT2 AX, 1, 4; DYNAMICCAST 2", 0, 0, 0},
    {"DYNAMICCAST 1", 0, 0, 0},
    {"NEWARRAY2 AX, 1, 4; CALLOBJ AX; LITTOREG AX, @__Builtin_DynamicArray::get_Length; CALLEXT AX",
     3, 0, 3},
};

Rtti base_and_derived() {
  Rtti rtti;
  rtti.locations.push_back({.name = rtti.names.add("test")});
  rtti.types = {{.id = 1, .name = rtti.names.add("Base")},
                {.id = 2, .name = rtti.names.add("Derived"), .parent_id = 1}};
  return rtti;
}

// The interpreter folds what is constant, so each operand comes both ways.
Script script_for(const Case& test, bool ax_is_constant, bool bx_is_constant) {
  const auto load = [](const char* reg, std::int32_t value, int offset, bool is_constant) {
    return is_constant ? fmt::format("LITTOREG {}, {}", reg, value)
                       : fmt::format("LITTOREG MAR, global+{}; MEMREAD {}", offset, reg);
  };
  Script script = assemble(fmt::format(
      "globals 12; main$0: {}; {}; LITTOREG MAR, global+8; {}; RET",
      load("AX", test.ax, 0, ax_is_constant), load("BX", test.bx, 4, bx_is_constant), test.code));
  std::memcpy(script.globaldata.data(), &test.ax, sizeof test.ax);
  std::memcpy(&script.globaldata[4], &test.bx, sizeof test.bx);
  script.rtti = base_and_derived();
  return script;
}

TEST(Opcodes, DoWhatTheTableSays) {
  for (const Case& test : kCases) {
    SCOPED_TRACE(fmt::format("{} with {} and {}", test.code, test.ax, test.bx));
    for (const int constants : {0, 1, 2, 3}) {
      const std::string outcome =
          run({script_for(test, (constants & 1) != 0, (constants & 2) != 0)}, {.loop_limit = 10});
      if (test.error != nullptr) {
        EXPECT_THAT(outcome, HasSubstr(fmt::format("error[{}]", test.error)));
      } else {
        EXPECT_EQ(outcome, std::to_string(test.result));
      }
    }
  }
}

TEST(Opcodes, AllHaveACase) {
  std::vector<bool> is_covered(kOpcodes.size());
  is_covered[static_cast<std::size_t>(Opcode::CallAs)] = true;  // No object may hold one.
  for (const Case& test : kCases) {
    const std::vector<std::int32_t> code = script_for(test, true, true).code;
    for (std::size_t at = 0; at < code.size(); at += info(Opcode{code[at]}).length()) {
      is_covered[static_cast<std::size_t>(code[at])] = true;
    }
  }
  for (std::size_t number = 1; number < kOpcodes.size(); ++number) {
    EXPECT_TRUE(is_covered[number]) << kOpcodes[number].mnemonic;
  }
}

// The oldest compilers have no LOADSPOFFS. The callee is too long to be inlined.
TEST(OldCode, FindsItsParametersBySubtractingFromSp) {
  std::string text = "digits:";
  for (int i = 0; i < 400; ++i) text += " LINENUM 1;";
  EXPECT_EQ(run({assemble(text + R"(
      REGTOREG SP, MAR; SUB MAR, 8; MEMREAD BX; MUL BX, 10
      REGTOREG SP, MAR; SUB MAR, 12; MEMREAD AX; ADDREG AX, BX; RET
    main$0:
      LITTOREG AX, 2; PUSHREG AX; LITTOREG AX, 4; PUSHREG AX
      LITTOREG AX, &digits; CALL AX; SUB SP, 8; RET)")}),
            "42");
}

}  // namespace
}  // namespace ccs::test
