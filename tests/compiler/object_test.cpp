// What the objects hold: names, sections, types, and the idioms that other VMs rely on.
#include <gmock/gmock.h>

#include <algorithm>

#include "ccscript/opcodes.h"
#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// As in "LITTOREG AX 1; RET; ".
std::string listing(const Script& script) {
  constexpr std::array kRegisters = {"R0", "SP", "MAR", "AX", "BX", "CX", "OP", "DX"};
  std::string text;
  for (auto word = script.code.begin(); word != script.code.end();) {
    const OpcodeInfo& opcode = info(static_cast<Opcode>(*word++));
    text += opcode.mnemonic;
    for (const char operand : opcode.operands) {
      text += ' ' + (operand == 'r' ? kRegisters.at(static_cast<std::size_t>(*word))
                                    : std::to_string(*word));
      ++word;
    }
    text += "; ";
  }
  return text;
}

const Rtti::Type& type_named(const Rtti& rtti, std::string_view name) {
  const auto found = std::ranges::find(
      rtti.types, name, [&](const Rtti::Type& type) { return rtti.names.at(type.name); });
  return rtti.types.at(static_cast<std::size_t>(found - rtti.types.begin()));
}

std::string_view location_of(const Rtti& rtti, std::string_view type) {
  return rtti.names.at(rtti.locations.at(type_named(rtti, type).location).name);
}

TEST(Object, AFunctionIsFramedAsInAgs) {
  EXPECT_EQ(listing(*compile("int f(int a)\n{\n  return a;\n}")),
            "LINENUM 1; THISBASE 0; LINENUM 3; LOADSPOFFS 8; MEMREAD AX; RET; ");
  EXPECT_EQ(listing(*compile("void f() {}", {.line_numbers = false})),
            "THISBASE 0; LITTOREG AX 0; RET; ");
}

TEST(Object, ADynamicIndexCannotWrap) {
  EXPECT_THAT(listing(*compile("int f(int a[]) { return a[0]; }")),
              HasSubstr("CHECKBOUNDS AX 536870911; MUL AX 4; DYNAMICBOUNDS AX; ADDREG MAR AX; "));
  EXPECT_THAT(listing(*compile("int f(char a[]) { return a[0]; }")),
              HasSubstr("CHECKNULL; DYNAMICBOUNDS AX; ADDREG MAR AX; "));
}

TEST(Object, DialectThreeKeepsToTheOlderInstructions) {
  const char* text = "void f() { Point* p = new Point; String a[] = new String[2]; }";
  const Script script = *compile(text, kAgs3);
  EXPECT_EQ(script.version, kAgs3ObjectVersion);
  EXPECT_THAT(listing(script),
              AllOf(HasSubstr("NEWUSEROBJECT AX 8;"), HasSubstr("NEWARRAY AX 4 1;")));
  EXPECT_TRUE(script.rtti && script.sctoc);
  EXPECT_THAT(listing(*compile(text)), AllOf(HasSubstr("NEWUSEROBJECT2"), HasSubstr("NEWARRAY2")));
}

TEST(Object, OnlyUsedImportsAreListedUnderTheirLinkNames) {
  const char* text =
      "import int a, unused; void f(String s, int d[]) { Display(s, a, s.Length, d.Length); }";
  EXPECT_THAT(compile(text)->imports, ElementsAre("__Builtin_DynamicArray::get_Length",
                                                  "String::get_Length^0", "a", "Display^101"));
  EXPECT_EQ(compile(text, kAgs3)->imports.at(1), "String::get_Length");
}

// AGS 3.6.0, 3.6.1 and ScummVM resolve neither `Display^101` nor `g^1`.
TEST(Object, DialectThreeLeavesOutTheCountsThatOlderEnginesCannotRead) {
  const char* text =
      "import void g(int a); import void gg(int a);"
      "void f() { Display(String.Format(\"\")); g(1); gg(1); }";
  EXPECT_THAT(compile(text, kAgs3)->imports,
              ElementsAre("String::Format^101", "Display", "g", "gg^1"));
  EXPECT_THAT(compile(text)->imports,
              ElementsAre("String::Format^101", "Display^101", "g^1", "gg^1"));
  EXPECT_THAT(
      compile("delegate void D(); import void g(); void f() { g(); D d = g; }", kAgs3)->imports,
      testing::Contains("g^0"));
}

