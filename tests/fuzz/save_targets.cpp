// Saves: restoring one, and running on from it. The checksum is put right first, as no mutation
// would get past it otherwise.
#include <fmt/core.h>

#include <sstream>

#include "ccscript/saves.h"
#include "runtime/saves/format.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/running.h"

namespace ccs::test::fuzz {
namespace {

// The holes make the versions differ.
constexpr const char* kSavedScript = R"(
    builtin managed struct Token {{ int value; }};
    import Token* Mint();  import int Ask();  import Token* spare;
    delegate int Source(int n);
    managed struct Node {{ {0} Node* next; String name; import int Get(int n); }};
    struct Row {{ short cells[2, 2]; String label; import void Fill(const string text); }};
    enum Item {{ {2} eKey, eSword }};  Item held; Item bag[]; int counts[9]; readonly int price = 3;
    {1} Node* ring; Node* nodes[]; Row rows[2]; Row more[]; Dictionary* words; DateTime* date;
    Token* token; Source source;
    int Node::Get(int n) {{ return n + this.name.Length; }}
    void Row::Fill(const string text) {{
      String kept[2];
      Item items[2];
      items[1] = eSword;
      kept[Random(1)] = text;
      this.cells[1, Random(1)] = source(Ask());
      this.label = String.Format("%s %d", text, Ask());
    }}
    void fill() {{ rows[1].Fill("literal"); }}
    void start() {{
      ring = new Node; ring.next = ring; ring.name = "ring"; source = ring.Get;
      nodes = new Node[2]; nodes[1] = ring; more = new Row[1]; numbers = new int[3];
      held = eKey; bag = new Item[1]; bag[0] = eSword; counts[held] = price;
      words = Dictionary.Create(); words.Set("key", "value");
      date = DateTime.CreateFromRawTime(1); token = Mint(); spare = token;
    }}
    void spin() {{ for (int i = 0; i < 50; i++) more[0].cells[0, 0] += i; }}
    void show() {{ Display("%s %s %d %d", nodes[1].next.name, words.Get("key"), source(1), token.value); }})";

struct Token {
  struct Fields {
    int value;
  };
};

class SavingHost {
 public:
  enum Version { First, Changed, Nameless, VersionCount };

  explicit SavingHost(int version, EngineKind kind = EngineKind::Interpreter)
      : engine(options(kind)) {
    engine.bind_type<Token>("Token").field("value", &Token::Fields::value);
    engine.bind_variable<Ref<Token>>("spare");
    engine.bind("Mint", [this] { return engine.make<Token>(); });
    engine.bind("Ask", [](Caller& caller) { return caller.suspend(), 0; });
    set_restorer(engine, "Token", {[this](std::string_view) { return engine.make<Token>(); }});
    module = link_all(engine, {scripts().at(static_cast<std::size_t>(version))});
  }

  std::string save() {
    std::ostringstream stream;
    examine(ccs::save(engine, stream));
    return stream.str();
  }

  Engine engine;
  ModuleId module{};

 private:
  static EngineOptions options(EngineKind kind) {
    EngineOptions limits = tight_limits(kind);
    limits.time_slice.steps = 20;
    limits.time_limit = {};  // Setting up must succeed, however busy the machine is.
    return limits;
  }

  static const std::vector<Script>& scripts() {
    static const std::vector<Script> kScripts = [] {
      std::vector<Script> all{
          compile(fmt::format(kSavedScript, "short n;", "int numbers[]; int level;", "")),
          compile(fmt::format(kSavedScript, "int m, n;", "char level; int numbers[];", "eMap,"))};
      all.emplace_back(all.front()).sctoc.reset();
      return all;
    }();
    return kScripts;
  }
};

std::string with_checksum(std::string_view input) {
  constexpr std::size_t kSizeField = 12;
  std::string bytes(input);
  if (bytes.size() < saves::kHeaderSize + sizeof(std::uint64_t)) return bytes;
  write_unaligned(&bytes[kSizeField], static_cast<Word>(bytes.size()));
  const std::size_t end = bytes.size() - sizeof(std::uint64_t);
  write_unaligned(&bytes[end],
                  saves::hash_of({reinterpret_cast<const std::uint8_t*>(bytes.data()), end}));
  return bytes;
}

bool restore_then_run(const std::string& bytes, int version) {
  SavingHost host(version, any_engine(bytes));
  host.engine.call(host.module, "start").check();
  const std::string before = host.save();
  host.engine.set_time_limit(tight_limits().time_limit);
  std::istringstream stream(bytes);
  if (!examine(restore(host.engine, stream, {.accept = [](auto&) { return true; }}))) {
    require(host.save() == before, "a restore that fails changes nothing");
    return false;
  }
  host.save();
  for (int round = 0; round < 3; ++round) {
    for (const TaskInfo& task : host.engine.tasks()) examine(host.engine.resume<void>(task.id));
  }
  examine(host.engine.call<void>(host.module, "show"));
  host.engine.heap_usage();
  return true;
}

bool run_save(std::string_view input) {
  const std::string bytes = with_checksum(input);
  std::istringstream stream(bytes);
  examine(save_as_json(stream));
  bool was_restored = false;
  for (int version = 0; version < SavingHost::VersionCount; ++version)
    was_restored |= restore_then_run(bytes, version);
  return was_restored;
}

Inputs test_saves() {
  Inputs inputs;
  for (int version = 0; version < SavingHost::VersionCount; ++version) {
    SavingHost host(version);
    for (const char* function : {"start", "fill", "spin"}) {
      host.engine.start<void>(host.module, function).check();
      inputs.push_back(host.save());
    }
  }
  return inputs;
}

}  // namespace

const Target kSave = {"save", run_save, test_saves};

}  // namespace ccs::test::fuzz
