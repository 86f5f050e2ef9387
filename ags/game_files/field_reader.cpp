#include "ags/game_files/field_reader.h"

#include <fmt/core.h>

#include "ccscript/object_file.h"
#include "support/ascii.h"
#include "support/os/paths.h"
#include "support/wording.h"

namespace ccs::game_files {

void Subject::refuse(std::string_view reason) const {
  throw_error(problem, fmt::format("{} is damaged: {}", name, reason), path);
}

void FieldReader::Refuse::operator()(std::uint64_t wanted, std::size_t left,
                                     std::string_view part) const {
  throw_error(
      subject->problem,
      fmt::format("{} is cut short or damaged: a field of its {} would take {}, with {} left",
                  subject->name, part, count_of(wanted, "byte"), left),
      subject->path);
}

void FieldReader::expect(std::uint64_t expected, std::string_view what) {
  const std::uint32_t found = word();
  if (found == expected) return;
  refuse(fmt::format("in its {}, the {} is {} and not {}", part_, what, found, expected));
}

std::string_view FieldReader::fixed_text(std::uint64_t size) {
  const std::string_view text = take(size);
  return text.substr(0, text.find('\0'));
}

std::string FieldReader::name(std::string_view text) const {
  constexpr std::size_t kLongest = 1024;
  if (text.size() <= kLongest) return std::string(text);
  refuse(fmt::format("a name in its {} has {} bytes", part_, text.size()));
}

EmbeddedObject FieldReader::object(std::string_view which) {
  std::string_view after = rest();
  const Result<Script> script = read_next_object(after, {});
  if (!script) refuse(fmt::format("at its {}, {}", which, script.diagnostics().front().message));
  EmbeddedObject found{take(rest().size() - after.size()), {}};
  // Headers come first, and are the only sections of a script without code.
  if (!script->sections.empty() && extension_of(script->sections.back().name) != ".ash") {
    found.source = script->sections.back().name;
  }
  return found;
}

void FieldReader::for_each_block(bool has_long_lengths, const BlockVisitor& visit) {
  constexpr std::uint8_t kNamed = 0;
  constexpr std::uint8_t kEnd = 0xFF;
  constexpr std::size_t kNameSize = 16;

  enter("list of blocks");
  for (std::uint8_t id = 0; (id = value<std::uint8_t>()) != kEnd;) {
    const std::string title = id == kNamed ? ascii::lower(fixed_text(kNameSize)) : "";
    const std::uint64_t size = id == kNamed || has_long_lengths ? value<std::uint64_t>() : word();
    const std::string part = "block " + (id == kNamed ? title : std::to_string(id));
    const std::string_view start = rest();
    FieldReader block(in_.take(size, part), *subject_, part);
    mark(Mark::Kind::Block, start);
    visit(id, title, block);
  }
}

}  // namespace ccs::game_files