TEST(Object, ExportsFunctionsAndWhatIsAskedFor) {
  const char* text =
      "char pad; int a; void f(int n, ...) {} void g(this Point*) {} export a, a, f;";
  const Script script = *compile(text);
  EXPECT_THAT(script.exports, ElementsAre("a", "f$101", "Point::g$0"));
  EXPECT_EQ(script.export_addr[0], export_address(ExportKind::Data, 1));
  EXPECT_THAT(compile(text, {.export_all = false})->exports, ElementsAre("a", "f$101"));
}

TEST(Object, SectionsNameTheFilesThatHaveCode) {
  Compiler compiler;
  compiler.add_header({"lib/empty.ash", "import int a;"});
  compiler.add_header({"lib/code.ash", "void f() {}"});
  EXPECT_THAT(compiler.compile({"dir/main.asc", "void g() {}"})->sections,
              ElementsAre(Section{"code", 0}, Section{"main", 8}));
  EXPECT_EQ(compiler.compile({"dir/main.asc", "", "Main.asc"})->sections.back().name, "Main.asc");
}

TEST(Object, ATypesLocationIsItsModuleOrItsFilesName) {
  Compiler compiler;
  compiler.add_header({"..\\lib/shapes.ash", "struct A { int x; };"});
  compiler.add_header({"named.ash", "#module mine\nstruct B { int x; };"});
  const Rtti rtti = *compiler.compile({"main.asc", "struct C { int x; };"})->rtti;
  EXPECT_EQ(location_of(rtti, "Point"), "ags");
  EXPECT_EQ(location_of(rtti, "A"), "shapes");
  EXPECT_EQ(location_of(rtti, "B"), "mine");
  EXPECT_EQ(location_of(rtti, "C"), "main");
  EXPECT_EQ(location_of(*compile("", kAgs3)->rtti, "Point"), "ags");
}

TEST(Object, RttiDescribesEveryField) {
  const Rtti rtti =
      *compile("managed struct S { char c; bool b; Point* grid[2, 3]; int d[][]; int m[2][]; };")
           ->rtti;
  const Rtti::Type& type = type_named(rtti, "S");
  EXPECT_EQ(type.size, 44U);
  EXPECT_EQ(type.parent_id, type_named(rtti, "Anything").id);

  using Field = Rtti::Field;
  using Row = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t>;
  std::vector<Row> rows;
  for (const Field& field : std::span(rtti.fields).subspan(type.first_field, type.field_count)) {
    rows.emplace_back(field.offset, field.type_id, field.flags, field.element_count);
  }
  const auto id = [&](std::string_view name) { return type_named(rtti, name).id; };
  EXPECT_THAT(rows, ElementsAre(Row{0, id("char"), 0, 0}, Row{1, id("int"), 0, 0},
                                Row{5, id("Point"), Field::kArray, 6},
                                Row{29, id("int"), Field::kArray | Field::kPointer, 0},
                                Row{33, id("int[]"), Field::kArray, 2}));
}

TEST(Object, SctocPlacesParametersAndLocals) {
  const Script script = *compile("int g; void f(int a, int b) { int c; { int d; } }");
  const ScriptToc& toc = *script.sctoc;
  std::vector<std::pair<std::string_view, int>> locals;
  for (const ScriptToc::Variable& local : toc.locals)
    locals.emplace_back(toc.names.at(local.name), local.offset);
  using testing::Pair;
  EXPECT_THAT(locals, ElementsAre(Pair("a", -4), Pair("b", -8), Pair("c", 4), Pair("d", 8)));
  EXPECT_LT(toc.locals[3].scope_end, toc.locals[2].scope_end);
  EXPECT_EQ(toc.functions.at(0).scope_end, script.code.size());
  EXPECT_EQ(toc.names.at(toc.globals.at(0).name), "g");
}

TEST(Object, StrippingKeepsOnlyTheTypesThatTheCodeNeeds) {
  const Script plain = *compile("int f() { return 1; }", {.strip = true});
  EXPECT_FALSE(plain.rtti || plain.sctoc);
  const Script allocating = *compile("Point* f() { return new Point; }", {.strip = true});
  EXPECT_TRUE(allocating.rtti && !allocating.sctoc);
}

}  // namespace
}  // namespace ccs::test
