// Events, messages, game objects, executors and other languages.
#include <fmt/core.h>

#include "runtime/binding/binding_owner.h"
#include "runtime/engine/engine_state.h"
#include "tests/framework/entries/host_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;

struct Door {
  std::int32_t room = 0;
  std::string who = "nobody";
  float angle = 0;
  bool is_locked = false;
};

class Events : public HostTest {
 protected:
  ListenerId listen_in_cpp() {
    return *door_.listen([this](const Door& door, double time) {
      game_.lines.push_back(fmt::format("C++ {} {} {} {} at {}", door.room, door.who, door.angle,
                                        door.is_locked, time));
    });
  }

  EventType<Door> door_{bus_,
                        "Door",
                        {{"Room", &Door::room},
                         {"Who", &Door::who},
                         {"Angle", &Door::angle},
                         {"Locked", &Door::is_locked}}};
};

TEST_F(Events, PassBothWaysWithATimeStamp) {
  listen_in_cpp();
  write("a.asc", R"([runtime]
    void OnDoor(Door* e) { Display("script %d %s %.1f %d at %.0f", e.Room, e.Who, e.Angle, e.Locked, e.Timestamp); }
    void Start(ScriptContext* c) { Door.Listen(OnDoor); }
    void Update(ScriptContext* c) {
      if (c.FrameIndex != 1) return;
      Door* e = Door.Create();
      e.Room = 2; e.Angle = 0.5; e.Locked = true;
      e.Fire();
      e.Room = 3;
      e.FireImmediate();
      Display("fired");
    })");
  game_.start();
  EXPECT_TRUE(door_.fire({1, "Ann"}));
  EXPECT_EQ(game_.said(), Lines{});
  game_.frames(2);
  EXPECT_EQ(game_.said(),
            (Lines{"C++ 1 Ann 0 false at 0", "script 1 Ann 0.0 0 at 0",
                   "C++ 3 nobody 0.5 true at 1", "script 3 nobody 0.5 1 at 1", "fired",
                   "C++ 2 nobody 0.5 true at 1", "script 2 nobody 0.5 1 at 1"}));
}

TEST_F(Events, AreFoundByName) {
  write("a.asc", R"([runtime]
    delegate void Handler(Event* e);
    managed struct Ear { int n; import void Hear(Event* e); };
    void Ear::Hear(Event* e) { Display("%s %d %d", e.EventName, (e as Door).Room, ++n); }
    void Start(ScriptContext* c) {
      Ear* ear = new Ear;
      Handler handler = ear.Hear;
      Events.Listen("Door", handler);
      Events.Create("Door").FireImmediate();
      Display("%d %s", Events.Create("Window") == null, String.Join(Events.List(), ","));
    })");
  write(
      "b.asc",
      "[runtime] void f(Event* e) {} void Start(ScriptContext* c) { Events.Listen(\"Dor\", f); }");
  game_.start();
  EXPECT_TRUE(bus_.fire({"Door", {{"Room", 4}, {"Angle", 1}}}, Delivery::Immediate));
  EXPECT_EQ(game_.said(), (Lines{"Door 0 1", "1 Door", "Door 4 2"}));
  EXPECT_THAT(game_.problems(), AllOf(has("b.asc:1: error[no-such-event]"), has("mean 'Door'")));
}

TEST_F(Events, AreCheckedAgainstTheirDeclaration) {
  EXPECT_EQ(id_of(bus_.fire({"Window"})), "no-such-event");
  EXPECT_EQ(id_of(bus_.fire({"Door", {{"Rom", 1}}})), "invalid-event");
  EXPECT_EQ(id_of(bus_.fire({"Door", {{"Room", "one"}}})), "invalid-event");
  EXPECT_EQ(id_of(bus_.declare({"Door"})), "name-taken");
  EXPECT_EQ(id_of(bus_.declare({"Message"})), "name-taken");
  EXPECT_EQ(id_of(bus_.declare({"a b"})), "invalid-event");
  EXPECT_EQ(id_of(bus_.declare({"Key", {{"Fire", 1}}})), "invalid-event");
  EXPECT_EQ(bus_.event_names(), Lines{"Door"});
}

