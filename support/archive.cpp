#include "support/archive.h"

#include "support/ascii.h"
#include "support/diagnostics.h"

namespace ccs {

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
  return position != 0 && position <= objects_.size()
             ? objects_[static_cast<std::size_t>(position - 1)]
             : nullptr;
}

void ArchiveReader::refuse() {
  throw_error(Problem::ForeignSave,
              "the save does not have this program's state, in a form that this version knows");
}

}  // namespace ccs
