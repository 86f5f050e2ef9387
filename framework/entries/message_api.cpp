// Binds Message and ScriptMessage.
#include "framework/entries/entities.h"
#include "framework/entries/runner.h"

namespace ccs::framework {
namespace {

// For static members.
struct Messages {};

}  // namespace

void bind_message_api(Runner& runner) {
  runner.engine.bind_type<ScriptMessage>("ScriptMessage")
      .attribute("Topic", [](const ScriptMessage& self) { return self.message.topic; })
      .attribute("Text", [](const ScriptMessage& self) { return self.message.text; })
      .attribute("Sender", [](const ScriptMessage& self) { return self.message.sender; })
      .attribute("Payload", [](const ScriptMessage& self) { return self.message.payload; });

  using Text = std::optional<std::string>;
  const auto subscribe = [&runner](const ScriptContext& context, std::string_view topic) {
    return runner.succeeds(runner.bus.subscribe(context.address, topic));
  };
  const auto unsubscribe = [&runner](const ScriptContext& context, std::string_view topic) {
    runner.bus.unsubscribe(context.address, topic);
  };
  const auto publish = [&runner](const ScriptContext& context, std::string topic, const Text& text,
                                 Object payload) {
    return runner.succeeds(runner.bus.publish(
        {std::move(topic), text.value_or(""), context.address, std::move(payload)}));
  };
  const auto send = [&runner](const ScriptContext& context, std::string address, std::string topic,
                              const Text& text, Object payload) {
    return runner.succeeds(runner.bus.send(
        std::move(address),
        {std::move(topic), text.value_or(""), context.address, std::move(payload)}));
  };
  const auto reply = [send](const ScriptContext& context, const ScriptMessage& to, const Text& text,
                            Object payload) {
    return send(context, to.message.sender, to.message.topic, text, std::move(payload));
  };
  runner.engine.bind_type<Messages>("Message")
      .static_method("Subscribe(ctx, topic)", subscribe)
      .static_method("Unsubscribe(ctx, topic)", unsubscribe)
      .static_method("Publish(ctx, topic, text = 0, payload = 0)", publish)
      .static_method("Send(ctx, address, topic, text = 0, payload = 0)", send)
      .static_method("Reply(ctx, msg, text = 0, payload = 0)", reply);
}

}  // namespace ccs::framework
