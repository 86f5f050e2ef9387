// Random sequences of a host's calls and of edits, beside a model that says what each must do.
// CCS_RANDOM_SEED is the first seed, and CCS_RANDOM_COUNT the number of sequences.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/process.h"
#include "tests/framework/entries/host_test.h"

namespace ccs::test {
namespace {

enum class File { Absent, Empty, Broken, First, Second };

std::string script_of(const std::string& id, File file) {
  if (file == File::Empty) return "";
  if (file == File::Broken) return "[runtime] oops";
  return fmt::format(R"([runtime] [runtime.messages topics=t]
    int updates, pings;
    void Hear(Ping* e) {{ int ping = ++pings; Wait(2); Display("{0} heard %d", ping); }}
    void OnLoad(ScriptContext* c) {{ Ping.Listen(Hear); GameObject.Create("Box", c.Id); }}
    void Start(ScriptContext* c) {{ Display("{0} starts"); Wait(2); Display("{0} has started"); }}
    void Update(ScriptContext* c) {{ Display("{0} {1} %d at %d", ++updates, c.FrameIndex); }})",
                     id, static_cast<int>(file)) +
         tracing({"OnEnable", "OnDisable", "OnPause", "OnResume", "OnDestroy"}) +
         "void OnMessage(ScriptMessage* m, ScriptContext* c) { Display(\"%s reads\", c.Id); }";
}

class Model {
 public:
  // What a save holds of an entry.
  struct Progress {
    bool is_enabled = true;
    bool has_begun = false;
    bool knows_enabled = false;
    bool knows_paused = false;
    int start_wait = 0;
    int updates = 0;
    int pings = 0;
    std::map<int, int> ping_waits{};
    int held = 0;
  };
  struct Entry {
    std::optional<File> code{};  // None unless it is linked.
    bool is_away = false;
    bool is_broken = false;
    bool has_lost_state = false;
    Progress progress{};
  };
  // What a save holds besides.
  struct World {
    std::uint32_t frame = 0;
    bool is_paused = false;
    std::size_t boxes = 0;
    std::vector<bool> queue{};  // True for a Ping, and false for a message.
  };
  struct Save {
    World world;
    std::map<std::string, Progress> entries;
  };

  bool load() {
    has_source_ = true;
    return reload({});
  }

  // Of all entries, if the id is empty.
  bool reload(const std::string& id) {
    if (!has_source_ || (!id.empty() && !entries_.contains(id))) return false;
    const bool is_good = read_files(id);
    catch_up();
    return is_good;
  }

  void start() {
    if (is_stopped_) read_files({});
    is_started_ = true;
    catch_up();
  }

  void frame() {
    if (!is_stopped_) start();
    ++world.frame;
    const std::vector<bool> batch = std::exchange(world.queue, {});
    for (auto& [id, entry] : entries_) {
      if (entry.code && entry.progress.is_enabled) run_frame(id, entry, batch);
    }
  }

  void stop() {
    for (const auto& [id, entry] : entries_) {
      if (!entry.code || !entry.progress.has_begun) continue;
      if (entry.progress.knows_enabled) said.push_back(id + ".OnDisable");
      said.push_back(id + ".OnDestroy");
    }
    unlink();
    world = {world.frame};
  }

  void set_paused(bool is_paused) {
    world.is_paused = is_paused;
    catch_up();
  }

  bool enable(const std::string& id, bool is_enabled) {
    if (is_stopped_ || !entries_.contains(id) || entries_[id].is_away) return false;
    entries_[id].progress.is_enabled = is_enabled;
    catch_up();
    return true;
  }

  std::optional<Save> save() const {
    if (is_stopped_) return std::nullopt;
    Save save{world, {}};
    for (const auto& [id, entry] : entries_) {
      if (entry.code) save.entries[id] = entry.progress;
      if (!entry.code && entry.has_lost_state) return std::nullopt;
    }
    return save;
  }

  bool restore(const Save& save, bool accepts_losses) {
    const bool was_stopped = is_stopped_;
    const World before = world;
    if (was_stopped) read_files({});
    const auto is_lost = [&](const auto& saved) {
      return !entries_.contains(saved.first) || !entries_[saved.first].code;
    };
    if (!accepts_losses && std::ranges::any_of(save.entries, is_lost)) {
      if (was_stopped) unlink();
      world = before;
      return false;
    }
    world = save.world;
    for (auto& [id, entry] : entries_) {
      const auto saved = save.entries.find(id);
      entry.has_lost_state = saved != save.entries.end() && !entry.code;
      if (entry.code) entry.progress = saved != save.entries.end() ? saved->second : Progress();
    }
    start();
    return true;
  }

  bool is_stopped() const { return is_stopped_; }
  bool has_room() const {
    return std::ranges::all_of(entries_,
                               [&](const auto& item) {
                                 return std::cmp_less(
                                     item.second.progress.held + std::ssize(world.queue),
                                     kQueueLimit);
                               }) &&
           world.queue.size() < kQueueLimit;
  }