TEST_F(Events, CannotLoopForEver) {
  write("a.asc", R"([runtime] int calls;
    void Again(Door* e) { calls++; if (e.Locked) e.FireImmediate(); else e.Fire(); }
    void Start(ScriptContext* c) { Door.Listen(Again); Door.Create().Fire(); }
    void Update(ScriptContext* c) { Display("%d", calls); })");
  game_.start();
  game_.frames(3);
  EXPECT_EQ(game_.said(), (Lines{"1", "2", "3"}));
  EXPECT_TRUE(door_.fire({.is_locked = true}, Delivery::Immediate));
  EXPECT_THAT(game_.problems(), has("error[events-too-deep]"));
}

TEST_F(Events, CannotBranchForEver) {
  int calls = 0;
  const auto fire_twice = [&](const Door& door, double) {
    ++calls;
    for (int i = 0; i < 2 && calls < 1000; ++i) {
      static_cast<void>(door_.fire(door, Delivery::Immediate));
    }
  };
  door_.listen(fire_twice).check();
  EXPECT_TRUE(door_.fire({}, Delivery::Immediate));
  EXPECT_TRUE(door_.fire({}, Delivery::Immediate));
  EXPECT_EQ(calls, 64);
}

TEST_F(Events, LetListenersComeAndGoDuringDelivery) {
  write("a.asc", R"([runtime] int first, second;
    void Late(Door* e) { Display("late"); }
    void Second(Door* e) { Display("second"); }
    void First(Door* e) {
      Display("first %d%d", Events.Unlisten(first), Events.Unlisten(second));
      Display("%d", Events.Unlisten(first));
      Door.Listen(Late);
    }
    void Start(ScriptContext* c) { first = Door.Listen(First); second = Door.Listen(Second); })");
  game_.start();
  ListenerId own{};
  own = *bus_.listen(
      "Door", [&](const Event&) { game_.lines.emplace_back(bus_.remove(own) ? "once" : "?"); });
  EXPECT_TRUE(door_.fire({}) && door_.fire({}));
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"first 11", "0", "once", "late"}));
}

TEST_F(Events, DoNotReachAnEntryThatIsDisabledFailedOrGone) {
  for (const std::string id : {"disabled", "failing", "gone", "waiting"}) {
    write(id + ".asc",
          "[runtime] String id; void Start(ScriptContext* c) { id = c.Id; Door.Listen(On); }"
          "void On(Door* e) { if (id == \"failing\") AbortGame(\"no\"); Wait(1); Display(id); }");
  }
  game_.start();
  EXPECT_TRUE(door_.fire({}));
  game_.frames(1);
  EXPECT_THAT(game_.problems(), has("failing.asc:1: error"));
  remove("gone.asc");
  EXPECT_TRUE(host_.refresh() && host_.enable("disabled", false) && door_.fire({}));
  game_.frames(2);
  EXPECT_EQ(game_.said(), (Lines{"waiting", "waiting"}));
  EXPECT_THAT(game_.problems(), has("'gone' is gone"));
}

TEST_F(Events, AndMessagesThatScriptHoldsCountAgainstItsMemory) {
  const std::string hoarder = R"([runtime] Anything* kept[]; int n; String text;
    void Start(ScriptContext* c) {
      kept = new Anything[100];
      for (text = "x"; text.Length < 100000; n = 0) text = text.Append(text);
    })";
  write("event.asc", hoarder + R"(void Update(ScriptContext* c) {
    Note* e = Note.Create(); e.Text = text; kept[n++] = e; })");
  write("message.asc",
        hoarder + R"(void Update(ScriptContext* c) { Message.Send(c, c.Id, "", text); }
    void OnMessage(ScriptMessage* m, ScriptContext* c) { kept[n++] = m; })");
  Game game(tree_options(), {.memory_limit = std::size_t{4} << 20});
  EXPECT_TRUE(game.host.bus().declare({"Note", {{"Text", ""}}}));
  game.start();
  game.frames(50);
  EXPECT_EQ(game.states(), (Lines{"event:Failed", "message:Failed"}));
  EXPECT_THAT(game.problems(), has("[out-of-memory]"));
}

