// Reads the fields that compiled games are made of, and says where a file is damaged.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.h"
#include "support/diagnostics.h"

namespace ccs::game_files {

// A part of a game's data that the build for our VM changes.
struct Mark {
  enum class Kind {
    ExtensionsOffset,  // A word that says where the blocks start, or 0.
    Plugins,           // A count, and the plugins.
    Modules,           // A count, and the modules' objects or names.
    ScriptName,        // The script that has an element's handlers, after its length.
    Block,             // The contents of a block, which come after their length of 64 bits.
  };
  Kind kind;
  std::string_view bytes;
};

// What is being read, for messages.
struct Subject {
  std::string path;
  std::string name;  // As in "the room", or an asset's name.
  Problem problem = Problem::DamagedGame;
  std::vector<Mark>* marks = nullptr;  // Gets each as it ends, unless this is null.

  [[noreturn]] void refuse(std::string_view reason) const;
};

// An object, and its bytes within the file.
struct EmbeddedObject {
  std::string_view bytes;
  std::string source;  // The name of the script that it was compiled from, if its sections tell.
};

// A read past the end throws the subject's error. The subject and the bytes must outlive this.
class FieldReader {
 public:
  // `part` names what comes first, as in "header".
  FieldReader(std::string_view bytes, const Subject& subject, std::string_view part)
      : in_(bytes, {&subject}), subject_(&subject), part_(part) {}

  // Names what comes next.
  void enter(std::string_view part) { part_ = part; }
  [[noreturn]] void refuse(std::string_view reason) const { subject_->refuse(reason); }

  std::string_view rest() const { return in_.rest(); }
  std::string_view take(std::uint64_t size) { return in_.take(size, part_); }
  template <typename T>
  T value() {
    return in_.value<T>(part_);
  }
  std::uint32_t word() { return value<std::uint32_t>(); }
  void skip_words(std::uint64_t count) { take(count * sizeof(std::uint32_t)); }
  // Refuses any other word. `what` is as in "number of characters".
  void expect(std::uint64_t expected, std::string_view what);

  // A text ends at its first NUL, however much room it takes.
  std::string_view fixed_text(std::uint64_t size);
  std::string_view counted_text() { return fixed_text(word()); }
  std::string_view c_text() { return in_.text_ended_by_nul(part_); }
  // Refuses a text that is too long to be a name. Names get copied, so a long one would multiply.
  std::string name(std::string_view text) const;

  // `which` is as in "global script".
  EmbeddedObject object(std::string_view which);

  // Marks what has been read since rest() gave `start`.
  void mark(Mark::Kind kind, std::string_view start) const {
    if (subject_->marks != nullptr)
      subject_->marks->push_back({kind, start.substr(0, start.size() - rest().size())});
  }
  std::string script_name() {
    const std::string_view start = rest();
    std::string text = name(counted_text());
    mark(Mark::Kind::ScriptName, start);
    return text;
  }

  // A block has a number, or else the number 0 and a name, which this gives in lower case.
  using BlockVisitor = std::function<void(std::uint8_t id, std::string_view name, FieldReader&)>;
  // Reads a list of blocks to its end. Old formats give a numbered block a length of 32 bits.
  void for_each_block(bool has_long_lengths, const BlockVisitor& visit);

 private:
  struct Refuse {
    const Subject* subject;
    [[noreturn]] void operator()(std::uint64_t wanted, std::size_t left,
                                 std::string_view part) const;
  };

  ByteReader<std::string_view, Refuse> in_;
  const Subject* subject_;
  std::string_view part_;
};

}  // namespace ccs::game_files
