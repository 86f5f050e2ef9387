#include "support/archive.h"

#include <bit>

#include "framework/events/problems.h"
#include "support/ascii.h"

namespace ccs::framework {

ArchiveWriter& ArchiveWriter::text(std::string_view value) {
  bytes.append(std::to_string(value.size())).append(":").append(value);
  return *this;
}

ArchiveWriter& ArchiveWriter::number(std::uint64_t value) { return text(std::to_string(value)); }

// 0 is null.
ArchiveWriter& ArchiveWriter::object(Object value) {
  if (!value) return number(0);
  objects.push_back(std::move(value));
  return number(objects.size());
}

ArchiveWriter& ArchiveWriter::event(const Event& value) {
  text(value.name).number(std::bit_cast<std::uint64_t>(value.time)).number(value.fields.size());
  const auto write = [this]<typename T>(const T& field) {
    if constexpr (std::is_same_v<T, std::string>) {
      text(field);
    } else if constexpr (std::is_same_v<T, bool>) {
      number(field ? 1 : 0);
    } else {
      number(std::bit_cast<std::uint32_t>(field));
    }
  };
  for (const Event::Field& field : value.fields) {
    text(field.name).number(field.value.index());
    std::visit(write, field.value);
  }
  return *this;
}

ArchiveWriter& ArchiveWriter::message(const Message& value) {
  return text(value.topic).text(value.text).text(value.sender).object(value.payload);
}

std::string ArchiveReader::text() {
  const std::size_t colon = rest_.find(':');
  const auto size = ascii::parse_number<std::size_t>(rest_.substr(0, colon));
  if (colon == std::string_view::npos || !size || *size >= rest_.size() - colon) refuse();
  std::string value(rest_.substr(colon + 1, *size));
  rest_.remove_prefix(colon + 1 + *size);
  return value;
}

std::uint64_t ArchiveReader::number(std::uint64_t greatest) {
  const auto value = ascii::parse_number<std::uint64_t>(text());
  if (!value || *value > greatest) refuse();
  return *value;
}

Object ArchiveReader::object() {
  const std::uint64_t position = number();
  return position != 0 && position <= objects_.size() ? objects_[position - 1] : nullptr;
}

Event ArchiveReader::event() {
  Event read{text()};
  read.time = std::bit_cast<double>(number());
  read.fields = list([this] { return Event::Field{text(), value()}; });
  return read;
}

Message ArchiveReader::message() { return {text(), text(), text(), object()}; }

EventValue ArchiveReader::value() {
  switch (number(std::variant_size_v<EventValue> - 1)) {
    case 0: return std::bit_cast<std::int32_t>(word());
    case 1: return std::bit_cast<float>(word());
    case 2: return flag();
    default: return text();
  }
}

void ArchiveReader::refuse() {
  throw Error({diagnose(Problem::ForeignSave,
                        "the save does not have the state of script modules, in the "
                        "form that this version knows")});
}

}  // namespace ccs::framework