  std::size_t count_tasks() const {
    std::size_t count = 0;
    for (const auto& [id, entry] : entries_) {
      if (!entry.code) continue;
      count += entry.progress.ping_waits.size() + (entry.progress.start_wait > 0 ? 1 : 0);
    }
    return count;
  }

  Lines states() const {
    Lines all;
    for (const auto& [id, entry] : entries_) {
      if (!entry.is_away) all.push_back(fmt::format("{}:{}", id, state_of(entry)));
    }
    return all;
  }

  std::map<std::string, File> files;
  World world;
  Lines said;

 private:
  bool read_files(const std::string& selected) {
    if (std::exchange(is_stopped_, false)) {
      entries_.clear();
      world.frame = 0;
    }
    bool is_good = true;
    for (const auto& [id, file] : has_source_ ? files : decltype(files)()) {
      const bool is_selected = selected.empty() || selected == id;
      const bool is_gone = file == File::Absent || file == File::Empty;
      Entry& entry = entries_[id];
      if (is_selected && (file == File::Broken || (is_gone && !selected.empty()))) is_good = false;
      if (is_gone) {
        entry.is_away = entry.is_away || selected.empty();
        if (!entry.code) entries_.erase(id);
        continue;
      }
      entry.is_away = false;
      if (file != File::Broken && (is_selected || !entry.code)) entry.code = file;
      entry.is_broken = !entry.code;
    }
    return is_good;
  }

  void unlink() {
    std::erase_if(entries_, [](const auto& item) { return item.second.is_away; });
    for (auto& [id, entry] : entries_) entry = {.is_broken = entry.is_broken};
    is_started_ = false;
    is_stopped_ = true;
  }

  void catch_up() {
    for (auto& [id, entry] : entries_) {
      Progress& own = entry.progress;
      if (!is_started_ || !entry.code || entry.is_away) continue;
      if (own.is_enabled && !std::exchange(own.has_begun, true)) {
        ++world.boxes;
        own.start_wait = 2;
        said.push_back(id + " starts");
      }
      if (std::exchange(own.knows_enabled, own.is_enabled) != own.is_enabled) {
        said.push_back(id + (own.is_enabled ? ".OnEnable" : ".OnDisable"));
      }
      if (own.is_enabled && std::exchange(own.knows_paused, world.is_paused) != world.is_paused) {
        said.push_back(id + (world.is_paused ? ".OnPause" : ".OnResume"));
      }
    }
  }

  void run_frame(const std::string& id, Entry& entry, const std::vector<bool>& batch) {
    Progress& own = entry.progress;
    own.held += static_cast<int>(std::ranges::count(batch, false));
    if (entry.is_away) return;
    for (; own.held > 0; --own.held) said.push_back(id + " reads");
    if (!world.is_paused) {
      if (own.start_wait > 0 && --own.start_wait == 0) said.push_back(id + " has started");
      for (auto& [ping, frames] : own.ping_waits) {
        if (--frames == 0) said.push_back(fmt::format("{} heard {}", id, ping));
      }
      std::erase_if(own.ping_waits, [](const auto& wait) { return wait.second == 0; });
    }
    for (const bool is_ping : batch)
      if (is_ping) own.ping_waits[++own.pings] = 2;
    if (world.is_paused || own.start_wait > 0) return;
    said.push_back(fmt::format("{} {} {} at {}", id, static_cast<int>(entry.code.value()),
                               ++own.updates, world.frame));
  }

  const char* state_of(const Entry& entry) const {
    if (entry.is_broken) return "Failed";
    if (is_stopped_) return "Stopped";
    if (!entry.progress.is_enabled) return "Disabled";
    if (!is_started_) return "Loaded";
    if (entry.progress.start_wait > 0) return "Starting";
    return world.is_paused ? "Paused" : "Running";
  }

  std::map<std::string, Entry> entries_;
  bool has_source_ = false;
  bool is_started_ = false;
  bool is_stopped_ = false;
};

class Sequence {
 public:
  explicit Sequence(std::uint32_t seed) : random_(seed) {
    for (const char* id : kIds) edit(id, File::First);
    replace_host();
  }

  void run(int steps) {
    for (int i = 0; i < steps && !testing::Test::HasFailure(); ++i) {
      step(kIds.at(below(kIds.size())));
      SCOPED_TRACE(calls_);
      compare();
    }
  }

 private:
  static constexpr std::array kIds = {"a", "b", "c"};

  std::size_t below(std::size_t bound) { return random_() % bound; }

  void expect(const std::string& call, bool has_succeeded, bool should_succeed) {
    calls_ += call + "; ";
    EXPECT_EQ(has_succeeded, should_succeed) << calls_;
  }