TEST_F(Events, GoOnAfterAListenerThrowsWhatIsNoException) {
  EXPECT_TRUE(bus_.listen("Door", [](const Event&) { throw 1; }));
  EXPECT_TRUE(bus_.listen("Door", [this](const Event&) { game_.lines.emplace_back("heard"); }));
  EXPECT_TRUE(bus_.fire({"Door"}));
  game_.frames(2);
  EXPECT_EQ(game_.said(), Lines{"heard"});
  EXPECT_THAT(game_.problems(), has("[callback-failed]"));
}

TEST_F(Events, GoWithTheirOwner) {
  EXPECT_TRUE(bus_.declare({"Key"}, "package"));
  const auto note = [this](const Event& event) { game_.lines.push_back(event.name); };
  EXPECT_TRUE(bus_.listen("Key", note) && bus_.listen("Door", note, "package") &&
              bus_.listen("Door", note));
  EXPECT_TRUE(bus_.fire({"Key"}) && bus_.fire({"Door"}));
  host_.remove_owner("package");
  game_.frames(1);
  EXPECT_EQ(game_.said(), Lines{"Door"});
  EXPECT_EQ(bus_.find_event("Key"), nullptr);
}

TEST_F(Events, GetTheirListenersBackIfTheyKeepTheirFields) {
  // Only a package's struct is unbound with its owner.
  const auto declare_for_a_while = [&](EventValue field, const std::function<void()>& meanwhile) {
    BindingOwner package(game_.engine.context());
    const BindingOwner::Recording recording(game_.engine.context(), &package);
    EXPECT_TRUE(bus_.declare({"Key", {{"Code", std::move(field)}}}, "package"));
    meanwhile();
    host_.remove_owner("package");
  };
  const auto note = [this](const Event& event) {
    game_.lines.push_back(
        fmt::format("{} {}", event.name, std::get<int>(event.fields.at(0).value)));
  };
  const auto fire = [&] { EXPECT_TRUE(bus_.fire({"Key"}, Delivery::Immediate)); };
  ListenerId listener{};
  declare_for_a_while(0, [&] { listener = *bus_.listen("Key", note); });
  declare_for_a_while("text", fire);
  EXPECT_EQ(game_.said(), Lines{});
  EXPECT_THAT(game_.problems(), has("warning[invalid-event]: Key has other fields"));
  declare_for_a_while(1, fire);
  EXPECT_EQ(game_.said(), Lines{"Key 1"});
  EXPECT_TRUE(bus_.declare({"Key", {{"Shift", true}, {"Code", 5}}}, "next"));
  fire();
  EXPECT_EQ(game_.said(), Lines{"Key 5"});
  host_.remove_owner("next");
  EXPECT_TRUE(bus_.remove(listener));
  declare_for_a_while(0, fire);
  EXPECT_EQ(game_.said(), Lines{});
}

TEST_F(Events, ReachAnotherLanguageUntilItIsShutDown) {
  struct Echo final : Language {
    explicit Echo(Lines& said) : lines(said) {}
    Result<void> start(Bus& given, const std::string& owner) override {
      bus = &given;
      return bus
          ->listen(
              "Door", [this](const Event&) { lines.emplace_back("heard"); }, owner)
          .diagnostics();
    }
    void shut_down() override { lines.emplace_back("down"); }
    Result<void> run_string(std::string_view code) override {
      return bus->fire({std::string(code)});
    }
    Result<void> run_file(const std::string& path) override { return run_string(read_text(path)); }

    Lines& lines;
    Bus* bus = nullptr;
  };
  Language& echo = **host_.add_language("echo", std::make_unique<Echo>(game_.lines));
  EXPECT_EQ(id_of(host_.add_language("echo", std::make_unique<Echo>(game_.lines))), "name-taken");
  EXPECT_TRUE(echo.run_file(folder_.write("code", "Door")));
  game_.frames(1);
  host_.stop();
  EXPECT_TRUE(door_.fire({}, Delivery::Immediate));
  EXPECT_EQ(game_.said(), (Lines{"heard", "down"}));
}

