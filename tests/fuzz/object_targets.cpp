// Object files: reading them, and running what the verifier lets through.
#include <algorithm>
#include <bit>
#include <sstream>

#include "ccscript/debugging.h"
#include "ccscript/object_file.h"
#include "ccscript/saves.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/running.h"

namespace ccs::test::fuzz {
namespace {

bool run_object(std::string_view bytes) {
  const Result<Script> script = read_object(bytes, "fuzz.o");
  if (!examine(script)) return false;
  require(!disassemble(*script).empty(), "any script can be listed");
  const std::string written = write_object(*script);
  require(write_object(*read_object(written, "fuzz.o")) == written,
          "an object survives a write and a read");

  Engine engine(tight_limits());
  const Result<std::vector<ModuleId>> modules = engine.link({*script});
  if (!examine(modules)) return false;
  // Unlike a run, this translates every function.
  engine.list_translations(modules->front());
  return !engine.link_map().empty();
}

// Scripts get entities, text and arrays to pass to the host, and a way back in.
class StandInHost {
 public:
  explicit StandInHost(const EngineOptions& options = tight_limits()) : engine(options) {
    engine.bind_type<Thing>("Thing")
        .field("x", &Position::x)
        .attribute("Name", &Thing::name)
        .static_method("Create", [this] { return engine.make<Thing>(); })
        .method("Hold", [](Thing& thing, Object object) { thing.held = std::move(object); })
        .method("Delete", [](const Ref<Thing>& thing) { thing.destroy(); });
    engine.bind_array<Thing>("things", fixed_);
    engine.bind("Reversed", [](std::vector<std::string> texts) {
      std::ranges::reverse(texts);
      return texts;
    });
    engine.bind("CallBack", [this] { return *engine.call(module, "called_back"); });
    engine.bind("Pause", [](Caller& caller) { caller.suspend(); });
  }

 private:
  struct Position {
    int x;
  };
  struct Thing {
    std::string name;
    Object held;
  };
  std::array<Thing, 2> fixed_;

 public:
  Engine engine;
  ModuleId module{};
};

constexpr const char* kUsesTheHost = R"(
  Thing* kept;
  int called_back() { kept.Delete(); return things[1].x; }
  void game_start() {
    String texts[] = new String[2];
    texts[0] = "one";
    texts[1] = things[0].Name;
    kept = Thing.Create();
    kept.Hold(Thing.Create());
    things[1].Hold(kept);
    texts = Reversed(texts);
    kept.Name = texts[1];
    kept.x = texts.Length;
    things[0].x = CallBack();
  })";

constexpr const char* kWaits = R"(
  managed struct Node { Node* next; String name; import void Hold(const string text); };
  struct Row { Node* nodes[2]; float weight; import void Fill(int n); };
  Node* ring;
  void Node::Hold(const string text) { Pause(); this.name = String.Format("%s", text); }
  void Row::Fill(int n) { this.nodes[n] = ring; ring.Hold("held"); Pause(); }
  int sum(int n, int all[]) { Pause(); return n == 0 ? 0 : all[n] + sum(n - 1, all); }
  void game_start() {
    Row row;
    ring = new Node;
    ring.next = ring;
    row.Fill(1);
    things[1].x = 1 + sum(1, new int[2]);
  })";

// What translated and native code have short cuts for.
constexpr const char* kTakesShortCuts = R"(
  managed struct Vec { int x, y; };
  delegate int Step(int n);
  Vec* Moved(Vec* from, int by) { Vec* to = new Vec; to.x = from.x + by; return to; }
  int Add(this Vec*, int n) { this.y += n; return this.y; }
  int counts[8];
  void game_start() {
    String text = "a,b,c,d,e";
    Vec* place = new Vec;
    Vec* total = new Vec;
    Step step = total.Add;
    for (int i = 0; i < 8; i++) counts[i] = i;
    for (int i = 0; i < 40; i++) {
      if (text.Substring(i % 9, 1) == ",") place = Moved(place, step(counts[i % 8]));
    }
    things[0].x = place.x;
  })";

// The second call shows that the engine works on, whatever the first has done to it.
bool load_then_run_with(std::string_view bytes, const EngineOptions& options) {
  const Result<Script> script = read_object(bytes, "fuzz.o");
  if (!script) return false;
  StandInHost host(options);
  Engine& engine = host.engine;
  const Result<std::vector<ModuleId>> modules = engine.link({*script});
  if (!modules) return false;
  host.module = modules->front();
  const bool has_run = examine(engine.call(modules->front(), "game_start"));
  engine.heap_usage();
  if (!has_run) examine(engine.call(modules->front(), "game_start"));
  require(examine(engine.unlink(*modules)), "a module that has stopped can be removed");
  return has_run;
}