  void step(const std::string& id) {
    const bool flag = below(2) == 0;
    switch (below(20)) {
      case 0:
      case 1: return expect("load", static_cast<bool>(host_->load(tree_)), model_.load());
      case 2: return both("start", &ScriptHost::start, &Model::start);
      case 3: return both("stop", &ScriptHost::stop, &Model::stop);
      case 4: return pause(flag);
      case 5:
        return expect(fmt::format("enable {} {}", id, flag),
                      static_cast<bool>(host_->enable(id, flag)), model_.enable(id, flag));
      case 6:
      case 7: return edit(id, static_cast<File>(below(5)));
      case 8: return expect("refresh", static_cast<bool>(host_->refresh()), model_.reload({}));
      case 9:
        return expect("reload all", static_cast<bool>(host_->reload_all()), model_.reload({}));
      case 10:
        return expect("reload " + id, static_cast<bool>(host_->reload(id)), model_.reload(id));
      case 11:
      case 12: return send(flag);
      case 13: return save();
      case 14: return restore(flag);
      case 15: return below(4) == 0 ? replace_host() : pause(false);
      default: return both("frame", &ScriptHost::frame, &Model::frame);
    }
  }

  void both(const std::string& call, void (ScriptHost::*of_host)(), void (Model::*of_model)()) {
    calls_ += call + "; ";
    (*host_.*of_host)();
    (model_.*of_model)();
  }

  void pause(bool is_paused) {
    calls_ += is_paused ? "pause; " : "resume; ";
    is_paused ? host_->pause() : host_->resume();
    model_.set_paused(is_paused);
  }

  void edit(const std::string& id, File file) {
    calls_ += fmt::format("edit {} {}; ", id, static_cast<int>(file));
    const std::string path = folder_.write("Scripts/" + id + ".asc", script_of(id, file));
    if (file == File::Absent) {
      EXPECT_TRUE(remove_file(path));
    }
    model_.files[id] = file;
  }

  void send(bool is_ping) {
    if (!model_.has_room()) return;
    Bus& bus = host_->bus();
    expect(is_ping ? "fire" : "publish",
           static_cast<bool>(is_ping ? bus.fire({"Ping"}) : bus.publish({"t"})), true);
    model_.world.queue.push_back(is_ping);
  }

  void save() {
    std::ostringstream stream;
    std::optional<Model::Save> save = model_.save();
    expect("save", static_cast<bool>(host_->save(stream)), save.has_value());
    if (save) saves_.emplace_back(stream.str(), *std::move(save));
  }

  void restore(bool accepts_losses) {
    if (saves_.empty()) return;
    const std::size_t slot = below(saves_.size());
    std::istringstream stream(saves_[slot].first);
    RestoreOptions options;
    if (accepts_losses) options.accept = [](const RestoreReport&) { return true; };
    expect(fmt::format("restore {} {}", slot, accepts_losses),
           static_cast<bool>(host_->restore(stream, options)),
           model_.restore(saves_[slot].second, accepts_losses));
  }

  // One that has stopped is still there when the next is made.
  void replace_host() {
    calls_ += "new host; ";
    if (!model_.is_stopped()) host_.reset();
    host_ = std::make_unique<ScriptHost>(engine_, ScriptHostOptions{.queue_limit = kQueueLimit});
    host_->bus().declare({"Ping"}).check();
    host_->objects().add_factory({.type = "Box"}).check();
    Model fresh;
    fresh.files = model_.files;
    model_ = std::move(fresh);
  }

  void compare() {
    EXPECT_THAT(std::exchange(said_, {}),
                testing::UnorderedElementsAreArray(std::exchange(model_.said, {})));
    Lines states;
    for (const EntryInfo& entry : host_->entries()) {
      states.push_back(fmt::format("{}:{}", entry.manifest.id, to_string(entry.state)));
    }
    EXPECT_THAT(states, testing::UnorderedElementsAreArray(model_.states()));
    EXPECT_EQ(host_->frame_index(), model_.world.frame);
    EXPECT_EQ(host_->is_paused(), model_.world.is_paused);
    EXPECT_EQ(host_->objects().list().size(), model_.world.boxes);
    EXPECT_EQ(engine_.tasks().size(), model_.count_tasks());
    if (model_.is_stopped()) {
      EXPECT_EQ(engine_.count_live_objects(), 0);
    }
  }

  std::mt19937 random_;
  TemporaryFolder folder_;
  Lines said_;
  std::string calls_;
  Model model_;
  std::vector<std::pair<std::string, Model::Save>> saves_;
  ScriptTree tree_{{.roots = {folder_.path()}}};
  Engine engine_{{.display = [this](std::string_view text) { said_.emplace_back(text); }}};
  std::unique_ptr<ScriptHost> host_;
};

TEST(RandomCalls, DoWhatTheModelSays) {
  const auto setting = [](const char* name, std::uint32_t otherwise) {
    return ascii::parse_number<std::uint32_t>(environment_variable(name)).value_or(otherwise);
  };
  const std::uint32_t first = setting("CCS_RANDOM_SEED", 1);
  const std::uint32_t count = setting("CCS_RANDOM_COUNT", 40);
  for (std::uint32_t seed = first; seed - first < count && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("CCS_RANDOM_SEED={}", seed));
    Sequence(seed).run(120);
  }
}

}  // namespace
}  // namespace ccs::test
