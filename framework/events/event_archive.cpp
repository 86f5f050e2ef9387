#include "framework/events/event_archive.h"

#include <bit>

namespace ccs::framework {
namespace {

EventValue read_value(ArchiveReader& archive) {
  switch (archive.number(std::variant_size_v<EventValue> - 1)) {
    case 0: return std::bit_cast<std::int32_t>(archive.word());
    case 1: return std::bit_cast<float>(archive.word());
    case 2: return archive.flag();
    default: return archive.text();
  }
}

}  // namespace

void write_event(ArchiveWriter& archive, const Event& event) {
  archive.text(event.name)
      .number(std::bit_cast<std::uint64_t>(event.time))
      .number(event.fields.size());
  const auto write = [&]<typename T>(const T& field) {
    if constexpr (std::is_same_v<T, std::string>) {
      archive.text(field);
    } else if constexpr (std::is_same_v<T, bool>) {
      archive.number(field ? 1 : 0);
    } else {
      archive.number(std::bit_cast<std::uint32_t>(field));
    }
  };
  for (const Event::Field& field : event.fields) {
    archive.text(field.name).number(field.value.index());
    std::visit(write, field.value);
  }
}

void write_message(ArchiveWriter& archive, const Message& message) {
  archive.text(message.topic).text(message.text).text(message.sender).object(message.payload);
}

Event read_event(ArchiveReader& archive) {
  Event event{archive.text()};
  event.time = std::bit_cast<double>(archive.number());
  event.fields = archive.list([&] { return Event::Field{archive.text(), read_value(archive)}; });
  return event;
}

Message read_message(ArchiveReader& archive) {
  return {archive.text(), archive.text(), archive.text(), archive.object()};
}

}  // namespace ccs::framework
