// Managed objects: the arrangements of entities and managers, references, and disposal.
#include <algorithm>
#include <array>
#include <stdexcept>

#include "ccscript/ags_compat.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

// It notes its end in the test's output.
struct Sprite {
  Sprite(std::string& output, int number) : log(output), id(number) {}
  ~Sprite() {
    if (on_end) on_end();
    log += "end " + std::to_string(id) + '\n';
  }
  std::string serialise() const { return std::to_string(id); }

  std::string& log;
  int id;
  Object held;
  std::function<void()> on_end;
};

struct Position {
  char layer;
  int x;
  short path[2];
  float zoom;
};

TypeBinder<Sprite> bind_sprites(Engine& engine, std::string& log) {
  return engine.bind_type<Sprite>("Sprite")
      .field("x", &Position::x)
      .attribute("ID", &Sprite::id)
      .static_method("Create", [&](int id) { return engine.make<Sprite>(log, id); })
      .method("Delete", [](const Ref<Sprite>& sprite) { sprite.destroy(); });
}

struct Slot {
  int id = 0;
  bool is_used = false;
};

struct Slots final : Manager<Slot> {
  void dispose(Slot& slot) override { slot.is_used = false; }
  std::string serialise(const Slot& slot) const override { return std::to_string(slot.id); }
};

TEST_P(Embedding, AnEntityCanBeItsOwnManager) {
  struct Timer final : Manager<Timer> {
    std::string_view type_name() const override { return "Stopwatch"; }
    void dispose(Timer& /*self*/) override { delete this; }
    std::shared_ptr<int> ticks;
  };
  const auto ticks = std::make_shared<int>(5);
  engine().bind_type<Timer>("Timer").attribute("Ticks", [](const Timer& t) { return *t.ticks; });
  engine().bind("Start", [&] {
    auto* timer = new Timer;
    timer->ticks = ticks;
    return engine().manage(*timer, *timer);
  });
  const ModuleId module = link(R"(
    Timer* timer;
    void start() { timer = Start(); Display("%d", timer.Ticks); }
    void stop() { timer = null; })");
  EXPECT_EQ(call(module, "start"), "5\n");
  EXPECT_EQ(engine().heap_usage().at(0).type, "Stopwatch");
  EXPECT_EQ(ticks.use_count(), 2);
  EXPECT_EQ(call(module, "stop"), "");
  EXPECT_EQ(ticks.use_count(), 1);
}

TEST_P(Embedding, FixedEntitiesHaveFieldsAndAreNeverDisposedOf) {
  std::array<Slot, 3> cast = {{{10, true}, {11, true}, {12, true}}};
  Slots manager;
  engine()
      .bind_type<Slot>("Character")
      .field("zoom", &Position::zoom)
      .field("layer", &Position::layer, Access::ReadOnly)
      .field("x", &Position::x)
      .field("path", &Position::path)
      .attribute("ID", &Slot::id);
  const std::vector<Ref<Slot>> refs = engine().bind_array<Slot>("character", cast, &manager);
  engine().bind_name("cEgo", refs[1]);
  engine().bind("Last", [&] { return &cast.back(); });
  refs[1].fields<Position>() = {'a', 100, {-1, -2}, 0.5F};
  refs[1].destroy();

  EXPECT_EQ(run(R"(
    for (int i = 0; i < 3; i++) character[i].x += character[i].ID;
    Character* c = cEgo;
    Display("%c %d %d %.1f %d %d", c.layer, cEgo.x, cEgo.path[1], cEgo.zoom,
            c == character[1], Last() == character[2]);
    c = Last(); c.path[1] = 9;
    int past = 3; character[past].x = 1;)"),
            "a 111 -2 0.5 1 1\nindex-out-of-range");
  EXPECT_EQ(refs[2].fields<Position>().x, 12);
  EXPECT_EQ(refs[2].fields<Position>().path[1], 9);
  EXPECT_EQ(refs[2].serialise(), "12");
  EXPECT_EQ(thrown_by([&] { refs[0].fields<Slot>(); }), "wrong-type");
  EXPECT_THROW(engine().bind_array<Slot>("again", cast), std::invalid_argument);
  EXPECT_TRUE(end_engine().empty());
  EXPECT_TRUE(cast[1].is_used);
}

TEST_P(Embedding, AStandInHoldsOnlyAnId) {
  struct Item {
    std::size_t id;
  };
  std::vector<std::string> names = {"key"};
  engine().bind_type<Item>("Item").attribute("Name", [&](Item item) { return names.at(item.id); });
  engine().bind("Add", [&](const std::string& name) {
    names.push_back(name);
    return Item{names.size() - 1};
  });
  EXPECT_EQ(
      run(R"(Item* a = Add("lamp"); Item* b = Add("rope"); Display("%s %s", a.Name, b.Name);)"),
      "lamp rope\n");
  EXPECT_EQ(engine().count_live_objects(), 0U);
}

