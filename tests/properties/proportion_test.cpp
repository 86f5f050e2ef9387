// A small input must not ask for much by mentioning one large thing many times.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <sstream>

#include "ccscript/object_file.h"
#include "ccscript/saves.h"
#include "ccscript/scheduler.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

// Empty if the object is read back.
std::string refusal_of(const Script& script) {
  const Result<Script> read = read_object(write_object(script), "a.o");
  return read ? "" : to_text(read.diagnostics().at(0));
}

TEST(Proportion, AnObjectHasNoNameOfMoreThan4096Bytes) {
  using Add = void (*)(Script&, const std::string&);
  const std::initializer_list<Add> places = {
      [](Script& script, const std::string& name) { script.imports.push_back(name); },
      [](Script& script, const std::string& name) { script.exports.at(0) = name; },
      [](Script& script, const std::string& name) { script.sections.at(0).name = name; },
      [](Script& script, const std::string& name) { script.rtti.value().names.add(name); },
      [](Script& script, const std::string& name) { script.sctoc.value().names.add(name); }};
  for (const Add add : places) {
    Script script = compile("void f() {}");
    add(script, std::string(4096, 'x'));
    EXPECT_EQ(refusal_of(script), "");
    add(script, std::string(4097, 'x'));
    EXPECT_THAT(refusal_of(script), HasSubstr("has 4097 bytes, and a name can have 4096"));
  }
}

TEST(Proportion, TheRecordsOfAnObjectDoNotAllClaimOneList) {
  Script script;
  script.rtti = Rtti{.locations = {},
                     .types = {20, {.field_count = 9}},
                     .fields = {9, Rtti::Field()},
                     .names = {}};
  EXPECT_THAT(refusal_of(script), HasSubstr("its lists of fields overlap"));

  script.rtti.reset();
  ScriptToc& toc = script.sctoc.emplace();
  toc.functions.assign(20, {.parameter_count = 9, .local_count = 9});
  toc.locals.resize(9);
  EXPECT_THAT(refusal_of(script), HasSubstr("its lists of locals overlap"));
  toc.parameters.resize(9);
  EXPECT_THAT(refusal_of(script), HasSubstr("its lists of parameters overlap"));
}

TEST(Proportion, AShortImportDoesNotLeadToALongExport) {
  Script script = compile("void f() {}");
  script.imports = {"f"};
  EXPECT_EQ(link_errors({script}), "");
  script.exports.at(0) += std::string(100, '0');
  EXPECT_THAT(link_errors({script}), HasSubstr("[mismatched-import]"));
}

TEST(Proportion, TheCompilerWritesNoNameThatIsTooLong) {
  const std::string longest(1000, 'x');
  const std::string longer(5000, 'x');
  const Script marked = compile("\"__NEWSCRIPTSTART_" + longer + "\"\nvoid f() {}");
  EXPECT_THAT(marked.sections, testing::Contains(testing::Field(&Section::name, longest)));

  std::string parameters = "int first";
  for (char name = 'a'; name < 'k'; ++name) parameters += ", " + longest + "* " + name;
  EXPECT_EQ(refusal_of(compile("managed struct " + longest + " { int n; }; delegate void D(" +
                               parameters + "); D d;")),
            "");
  EXPECT_EQ(standard_compiler().compile({"a.asc", "#module " + longer}).diagnostics().at(0).id,
            "name-too-long");
}

TEST(Proportion, ALargeFileIsNotReadAgainWithoutEnd) {
  int reads = 0;
  const auto resolve = [&](const std::string& name, const std::string&) -> Result<SourceFile> {
    ++reads;
    return SourceFile{name, std::string(16 << 20, '\0')};
  };
  std::string text;
  for (int i = 0; i < 100; ++i) text += "#include \"b.ash\"\n";
  const Result<Script> script = Compiler({.resolve_include = resolve}).compile({"a.asc", text});
  EXPECT_EQ(script.diagnostics().at(0).id, "source-too-large");
  EXPECT_EQ(reads, 17);
}