using Messages = HostTest;

const std::string kShowMessage = R"(void OnMessage(ScriptMessage* m, ScriptContext* c) {
  Display("%d %s<%s %s:%s", c.FrameIndex, c.Address, m.Sender, m.Topic, m.Text); })";

TEST_F(Messages, ArriveInOrderInTheNextFrame) {
  write("a.asc", R"([runtime] void Update(ScriptContext* c) {
    if (c.FrameIndex != 1) return;
    Message.Publish(c, "x", "1"); Message.Send(c, "c", "z", "2"); Message.Publish(c, "y");
    Message.Publish(c, "unheard", "4"); Display("%d", Message.Send(c, "nobody", "z", "5")); })");
  write("b.asc", "[runtime.messages topics=\"x, y\"]" + kShowMessage);
  write("c.asc", R"([runtime.messages topics="y"] void Start(ScriptContext* c) {
    Message.Subscribe(c, "x"); Message.Subscribe(c, "x"); Message.Unsubscribe(c, "y"); })" +
                     kShowMessage);
  game_.start();
  game_.frames(3);
  EXPECT_EQ(game_.said(), (Lines{"0", "2 b<a x:1", "2 c<a x:1", "2 c<a z:2", "2 b<a y:"}));
  EXPECT_THAT(game_.problems(), has("a.asc:4: warning[no-such-address]"));
}

TEST_F(Messages, CarryPayloadsAndRepliesAlsoForTheHost) {
  write("a.asc", R"([runtime] void OnMessage(ScriptMessage* m, ScriptContext* c) {
    Point* p = m.Payload as Point;
    if (p != null) { Display("%d", p.x); return; }
    p = new Point; p.x = 7; Message.Reply(c, m, "pong", p); })");
  game_.start();
  const auto send_back = [this](const Message& reply) {
    game_.lines.push_back(reply.sender + reply.topic + reply.text);
    EXPECT_TRUE(bus_.send(reply.sender, reply));
  };
  EXPECT_TRUE(bus_.open_mailbox("host", send_back));
  EXPECT_EQ(id_of(bus_.open_mailbox("a", send_back)), "name-taken");
  EXPECT_TRUE(bus_.send("a", {"-ping-", "", "host"}));
  game_.frames(3);
  EXPECT_EQ(game_.said(), (Lines{"a-ping-pong", "7"}));
}

TEST_F(Messages, WaitForTheOneBeforeButNotForAPhase) {
  write("a.asc", R"([runtime.messages topics="t"] int got;
    void Start(ScriptContext* c) {
      Message.Publish(c, "t", "1"); Message.Publish(c, "t", "2");
      while (got < 2) Wait(1);
      Display("started");
    }
    void OnMessage(ScriptMessage* m, ScriptContext* c) {
      Display("%s at %d", m.Text, c.FrameIndex); Wait(2); got++; })");
  game_.start();
  game_.frames(6);
  EXPECT_EQ(game_.said(), (Lines{"1 at 1", "2 at 3", "started"}));
}

TEST_F(Messages, ThatWaitHoldUpNoPhase) {
  write("a.asc", R"([runtime.messages topics="t"]
    void Update(ScriptContext* c) { Message.Publish(c, "t", ""); Display("%d", c.FrameIndex); }
    void OnMessage(ScriptMessage* m, ScriptContext* c) { Wait(2); })");
  game_.start();
  game_.frames(4);
  EXPECT_EQ(game_.said(), (Lines{"1", "2", "3", "4"}));
}

