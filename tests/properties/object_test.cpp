// Objects survive a write and a read, whatever their tables hold.
#include <bit>

#include "ccscript/object_file.h"
#include "tests/properties/property.h"

namespace ccs::test {
namespace {

template <typename Make>
auto some(Make make) {
  std::vector<decltype(make())> items(any_below(6));
  for (auto& item : items) item = make();
  return items;
}

std::uint32_t any_word() { return *rc::gen::arbitrary<std::uint32_t>(); }

// It never has a NUL.
std::string any_name() { return *rc::gen::string<std::string>(); }

template <typename Record>
Record any_record(NameTable& names) {
  std::array<std::uint32_t, sizeof(Record) / sizeof(std::uint32_t)> words{};
  for (std::uint32_t& word : words) word = any_word();
  auto record = std::bit_cast<Record>(words);
  record.name = names.add(any_name());
  return record;
}

template <typename Record>
void fill(std::vector<Record>& table, NameTable& names) {
  table = some([&] { return any_record<Record>(names); });
}

void add_reflection(Script& script) {
  if (!one_in(3)) {
    Rtti& rtti = script.rtti.emplace();
    fill(rtti.locations, rtti.names);
    fill(rtti.types, rtti.names);
    fill(rtti.fields, rtti.names);
  }
  if (!one_in(3)) {
    ScriptToc& toc = script.sctoc.emplace();
    fill(toc.globals, toc.names);
    fill(toc.functions, toc.names);
    fill(toc.parameters, toc.names);
    fill(toc.locals, toc.names);
  }
}

Script any_script() {
  constexpr std::array kVersions = {kSectionsObjectVersion, kAgs3ObjectVersion, kAgs4ObjectVersion};
  Script script;
  script.name = "any.o";
  script.version = any_of(kVersions);
  for (const char byte : any_name()) script.globaldata.push_back(static_cast<std::uint8_t>(byte));
  script.code = some([] { return static_cast<std::int32_t>(any_word()); });
  for (const std::string& literal : some(any_name)) script.strings += literal + '\0';
  script.fixups = some(any_word);
  for (std::size_t i = 0; i < script.fixups.size(); ++i) {
    script.fixuptypes.push_back(static_cast<FixupType>(any_below(256)));
  }
  script.imports = some(any_name);
  script.exports = some(any_name);
  for (std::size_t i = 0; i < script.exports.size(); ++i) script.export_addr.push_back(any_word());
  script.sections = some([] { return Section{any_name(), any_word()}; });
  if (script.version == kAgs4ObjectVersion) add_reflection(script);
  return script;
}

TEST(Objects, SurviveAWriteAndARead) {
  expect_property([] {
    const Script script = any_script();
    RC_ASSERT(*read_object(write_object(script), script.name) == script);
  });
}

TEST(Objects, AreRefusedByNameWhenCutShort) {
  expect_property([] {
    const std::string bytes = write_object(any_script());
    const Result<Script> read = read_object(bytes.substr(0, any_below(bytes.size())), "cut.o");
    RC_ASSERT_FALSE(static_cast<bool>(read));
    RC_ASSERT(read.diagnostics().at(0).place.file == "cut.o");
  });
}

}  // namespace
}  // namespace ccs::test