TEST(Proportion, ASaveHasNoEndlessName) {
  Script script = compile("int n;");
  script.name.assign(10'000, 'x');
  Engine engine;
  link_all(engine, {script});
  std::stringstream stream;
  save(engine, stream).check();
  EXPECT_THAT(restore(engine, stream).diagnostics().at(0).message, HasSubstr("far too long"));
}

Result<std::string> json_of_a_save_of(const Script& script) {
  Engine engine;
  link_all(engine, {script});
  std::stringstream stream;
  save(engine, stream).check();
  return save_as_json(stream);
}

TEST(Proportion, TheJsonOfASaveDoesNotRepeatNamesWithoutEnd) {
  const std::string field(1000, 'x');
  std::string types = "struct S0 { char c; };";
  for (int depth = 1; depth <= 50; ++depth)
    types += fmt::format("struct S{} {{ S{} {}; }};", depth, depth - 1, field);
  EXPECT_THAT(*json_of_a_save_of(compile(types + "S50 few[10];")), HasSubstr(field));
  EXPECT_EQ(json_of_a_save_of(compile(types + "S50 many[1000000];")).diagnostics().at(0).id,
            "save-too-intricate");
}

TEST(Proportion, TheJsonOfASaveListsThePointersInDataWithoutNames) {
  Script script = compile(R"(String texts[2]; void f() { texts[1] = "one"; })", Dialect::Ags3);
  script.sctoc.reset();
  Engine engine;
  engine.call<void>(link_all(engine, {script}), "f").check();
  std::stringstream stream;
  save(engine, stream).check();
  EXPECT_THAT(*save_as_json(stream), HasSubstr(R"("pointers":[[4,"one"]])"));
}

std::string refusal_to_save(const std::string& source) {
  Engine engine;
  link_all(engine, {compile(source)});
  std::stringstream stream;
  const Result<void> saved = save(engine, stream);
  return saved ? "" : to_text(saved.diagnostics().at(0));
}

// The String would come back as a stale address if its field were only left out.
TEST(Proportion, ASaveRefusesTypesThatAreTooDeepToDescribe) {
  for (const char* link : {"struct S{1} extends S{0} {{}};", "struct S{1} {{ S{0} inner; }};"}) {
    std::string types = "struct S0 { String text; };";
    for (int depth = 0; depth < 400; ++depth)
      types += fmt::format(fmt::runtime(link), depth, depth + 1);
    EXPECT_EQ(refusal_to_save(types + "S250 value;"), "");
    for (const char* variables : {"S400 value;", "S200 first; S400 second;"}) {
      EXPECT_THAT(refusal_to_save(types + variables), HasSubstr("nested too deeply for a save"));
    }
  }
}

TEST(Proportion, ASaveDoesNotCopyInheritedFieldsWithoutEnd) {
  std::string source = "managed struct Base {";
  for (int i = 0; i < 300; ++i) source += fmt::format("int {}{};", std::string(900, 'x'), i);
  source += "};";
  for (int i = 0; i < 300; ++i)
    source += fmt::format("managed struct D{0} extends Base {{}}; D{0}* d{0};", i);
  EXPECT_THAT(refusal_to_save(source), HasSubstr("inherit too many fields"));
}

TEST(Proportion, AFunctionThatWaitsOftenAmongManyLocalsIsNotTranslated) {
  const auto listing_with = [](int count) {
    std::string body;
    for (int i = 0; i < count; ++i) body += fmt::format("int v{} = n; Wait(1);", i);
    Engine engine;
    const Scheduler scheduler(engine);
    return engine.list_translations(link_all(engine, {compile("void f(int n) {" + body + "}")}));
  };
  EXPECT_THAT(listing_with(100), testing::Not(HasSubstr("runs on the reference tier")));
  EXPECT_THAT(listing_with(1200), HasSubstr("it is too large"));
}

}  // namespace
}  // namespace ccs::test