TEST_F(Messages, AreBounded) {
  write("a.asc", R"([runtime.messages topics="t"] void Update(ScriptContext* c) {
      int sent = 0;
      for (int i = 0; i < 100; i++) sent += Message.Publish(c, "t", "");
      Display("%d", sent);
    })");
  write("slow.asc",
        "[runtime.messages topics=t] void OnMessage(ScriptMessage* m, ScriptContext* c) { Wait(9); "
        "}");
  game_.start();
  game_.frames(3);
  EXPECT_EQ(game_.said(), Lines(3, std::to_string(kQueueLimit)));
  // Another sender has its reserve, and no more.
  for (std::size_t i = 0; i <= kQueueLimit / 64; ++i) EXPECT_TRUE(bus_.publish({"t"}));
  EXPECT_EQ(id_of(bus_.publish({"t"})), "queue-full");
  EXPECT_EQ(id_of(bus_.subscribe("a", std::string(2000, 't'))), "host-limit");
  EXPECT_THAT(game_.problems(),
              AllOf(has("a.asc:3: warning[queue-full]"), has("OnMessage of 'slow'")));
}

struct Lamp {
  std::string label;
};

class Objects : public HostTest {
 protected:
  Objects() {
    game_.engine.bind_type<Lamp>("Lamp").attribute("Label", &Lamp::label);
    const auto create = [this](const GameObject& object, std::span<const EventValue> given) {
      if (object.name == "bad") throw std::runtime_error("no such lamp");
      return game_.engine.make<Lamp>(
          Lamp{fmt::format("{} {} {}", std::get<std::int32_t>(given[0]), std::get<float>(given[1]),
                           std::get<std::string>(given[2]))});
    };
    const auto destroy = [this](const GameObject& object) {
      game_.lines.push_back("-" + object.name);
    };
    objects_.add_factory({"Lamp", {0, 0.0F, "white"}, create, destroy}, "lights").check();
    objects_.add_factory({"Rock"}).check();
  }

  GameObjects& objects_ = host_.objects();
};

TEST_F(Objects, AreMadeByFactoriesAndFound) {
  write("a.asc", R"([runtime] void Start(ScriptContext* c) {
    GameObject* o = GameObject.Create("Lamp", "desk", 60, 0.5, "red");
    Display("%s %s %d %s", o.Type, o.Name, o.Id, (o.Interface as Lamp).Label);
    Display((GameObject.Create("Lamp", "desk", 40).Interface as Lamp).Label);
    Display("%d%d", GameObject.Find("desk") == o, GameObject.FindById(1) == o);
    Display("%d%d", GameObject.Find("none") == null, GameObject.FindById(9) == null);
    Display("%d%d", GameObject.Create("Rock", "r").Interface == null, GameObject.Create("Lmap", "") == null);
    GameObject.Create("Rock", "r", 1); })");
  write("b.asc",
        "[runtime] void Start(ScriptContext* c) { GameObject.Create(\"Lamp\", \"bad\"); }");
  game_.start();
  EXPECT_EQ(game_.said(), (Lines{"Lamp desk 1 60 0.5 red", "40 0 white", "11", "11", "11"}));
  EXPECT_THAT(game_.problems(), AllOf(has("warning[no-such-factory]"),
                                      has("error[too-many-arguments]"), has("no such lamp")));
  EXPECT_EQ(id_of(objects_.add_factory({"Rock"})), "name-taken");
  host_.remove_owner("lights");
  EXPECT_EQ(game_.said(), (Lines{"-desk", "-desk"}));
  EXPECT_EQ(objects_.list(), std::vector{GameObjectId{3}});
}

TEST_F(Objects, TakeAnIntForAFloatAndRefuseOtherTypes) {
  const auto outcome = [&](std::string_view arguments) {
    write("a.asc", fmt::format(R"([runtime] void Start(ScriptContext* c) {{
      String red = "red"; if (red == null) return;
      Display((GameObject.Create("Lamp", "", {}).Interface as Lamp).Label); }})",
                               arguments));
    game_.start();
    const Lines said = game_.said();
    host_.stop();
    game_.said();
    return game_.problems() + (said.empty() ? "" : said.front());
  };
  EXPECT_EQ(outcome("1, -3"), "1 -3 white");
  EXPECT_EQ(outcome("2000000000, 5000000, red"), "2000000000 5000000 red");
  for (const auto& [arguments, error] : std::vector<std::pair<const char*, const char*>>{
           {"1, 0.5, 60", "a String as argument 3 after its name, but gets a number"},
           {"1, 0.5, 0.5", "a String as argument 3 after its name, but gets a number"},
           {"1, 0.5, new Point", "a String as argument 3 after its name, but gets an object"},
           {"40.0", "an int as argument 1 after its name, but gets the float 40"},
           {"-0.25", "an int as argument 1 after its name, but gets the float -0.25"},
           {"red", "an int as argument 1 after its name, but gets a String"},
           {"1, \"red\"", "a float as argument 2 after its name, but gets a String"}}) {
    EXPECT_THAT(outcome(arguments),
                has(std::string("error[wrong-factory-argument]: a Lamp takes ") + error));
  }
  EXPECT_THAT(outcome("1.0 / 3.0"), has("warning[wrong-factory-argument]"));
}