template <EngineKind Kind>
bool load_then_run(std::string_view bytes) {
  return load_then_run_with(bytes, tight_limits(Kind));
}

// The first also changes tiers in the middle of loops. Native code calls delegates directly only
// without a loop limit, so that is lifted for a script that has just come to its end.
bool load_then_run_natively(std::string_view bytes) {
  const bool has_run = load_then_run<EngineKind::Tiered>(bytes);
  EngineOptions options = tight_limits(EngineKind::Jit);
  if (has_run && bytes.size() % 4 != 0) options.loop_limit = 0;
  if (check_jit()) load_then_run_with(bytes, options);
  return has_run;
}

// Looks at all that a debugger could, by what the object says of its own variables.
void look_into(Inspector& inspector, const std::vector<DebugValue>& values) {
  for (const DebugValue& value : values) {
    inspector.whole_text(value);
    if (value.member_count != 0) inspector.member(value, value.member_count - 1);
  }
}

class Debugger final : public Hooks {
 public:
  explicit Debugger(Engine& engine) : engine_(engine) {}

  void on_line(const CodeSite& /*line*/) override {
    if (std::has_single_bit(++lines_)) look();
  }
  void on_error(Diagnostic& /*error*/) override { look(); }

 private:
  void look() {
    Inspector inspector(engine_);
    for (std::size_t level = 0; level < std::min<std::size_t>(inspector.depth(), 3); ++level) {
      inspector.frame(level);
      look_into(inspector, inspector.locals(level));
    }
  }

  Engine& engine_;
  std::uint32_t lines_ = 0;
};

// Saves and reloads describe the frames of waiting tasks by the object's word, too.
bool run_as_task(std::string_view bytes) {
  const Result<Script> script = read_object(bytes, "fuzz.o");
  if (!script) return false;
  EngineOptions options = tight_limits(any_engine(bytes));
  if (options.kind != EngineKind::Tiered) options.time_slice.steps = 20;
  // Few seeds run for long enough to wait in native code otherwise.
  if (options.kind != EngineKind::Reference && bytes.size() % 8 >= 4 && check_jit())
    options.kind = EngineKind::Jit;
  StandInHost host(options);
  Engine& engine = host.engine;
  const Result<std::vector<ModuleId>> modules = engine.link({*script});
  if (!modules) return false;
  host.module = modules->front();
  Debugger debugger(engine);
  if (options.kind == EngineKind::Reference) attach(engine, debugger).check();

  const RestoreOptions anyway{.accept = [](const RestoreReport&) { return true; }};
  const bool has_started = examine(engine.start<void>(host.module, "game_start"));
  for (int round = 0; round < 4; ++round) {
    std::stringstream stream;
    if (round == 1) {
      examine(reload(engine, {{host.module, *script}}, anyway));
    } else if (examine(save(engine, stream))) {
      examine(restore(engine, stream, anyway));
    }
    if (round > 0 && engine.tasks().empty()) break;
    for (const TaskInfo& task : engine.tasks()) examine(engine.resume<void>(task.id));
  }
  Inspector inspector(engine);
  look_into(inspector, inspector.globals(host.module));
  if (options.kind == EngineKind::Reference) detach(engine, debugger).check();
  for (const TaskInfo& task : engine.tasks()) engine.cancel(task.id).check();
  require(examine(engine.unlink(*modules)), "a module without tasks can be removed");
  return has_started;
}

// A table of contents would draw most of the mutations, and running does not use it.
template <bool KeepsContents>
Inputs test_objects() {
  Compiler with_host = standard_compiler();
  with_host.add_header({"host.ash", StandInHost().engine.script_header()});
  Inputs objects;
  for (const char* source : {kUsesTheHost, kWaits, kTakesShortCuts})
    objects.push_back(write_object(*with_host.compile({"seed.asc", source})));
  for (const std::string& source : test_sources()) {
    for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
      Result<Script> script = standard_compiler(dialect).compile({"seed.asc", source});
      if (!script) continue;
      if (!KeepsContents) script->sctoc.reset();
      objects.push_back(write_object(*script));
    }
  }
  return objects;
}

}  // namespace

const Target kObject = {"object", run_object, test_objects<true>};
const Target kRunReference = {"run-reference", load_then_run<EngineKind::Reference>,
                              test_objects<false>};
const Target kRunInterpreter = {"run-interpreter", load_then_run<EngineKind::Interpreter>,
                                test_objects<false>};
const Target kRunJit = {"run-jit", load_then_run_natively, test_objects<false>};
const Target kRunTasks = {"run-tasks", run_as_task, test_objects<true>};

}  // namespace ccs::test::fuzz
