// What a restore cannot bring back of the layer's state, and what a save cannot hold.
#include <sstream>

#include "tests/framework/entries/host_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;

class Losses : public HostTest {
 protected:
  void save() { ASSERT_TRUE(host_.save(saved_)); }

  // Into a new host, which has only what `furnish` gives it.
  std::string losses_of_restore(const std::function<void(ScriptHost&)>& furnish = {}) {
    Game game(tree_options());
    if (furnish) furnish(game.host);
    static_cast<void>(game.host.load(game.tree));
    const Result<RestoreReport> refused = game.host.restore(saved_.seekg(0));
    EXPECT_EQ(id_of(refused), "restore-declined");

    std::string losses;
    const auto accept = [&](const RestoreReport& report) {
      for (const Diagnostic& loss : report.losses) losses += to_text(loss);
      return true;
    };
    const RestoreReport report = *game.host.restore(saved_.seekg(0), {.accept = accept});
    EXPECT_EQ(report.losses.size() + 1, refused.diagnostics().size());
    game.frames(3);
    EXPECT_EQ(game.said(), Lines{});
    return losses;
  }

  std::stringstream saved_;
};

TEST_F(Losses, AreEntriesAndInstancesThatAreNotLoaded) {
  write("a.asc", "[runtime]");
  write("rat.asc", R"([executor class=Rat] managed struct Rat { int n; };
    void OnMessage(this Rat*, ScriptMessage* m, ScriptContext* c) { Wait(2); Display("late"); })");
  game_.start();
  const std::string address = host_.instantiate("rat", host_.objects().add({"Rat"}))->address;
  EXPECT_TRUE(bus_.send(address, {"first"}) && bus_.send(address, {"held"}));
  game_.frames(1);
  EXPECT_TRUE(bus_.send(address, {"queued"}));
  save();
  remove("a.asc");
  write("rat.asc", "[runtime]" + read_text(folder_.path("Scripts/rat.asc")).substr(20));
  EXPECT_THAT(losses_of_restore(),
              AllOf(has("warning[state-dropped]: the entry 'a' is not loaded"),
                    has("the instances of 'rat'"), has("the messages held for 'rat'"),
                    has("nobody has the address 'rat#1'")));
}

TEST_F(Losses, AreListenersEventsAndMessagesThatNobodyDeclares) {
  write("a.asc", R"([runtime] Event* kept; void Hear(Event* e) { Display("heard"); }
    void Start(ScriptContext* c) { Events.Listen("Ping", Hear); kept = Events.Create("Door"); })");
  EXPECT_TRUE(bus_.declare({"Ping"}) && bus_.declare({"Door", {{"Room", 1}}}) &&
              bus_.open_mailbox("host", [](const Message&) {}));
  game_.start();
  EXPECT_TRUE(bus_.fire({"Ping"}) && bus_.fire({"Door"}) && bus_.send("host", {"t"}));
  save();
  EXPECT_THAT(losses_of_restore([](ScriptHost& host) { host.bus().declare({"Door"}).check(); }),
              AllOf(has("a listener to Ping"), has("part of it: there is no event 'Ping'"),
                    has("part of it: Door has no field 'Room'"), has("an event that script holds"),
                    has("the address 'host'")));
}

TEST_F(Losses, AreTheObjectOfAClassThatHasChanged) {
  const std::string structs = "managed struct A { int n; }; managed struct B { int m[9]; };";
  write("a.asc", "[runtime class=A]" + structs);
  game_.start();
  save();
  write("a.asc", "[runtime class=B]" + structs);
  EXPECT_THAT(losses_of_restore(), has("the A of 'a' is dropped"));
}

TEST_F(Losses, AreNotMessagesThatCouldNoLongerArrive) {
  write("a.asc", "[runtime]");
  const ListenerId mailbox = *bus_.open_mailbox("host", [](const Message&) {});
  game_.start();
  EXPECT_TRUE(bus_.send("host", {"t"}) && bus_.remove(mailbox));
  save();
  EXPECT_TRUE(host_.restore(saved_));
}

TEST_F(Losses, KeepAHostFromSavingWithoutAnEntryThatHadState) {
  write("a.asc", "[runtime] int gold = 5;");
  game_.start();
  save();
  host_.stop();
  write("a.asc", "[runtime] oops");
  std::stringstream worse;
  game_.start();
  EXPECT_TRUE(host_.save(worse));
  EXPECT_THAT(game_.problems(), has("warning[incomplete-save]: the save lacks the entry 'a'"));

  EXPECT_TRUE(host_.restore(saved_, {.accept = [](const RestoreReport&) { return true; }}));
  EXPECT_EQ(id_of(host_.save(worse)), "cannot-save");
  remove("a.asc");
  EXPECT_TRUE(host_.refresh() && host_.save(worse));
}

}  // namespace
}  // namespace ccs::test