TEST_F(Objects, AreDestroyedOnlyByThoseWhoMayAndCheckedAtEachUse) {
  objects_.add({.type = "Lamp", .name = "sun"});
  objects_.add({.type = "Lamp", .name = "free", .scripts_may_destroy = true});
  write("a.asc", R"([runtime] GameObject* own;
    void Awake(ScriptContext* c) { own = GameObject.Create("Lamp", "own"); }
    void Update(ScriptContext* c) {
      Display("%d", own.Destroy()); Display("%d%d", own.IsValid, own.Destroy());
      Display(own.Name); })");
  write("b.asc", R"([runtime] void Start(ScriptContext* c) {
    Display("%d%d%d", GameObject.Find("own").Destroy(), GameObject.Find("sun").Destroy(),
            GameObject.Find("free").Destroy()); })");
  game_.start();
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"-free", "001", "-own", "1", "00"}));
  EXPECT_THAT(game_.problems(), has("a.asc:5: error[no-such-game-object]"));
}

TEST_F(Objects, HaveExecutorInstancesThatTheHostDrives) {
  write("enemy.asc", R"([executor class="Enemy"] [executor.messages topics="alarm"]
    managed struct Enemy { int hp; import int Update(int hit); };
    int Enemy::Update(int hit) { hp -= hit; return hp; }
    void OnMessage(this Enemy*, ScriptMessage* m, ScriptContext* c) {
      Display("%s %s %d %s", c.Address, c.Object.Name, this.hp, m.Topic);
      if (m.Topic == "die") c.Object.Destroy();
    })" + tracing({"OnLoad", "Start"}));
  write("plain.asc", "[runtime]");
  game_.start();
  const GameObjectId rat =
      objects_.add({.type = "Rock", .name = "rat", .scripts_may_destroy = true});
  const ExecutorInstance first = *host_.instantiate("enemy", rat);
  const ExecutorInstance second = *host_.instantiate("enemy", objects_.add({"Rock", "bat"}));
  EXPECT_EQ(host_.instantiate("enemy", rat)->object, first.object);
  EXPECT_EQ(id_of(host_.instantiate("plain", rat)), "invalid-class");
  EXPECT_EQ(id_of(host_.find_method<void(const Object&)>("enemy", "Jump")), "no-such-function");

  const auto hit = [&](const ExecutorInstance& instance, int points) {
    return *(*host_.find_method<int(const Object&, int)>("enemy", "Update"))(instance.object,
                                                                             points);
  };
  EXPECT_EQ(hit(first, 3), -3);
  EXPECT_TRUE(host_.reload("enemy"));
  EXPECT_EQ(hit(first, 1) + hit(second, 1), -5);

  EXPECT_TRUE(bus_.publish({"alarm"}) && bus_.send(first.address, {"die"}) &&
              bus_.send("enemy", {"all"}));
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"enemy#1 rat -4 alarm", "enemy#2 bat -1 alarm",
                                 "enemy#1 rat -4 die", "enemy#2 bat -1 all"}));
  EXPECT_EQ(id_of(bus_.send(first.address, {"late"})), "no-such-address");
  EXPECT_EQ(id_of(host_.instantiate("enemy", rat)), "no-such-game-object");
}

}  // namespace
}  // namespace ccs::test