TEST_P(Embedding, DisposalCanMerelyMarkTheEntityUnused) {
  Slot slot;
  Slots manager;
  engine().bind_type<Slot>("Channel");
  engine().bind("Open", [&] {
    slot.is_used = true;
    return engine().manage(slot, manager);
  });
  engine().bind("Peek", [&]() -> Slot& { return slot; });
  const ModuleId module = link(R"(
    Channel* kept;
    void open() { kept = Open(); Display("%d %d", kept == Open(), kept == Peek()); }
    void close() { kept = null; }
    void peek() { Peek(); })");
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(call(module, "open"), "1 1\n");
    EXPECT_TRUE(slot.is_used);
    EXPECT_EQ(call(module, "close"), "");
    EXPECT_FALSE(slot.is_used);
    EXPECT_EQ(call(module, "peek"), "unmanaged-entity");
  }
}

TEST_P(Embedding, AnEntityHasOneObjectInOneEngine) {
  struct Special : Slot {};
  Special special;
  Slots manager;
  engine().bind_type<Slot>("Slot");
  engine().bind_type<Special, Slot>("Special");
  const Ref<Slot> as_base = engine().manage<Slot>(special, manager);
  std::array all = {&special};
  EXPECT_THROW(engine().bind_array<Special>("special", all), std::invalid_argument);

  Engine other;
  const auto variable = other.bind_variable<Object>("anything");
  EXPECT_EQ(thrown_by([&] { variable.set(as_base); }), "unmanaged-entity");
}

TEST_P(Embedding, UsingADestroyedEntityIsAnError) {
  bind_sprites(engine(), output_);
  for (const std::string use : {"s.x = 1;", "int x = s.x;", "int id = s.ID;", "s.Delete();"}) {
    EXPECT_EQ(run("Sprite* s = Sprite.Create(1); s.x = 2; s.Delete(); Display(\"on\");" + use),
              "end 1\non\ndestroyed-object");
  }
  const ModuleId module = link("Sprite* s; void keep(Sprite* k) { s = k; } void use() { s.x++; }");
  const Ref<Sprite> sprite = engine().make<Sprite>(output_, 2);
  engine().call<void>(module, "keep", sprite).check();
  EXPECT_EQ(call(module, "use"), "");
  EXPECT_EQ(sprite.fields<Position>().x, 1);
  sprite.destroy();
  EXPECT_TRUE(sprite == nullptr);
  EXPECT_EQ(std::exchange(output_, {}), "end 2\n");
  EXPECT_EQ(call(module, "use"), "destroyed-object");
}

TEST_P(Embedding, ABlockingMethodOutlastsTheDeletionOfItsEntity) {
  ModuleId module{};
  bind_sprites(engine(), output_).method("Animate", [&](Sprite& sprite) {
    engine().call<void>(module, "tick").check();
    output_ += "animated " + std::to_string(sprite.id) + '\n';
  });
  module = link(R"(
    Sprite* s;
    void tick() { s.Delete(); }
    void main() { s = Sprite.Create(1); s.Animate(); s.Animate(); })");
  EXPECT_EQ(call(module, "main"), "animated 1\nend 1\ndestroyed-object");
}

TEST_P(Embedding, LocalsAndArgumentsLiveAcrossABlockingCall) {
  ModuleId module{};
  bind_sprites(engine(), output_);
  engine().bind("Wait", [&] {
    engine().call<void>(module, "tick").check();
    return engine().count_live_objects();
  });
  engine().bind("Add", [](const Sprite& sprite, int n) { return sprite.id + n; });
  module = link(R"(
    void tick() { Sprite.Create(0); }
    void main() {
      Sprite* local = Sprite.Create(1);
      Wait();
      Display("%d", local.ID);
    }
    int pending() { return Add(Sprite.Create(40), Wait()); })");
  EXPECT_EQ(call(module, "main"), "end 0\n1\nend 1\n");
  EXPECT_GE(*engine().call(module, "pending"), 40);
  EXPECT_EQ(output_, "end 0\nend 40\n");
}

TEST_P(Embedding, ALongCallDoesNotPileUpEntities) {
  struct Bitmap {
    std::shared_ptr<int> pixels;
  };
  const auto pixels = std::make_shared<int>();
  std::int64_t most = 0;
  engine().bind_type<Bitmap>("Bitmap").static_method("Create", [&] {
    most = std::max<std::int64_t>(most, pixels.use_count());
    return Bitmap{pixels};
  });
  EXPECT_EQ(run("for (int i = 0; i < 1000; i++) { Bitmap* b = Bitmap.Create(); }"), "");
  EXPECT_LT(most, 16);
}

