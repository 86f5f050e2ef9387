// The files that the plugin reads: the bundle, the signatures in it, and AGS's saved games.
#include <gmock/gmock.h>

#include "ags/bundle/bundle.h"
#include "ags/bundle/external.h"
#include "ags/saved_game/saved_game.h"
#include "support/diagnostics.h"
#include "tests/ags/game_files/saved_games.h"

namespace ccs::test {
namespace {

template <typename Action>
std::string id_thrown_by(Action action) {
  const auto result = as_result(action);
  return result ? "" : result.diagnostics().front().id;
}

TEST(Bundle, ComesBackAsItWasOrIsRefused) {
  bundle::Bundle made;
  made.renames = {{"gold", "coins"}, {"gone", ""}};
  made.files = {{"room1.o", UINT64_MAX}};
  made.imports = {{"Wait^1 call void int", {"agsbox"}}};
  made.scripts = {{bundle::BundledScript::Kind::Room, "room1.asc", std::string(3, '\0')}};
  const std::string bytes = encode(made);
  EXPECT_EQ(bundle::decode(bytes).renames, made.renames);
  EXPECT_EQ(encode(bundle::decode(bytes)), bytes);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 1;
    EXPECT_EQ(id_thrown_by([&] { return bundle::decode(changed); }), "damaged-bundle") << i;
    EXPECT_EQ(id_thrown_by([&] { return bundle::decode(bytes.substr(0, i)); }), "damaged-bundle")
        << i;
  }
}

TEST(Bundle, SpellsSignaturesInWords) {
  using Kind = bundle::ForeignType::Kind;
  const bundle::External call =
      bundle::parse_external("Button::Go^101 call =8:Point[] this*Button:GUIControl text ...");
  EXPECT_THAT(call.value, testing::FieldsAre(Kind::Copied, 1, 8, testing::ElementsAre("Point")));
  EXPECT_THAT(call.object->lineage, testing::ElementsAre("Button", "GUIControl"));
  EXPECT_EQ(call.parameters.size(), 1U);
  EXPECT_TRUE(call.is_variadic);
  for (const char* text :
       {"", "f", "f call", "f jump int", "f call long", "f call =x:Point", "f read  int"})
    EXPECT_EQ(id_thrown_by([&] { return bundle::parse_external(text); }), "damaged-bundle") << text;
}

TEST(SavedGame, GivesEachPluginsData) {
  const std::string data = std::string(300, '\0') + "</Plugin Data><Plugin Data>";
  for (const bool is_compressed : {false, true}) {
    const std::string file =
        saved_game_file({{{"A", "first"}, {"AGSccscript", data}}, 4000018, is_compressed});
    EXPECT_TRUE(is_save_of_game(file, "{guid}"));
    EXPECT_FALSE(is_save_of_game(file, "{other}"));
    EXPECT_EQ(find_plugin_data(file, "agsccscript"), data);
    EXPECT_EQ(find_plugin_data(file, "ags"), std::nullopt);
    for (std::size_t size = 0; size < file.size(); ++size)
      EXPECT_EQ(id_thrown_by([&] { return find_plugin_data(file.substr(0, size), "a"); }),
                "damaged-save");
  }
}

}  // namespace
}  // namespace ccs::test
