#include <gmock/gmock.h>

#include "ccscript/object_file.h"
#include "ccscript/opcodes.h"

namespace ccs {
namespace {

using testing::HasSubstr;

constexpr auto op(Opcode opcode) { return static_cast<std::int32_t>(opcode); }
constexpr auto kSP = static_cast<std::int32_t>(Register::SP);
constexpr auto kMAR = static_cast<std::int32_t>(Register::MAR);
constexpr auto kAX = static_cast<std::int32_t>(Register::AX);

// Not a program that would run, but it has an operand of each kind.
Script sample() {
  Script script;
  script.name = "walk.o";
  script.globaldata.resize(16);
  script.strings = std::string("a\nb\0", 4);
  // clang-format off
  script.code = {
      op(Opcode::LineNum), 2,
      op(Opcode::ThisBase), 0,
      op(Opcode::Add), kSP, 8,
      op(Opcode::LoadSpOffs), 16,
      op(Opcode::Jz), 4,
      op(Opcode::PushReg), kAX,
      op(Opcode::Jmp), 2,
      op(Opcode::LoadSpOffs), 4,
      op(Opcode::LitToReg), kMAR, 12,
      op(Opcode::LitToReg), kAX, 0,
      op(Opcode::LitToReg), kAX, 1,
      op(Opcode::LitToReg), kAX, 36,
      op(Opcode::LitToReg), kAX, 0x3FC00000,
      op(Opcode::NewUserObject2), kAX, 7, 4,
      op(Opcode::Ret)};
  // clang-format on
  script.fixups = {19, 22, 25, 28};
  script.fixuptypes = {FixupType::GlobalData, FixupType::String, FixupType::Import,
                       FixupType::Function};
  script.imports = {"", "Display^101"};
  script.exports = {"Walk$1", "path"};
  script.export_addr = {export_address(ExportKind::Function, 0),
                        export_address(ExportKind::Data, 4)};
  script.sections = {{"walk.asc", 0}};

  Rtti& rtti = script.rtti.emplace();
  rtti.types = {{.id = 1, .name = rtti.names.add("int"), .size = 4},
                {.id = 7,
                 .name = rtti.names.add("Node"),
                 .flags = Rtti::Type::kStruct | Rtti::Type::kManaged,
                 .size = 4,
                 .field_count = 1},
                {.id = 9, .name = rtti.names.add("Unused"), .flags = Rtti::Type::kStruct}};
  rtti.fields = {{.name = rtti.names.add("next"), .type_id = 7, .flags = Rtti::Field::kPointer}};

  ScriptToc& toc = script.sctoc.emplace();
  const auto int_array = [&](std::int32_t offset, std::string_view name, std::uint32_t count) {
    return ScriptToc::Variable{.offset = offset,
                               .name = toc.names.add(name),
                               .scope_end = 36,
                               .type_id = 1,
                               .field_flags = Rtti::Field::kArray,
                               .element_count = count};
  };
  toc.globals = {int_array(4, "path", 3)};
  toc.locals = {{.offset = -4, .name = toc.names.add("speed"), .scope_end = 36, .type_id = 1},
                int_array(4, "steps", 2)};
  return script;
}

TEST(Disassembler, NamesEveryOperand) {
  const auto find_source = [](std::string_view section) {
    return section == "walk.asc" ? "// Walks.\r\n\t void Walk(int speed) {\r\n" : "";
  };
  EXPECT_EQ(disassemble(sample(), find_source),
            R"(; walk.o: version 95, 37 words of code, 16 bytes of globals

.imports
      1  Display^101

.exports
      0  function Walk$1
      4  variable path

.globals
      4  int path[3]

.literals
      0  "a\nb"

.types
      7  managed struct Node, 4 bytes
            0  Node* next

.code
Walk:
      0  LINENUM        2              ; walk.asc:2: void Walk(int speed) {
      2  THISBASE       0
      4  ADD            SP, 8
      7  LOADSPOFFS     16             ; speed
      9  JZ             L1
     11  PUSHREG        AX
     13  JMP            L2
  L1:
     15  LOADSPOFFS     4              ; steps+4
  L2:
     17  LITTOREG       MAR, 12        ; global path+8
     20  LITTOREG       AX, 0          ; "a\nb"
     23  LITTOREG       AX, 1          ; import Display^101
     26  LITTOREG       AX, 36         ; function function_36
     29  LITTOREG       AX, 1069547520 ; as a float, 1.5
     32  NEWUSEROBJECT2 AX, 7, 4       ; Node

function_36:
     36  RET
)");
}

TEST(Disassembler, GuessesNoNamesWithoutDebugData) {
  Script script = sample();
  script.rtti.reset();
  script.sctoc.reset();
  const std::string listing = disassemble(script);
  EXPECT_THAT(listing, HasSubstr("LINENUM        2              ; walk.asc:2\n"));
  EXPECT_THAT(listing, HasSubstr("LOADSPOFFS     16\n"));
  EXPECT_THAT(listing, HasSubstr("LITTOREG       MAR, 12        ; a global\n"));
}

TEST(Disassembler, ShowsWhatIsDamaged) {
  Script script;
  script.name = "bad\x1b[2J.o";
  script.code = {999, op(Opcode::Jmp), -1, op(Opcode::LitToReg), 8, 5, op(Opcode::Add), 99};
  script.fixups = {5, 1000};
  script.fixuptypes = {FixupType::Import, FixupType::String};
  EXPECT_EQ(disassemble(script), R"(; bad\x1B[2J.o: version 95, 8 words of code, 0 bytes of globals

.code
      0  .word          999            ; not an instruction
      1  JMP            -1             ; leads to no instruction
      3  LITTOREG       R8, 5          ; an import that does not exist
      6  .word          1              ; not an instruction
      7  .word          99             ; not an instruction
)");
}

TEST(Disassembler, ListsAnyObjectThatCanBeRead) {
  const std::string bytes = write_object(sample());
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    for (const char byte : {'\0', '\x1F', '\x7F', '\x80', '\xFF'}) {
      std::string damaged = bytes;
      damaged[offset] = byte;
      if (const Result<Script> script = read_object(damaged, "bad.o")) {
        ASSERT_THAT(disassemble(*script), HasSubstr("\n.code\n")) << offset;
      }
    }
  }
}

}  // namespace
}  // namespace ccs