TEST_P(Embedding, AnEntityThatDoesNotFitIsDeleted) {
  struct Huge {
    char bytes[1 << 20];
  };
  engine().bind_type<Sprite>("Sprite").field("bytes", &Huge::bytes);
  std::vector<Object> kept;
  const auto fill = [&] {
    while (kept.size() < 100) kept.push_back(engine().make<Sprite>(output_, 1));
  };
  EXPECT_EQ(thrown_by(fill), "out-of-memory");
  EXPECT_EQ(output_, "end 1\n");
  kept.pop_back();
  EXPECT_TRUE(engine().make<Sprite>(output_, 2));
}

TEST_P(Embedding, ReferencesAreStrongOrWeak) {
  bind_sprites(engine(), output_);
  Ref<Sprite> strong = engine().make<Sprite>(output_, 1);
  const WeakRef<Sprite> weak = strong;
  Object copy = strong;
  strong = nullptr;
  EXPECT_TRUE(weak.lock() == copy);
  EXPECT_EQ(copy.type_name(), "Sprite");
  EXPECT_EQ(copy.serialise(), "1");
  copy = nullptr;
  EXPECT_EQ(output_, "end 1\n");
  EXPECT_FALSE(weak.lock());
  EXPECT_EQ(thrown_by([&] { *weak.lock(); }), "stale-handle");
}

TEST_P(Embedding, TheHostCanHoldAScriptsOwnObject) {
  const ModuleId module = link(R"(
    Point* make() { Point* p = new Point; p.y = 8; return p; }
    int read(Point* p) { return p.y; })");
  Object point = *engine().call<Object>(module, "make");
  const Weak<Object> weak = point;
  EXPECT_EQ(engine().count_live_objects(), 1U);
  EXPECT_EQ(*engine().call(module, "read", point), 8);
  point = nullptr;
  EXPECT_FALSE(weak.lock());
}

TEST_P(Embedding, ReferencesOutliveTheEngineAndAreReportedAsLeaks) {
  bind_sprites(engine(), output_);
  const Ref<Sprite> strong = engine().make<Sprite>(output_, 1);
  const WeakRef<Sprite> weak = strong;
  EXPECT_EQ(call(link("Sprite* s; void f() { s = Sprite.Create(2); }"), "f"), "");
  const std::vector<HeapUsage> before = engine().heap_usage();
  ASSERT_EQ(before.size(), 1U);
  EXPECT_EQ(before[0].objects, 2U);
  EXPECT_GE(before[0].bytes, 2 * sizeof(Position));

  EXPECT_EQ(end_engine(), (std::vector<HeapUsage>{{"Sprite", 1, before[0].bytes / 2}}));
  EXPECT_EQ(output_, "end 2\nend 1\n");
  EXPECT_EQ(strong.get(), nullptr);
  EXPECT_FALSE(weak.lock());
}

TEST_P(Embedding, AtTheEndAnEntityGoesBeforeWhatItHolds) {
  Engine own({.kind = GetParam().kind});
  bind_sprites(own, output_);
  const auto root = own.bind_variable<Ref<Sprite>>("root");
  const auto ended = own.bind_variable<int>("ended");
  for (int id = 1; id <= 3; ++id) {
    const Ref<Sprite> sprite = own.make<Sprite>(output_, id);
    sprite->held = root.get();
    sprite->on_end = [&] { ended.set(ended.get() + 1); };
    root.set(sprite);
  }
  own = Engine();
  EXPECT_EQ(output_, "end 3\nend 2\nend 1\n");
}

TEST_P(Embedding, ADisposalCannotCallScript) {
  bind_sprites(engine(), output_);
  const auto function = *engine().find_function<void()>(link("void f() {}"), "f");
  for (const bool is_destroyed : {false, true}) {
    std::string error;
    Ref<Sprite> sprite = engine().make<Sprite>(output_, 1);
    sprite->on_end = [&] { error = error_of(function()); };
    if (is_destroyed) sprite.destroy();
    sprite = nullptr;
    EXPECT_EQ(error, "call-in-disposal");
  }
}

TEST_P(Embedding, ALongChainOfEntitiesIsReleasedWithoutRecursion) {
  struct Node {
    Object next;
  };
  engine().bind_type<Node>("Node");
  Object head;
  const int length = GetParam().is_stressed ? 50 : 50'000;
  for (int i = 0; i < length; ++i) head = engine().make<Node>(Node{head});
  EXPECT_EQ(engine().count_live_objects(), static_cast<std::size_t>(length));
  head = nullptr;
  EXPECT_EQ(engine().count_live_objects(), 0U);
}

