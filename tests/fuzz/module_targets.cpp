// Entries: their metadata, and the state that a ScriptHost adds to a save.
#include <algorithm>
#include <sstream>

#include "ccscript/entries.h"
#include "ccscript/game_export.h"
#include "ccscript/script_host.h"
#include "framework/entries/load_order.h"
#include "framework/entries/metadata.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/running.h"

namespace ccs::test::fuzz {
namespace {

bool run_metadata(std::string_view bytes) {
  const Manifest manifest = read_manifest("Scripts/a/script.asc", bytes, "a");
  require(framework::find_load_order(std::vector{&manifest}).order.size() == 1, "it has its place");

  std::string blanked(bytes);
  framework::blank_metadata(blanked);
  require(
      std::ranges::equal(bytes, blanked,
                         [](char was, char is) { return is == was || (is == ' ' && was != '\n'); }),
      "blanking moves nothing");

  if (manifest.errors.empty()) {
    const Manifest again = read_manifest(manifest.path, manifest.block, "a");
    require(again.errors.empty() && again.id == manifest.id &&
                std::ranges::equal(manifest.fields, again.fields,
                                   [](const Manifest::Field& a, const Manifest::Field& b) {
                                     return a.name == b.name && a.value == b.value;
                                   }),
            "the block gives the same manifest");
  }
  return examine(manifest.errors.empty(), manifest.errors) && !manifest.block.empty();
}

Inputs test_blocks() {
  return {
      "[runtime name=\"Quest log\" version=\"1.2.0\" entry=\"log.asc\" files=\"ui.asc\"]\n"
      "[runtime.depends required=\"core>=1.0.0\" optional=\"overlay, a\"]\n"
      "[runtime.messages topics=\"quest.done;room.entered\"]\nint a[2];",
      "\xEF\xBB\xBF#define A 'x'\r\n[ executor class = Enemy, enabled='no' ]\r\nvoid f() { \"[\"; "
      "}",
      "/* A note.\n * [script id=\"b\"\n *   tags=\"x;y\"] */\n// [script.depends "
      "required=\"c<2-rc\"]\n",
  };
}

// At the end of each frame it has a listener, a game object, a waiting task and a queue.
constexpr const char* kBusyEntry = R"(
  managed struct Guard { int heard; import void OnMessage(ScriptMessage* msg, ScriptContext* ctx); };
  Guard* __new_instance() { return new Guard; }
  void Guard::OnMessage(ScriptMessage* msg, ScriptContext* ctx) {
    this.heard += msg.Text.Length + ctx.Address.Length + ctx.Phase.Length;
    Wait(1);
  }
  void hear(Knock* knock) { Display("%d %s", knock.Times, knock.Who); }
  void Update(ScriptContext* ctx) {
    GameObject* box = GameObject.Find("box");
    if (box != null) box.Destroy(); else Knock.Listen(hear);
    GameObject.Create("Box", "box");
    Message.Subscribe(ctx, "news");
    Message.Publish(ctx, "news", "one", box);
    Message.Send(ctx, ctx.Address, "letter", "two");
    Knock.Create().Fire();
    Wait(1);
  })";

class BusyHost {
 public:
  BusyHost() {
    engine.set_time_limit({});  // Setting up must succeed, however busy the machine is.
    host.bus().declare({"Knock", {{"Times", 2}, {"Who", std::string("me")}}}).check();
    host.objects().add_factory({.type = "Box"}).check();
    static const Script kEntry =
        compile_all({{"host.ash", engine.script_header()}, {"a.asc", kBusyEntry}}).front();
    game_.entries = {{"a", "a.asc", "[runtime class=Guard]", kEntry},
                     {"b", "b.asc", "[executor class=Guard]", kEntry}};
    host.load(game_).check();
    host.start();
    host.instantiate("b", host.objects().add({.type = "Door"})).check();
    host.frame();
    host.frame();
  }

  // A plain restore hands out what the layer has added to its save.
  HostState state() {
    std::stringstream stream;
    host.save(stream).check();
    return restore(engine, stream)->host;
  }

 private:
  GameExport game_;

 public:
  Engine engine{tight_limits()};
  ScriptHost host{engine};
};

// The `save` target has a bare engine, which takes these bytes as they come.
bool run_module_state(std::string_view bytes) {
  BusyHost busy;
  std::stringstream stream;
  save(busy.engine, stream, {std::string(bytes), busy.state().objects}).check();
  busy.engine.set_time_limit(tight_limits().time_limit);
  if (!examine(busy.host.restore(stream))) return false;
  for (int i = 0; i < 3; ++i) busy.host.frame();
  examine(busy.host.save(stream));
  busy.host.reset();
  busy.host.stop();
  return true;
}

Inputs test_module_states() { return {BusyHost().state().bytes}; }

}  // namespace

const Target kMetadata = {"metadata", run_metadata, test_blocks};
const Target kModuleState = {"module_state", run_module_state, test_module_states};

}  // namespace ccs::test::fuzz
