// The managed objects of ags_compat.h in a save.
#include <map>

#include "ccscript/ags_compat.h"
#include "tests/runtime/saves/game.h"

namespace ccs::test {
namespace {

struct Overlay {
  char letter;
};

struct Overlays : AGSCCDynamicObject {
  const char* GetType() override { return "Overlay"; }
  int Dispose(void* address, bool /*force*/) override {
    return static_cast<int>(
        std::erase_if(all, [&](const auto& entry) { return &entry.second == address; }));
  }
  int Serialize(void* address, std::uint8_t* buffer, int /*bufsize*/) override {
    *buffer = static_cast<std::uint8_t>(static_cast<Overlay*>(address)->letter);
    return 1;
  }
  void Unserialize(int index, const char* data, int /*size*/) override {
    EXPECT_EQ(
        ccRegisterUnserializedObject(index, &all.emplace(index, Overlay{*data})->second, this),
        index);
  }

  std::multimap<int, Overlay> all;  // By handle.
};

TEST(AgsObjects, ComeBackWithTheirHandlesAndReferences) {
  Overlays overlays;
  Game game;
  game.engine.bind_type<Overlay>("Overlay");
  ccSetEngine(&game.engine);
  ccAddObjectReader("Overlay", &overlays);
  Overlay& first = overlays.all.emplace(1, Overlay{'a'})->second;
  ASSERT_EQ(ccRegisterManagedObject(&first, &overlays), 1);
  ccAddObjectReference(1);
  ccAddObjectReference(1);
  const std::string bytes = game.save();
  first.letter = 'b';
  ccReleaseObjectReference(1);

  EXPECT_EQ(game.restore(bytes, {.accept = [](auto&) { return false; }}), "restore-declined");
  EXPECT_THAT(overlays.all, testing::ElementsAre(testing::Pair(1, testing::FieldsAre('b'))));
  EXPECT_EQ(game.restore(bytes), "");
  EXPECT_THAT(overlays.all, testing::ElementsAre(testing::Pair(1, testing::FieldsAre('a'))));
  EXPECT_EQ(ccReleaseObjectReference(1), 1);
  EXPECT_EQ(ccReleaseObjectReference(1), 0);
  EXPECT_TRUE(overlays.all.empty());
}

}  // namespace
}  // namespace ccs::test