TEST_P(Embedding, ACycleLetsGoOfItsEntity) {
  if (!is_ags4()) return;  // Only dialect 4 has pointers in managed structs.
  bind_sprites(engine(), output_);
  const ModuleId module = link(R"(
    managed struct Ring { Ring* next; Sprite* sprite; };
    void f() { Ring* r = new Ring; r.next = r; r.sprite = Sprite.Create(1); })");
  EXPECT_EQ(call(module, "f"), "");
  EXPECT_EQ(engine().count_live_objects(), 0U);
  EXPECT_EQ(output_, "end 1\n");
}

// A manager as AGS has them.
struct Note final : AGSCCDynamicObject {
  int Dispose(void* /*address*/, bool force) override {
    log += force ? "forced " : "asked ";
    return refuses ? 0 : 1;
  }
  const char* GetType() override { return "StickyNote"; }
  int Serialize(void* /*address*/, std::uint8_t* buffer, int bufsize) override {
    const int size = static_cast<int>(text.size());
    if (size > bufsize) return -size;
    std::ranges::copy(text, buffer);
    return size;
  }
  void Unserialize(int index, const char* data, int size) override {
    text.assign(data, static_cast<std::size_t>(size));
    ccRegisterUnserializedObject(index, this, this);
  }

  std::string text = "hello";
  std::string log;
  bool refuses = false;
};

ModuleId link_notes(Engine& engine, Note& note, Dialect dialect) {
  ccSetEngine(&engine);
  engine.bind_type<Note>("Note").attribute("Text", &Note::text);
  engine.bind("Get", [&] { return &note; });
  return link_all(engine, compile_all({{"host.ash", engine.script_header()}, {"notes.asc", R"(
    Note* kept;
    Note* keep() { kept = Get(); return kept; }
    void show() { Display(kept.Text); }
    void drop() { kept = null; })"}},
                                      standard_compiler(dialect)));
}

TEST_P(Embedding, AnAgsObjectLivesWhileScriptOrTheHostRefersToIt) {
  Note note;
  const ModuleId module = link_notes(engine(), note, GetParam().dialect);
  const std::int32_t handle = ccRegisterManagedObject(&note, &note);
  EXPECT_GT(handle, 0);
  EXPECT_EQ(ccRegisterManagedObject(&note, &note), handle);
  EXPECT_EQ(engine().heap_usage().at(0).type, "StickyNote");
  EXPECT_EQ(call(module, "keep"), "");
  EXPECT_EQ(call(module, "show"), "hello\n");
  EXPECT_EQ(ccReleaseObjectReference(handle), -1);
  EXPECT_EQ(ccAddObjectReference(handle), 1);
  EXPECT_EQ(ccAddObjectReference(handle), 2);
  EXPECT_EQ(call(module, "drop"), "");
  EXPECT_EQ(ccReleaseObjectReference(handle), 1);
  EXPECT_EQ(note.log, "");
  EXPECT_EQ(ccReleaseObjectReference(handle), 0);
  EXPECT_EQ(note.log, "asked ");
  EXPECT_EQ(ccAddObjectReference(handle), -1);
  EXPECT_EQ(ccAddObjectReference(0), 0);
}

TEST_P(Embedding, AnAgsObjectIsSavedUnregisteredAndRestored) {
  Note note;
  note.text.assign(20'000, 'x');
  const ModuleId module = link_notes(engine(), note, GetParam().dialect);
  const std::int32_t handle = ccRegisterManagedObject(&note, &note);
  const std::string saved = engine().call<Object>(module, "keep")->serialise();
  EXPECT_EQ(saved, note.text);
  EXPECT_EQ(ccUnRegisterManagedObject(&note), 1);
  EXPECT_EQ(ccUnRegisterManagedObject(&note), 0);
  EXPECT_EQ(note.log, "forced ");
  EXPECT_EQ(call(module, "show"), "destroyed-object");

  note.Unserialize(handle, saved.data(), 2);
  EXPECT_EQ(call(module, "keep"), "");
  EXPECT_EQ(call(module, "show"), "xx\n");
  Note other;
  EXPECT_EQ(ccRegisterUnserializedObject(handle, &other, &other), 0);
  EXPECT_EQ(ccAddObjectReference(handle), 1);
  EXPECT_EQ(end_engine().size(), 1U);
  EXPECT_EQ(ccReleaseObjectReference(handle), -1);
  EXPECT_EQ(thrown_by([&] { ccRegisterManagedObject(&note, &note); }), "stale-handle");
}

TEST_P(Embedding, AnAgsObjectThatRefusesDisposalStays) {
  Note note;
  note.refuses = true;
  const ModuleId module = link_notes(engine(), note, GetParam().dialect);
  ccRegisterManagedObject(&note, &note);
  for (const char* function : {"drop", "keep", "drop", "keep"})
    EXPECT_EQ(call(module, function), "");
  EXPECT_TRUE(end_engine().empty());
  EXPECT_EQ(note.log, "asked forced ");
}

}  // namespace
}  // namespace ccs::test
