// What the host decides: the parts, the log and the locale's name.
#include <clocale>

#include "tests/runtime/library/library_test.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

using Options = LibraryTest;

TEST_F(Options, NumbersHaveAPointWhateverTheHostsLocale) {
  if (std::setlocale(LC_NUMERIC, "de_DE.UTF-8") == nullptr &&
      std::setlocale(LC_NUMERIC, "de_DE") == nullptr) {
    ASSERT_EQ(std::getenv("LOCPATH"), nullptr) << "the locale that the build made does not load";
    GTEST_SKIP() << "the system has no German locale";
  }
  const std::string output = run(R"(String point = "-1.5"; String comma = "2,5";
                                    Display("%g %g", point.AsFloat, comma.AsFloat);)");
  std::setlocale(LC_NUMERIC, "C");
  EXPECT_EQ(output, "-1.5 2\n");
}

TEST_F(Options, APartThatIsOffDoesNotLinkAndLeavesTheOthers) {
  const std::vector<std::pair<bool LibraryOptions::*, std::string>> parts = {
      {&LibraryOptions::maths, "Maths.Pi > 3.0 && Random(0) == 0"},
      {&LibraryOptions::collections, "Set.Create() != null"},
      {&LibraryOptions::date_time, "DateTime.Now != null"},
      {&LibraryOptions::system, "System.LocaleName == \"\""},
      {&LibraryOptions::file, "!File.Exists(\"a\")"}};
  for (const auto& turned_off : parts) {
    options_.library = {};
    options_.library.*turned_off.first = false;
    for (const auto& [part, use] : parts) {
      EXPECT_EQ(value_of(use), part == turned_off.first ? "unresolved-import" : "1") << use;
    }
  }
}

TEST_F(Options, TheLogGetsTheLevelAndTheText) {
  const char* statements = R"(System.Log(eLogWarn, "%d%% of %s", 5, "%s");
                              System.Log(eLogFatal, "goes on");
                              System.Log(0, "low");
                              System.Log(99, "high");)";
  EXPECT_EQ(run(statements), "");

  std::vector<std::pair<LogLevel, std::string>> log;
  options_.library.log = [&](LogLevel level, std::string_view text) {
    log.emplace_back(level, text);
  };
  EXPECT_EQ(run(statements), "");
  EXPECT_THAT(log,
              ElementsAre(Pair(LogLevel::Warning, "5% of %s"), Pair(LogLevel::Fatal, "goes on"),
                          Pair(LogLevel::Alert, "low"), Pair(LogLevel::Debug, "high")));
}

TEST_F(Options, TheLocaleNameIsTheHosts) {
  options_.library.locale_name = "fr_FR";
  EXPECT_EQ(run("Display(System.LocaleName);"), "fr_FR\n");
}

TEST_F(Options, NoFolderIsMappedByDefault) {
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    dialect_ = dialect;
    for (const std::string path :
         {"a", "$SAVEGAMEDIR$/a", "$APPDATADIR$/a", "$INSTALLDIR$/a", "$DATA$/a", "$CONFIGFILE$"}) {
      EXPECT_EQ(value_of("File.Open(\"" + path + "\", eFileWrite) == null"), "1");
      EXPECT_EQ(value_of("File.Open(\"" + path + "\", eFileRead) == null"), "1");
      EXPECT_THAT(warnings_, ElementsAre(HasSubstr("no folder is mapped")));
    }
  }
}

}  // namespace
}  // namespace ccs::test
