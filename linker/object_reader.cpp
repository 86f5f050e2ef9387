// Reads a .o file into a Script. Every read goes through a Cursor, which compares what a count asks
// for with the bytes that are left before anything is allocated.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "ccscript/object_file.h"
#include "linker/object_layout.h"
#include "support/diagnostics.h"

namespace ccs {
namespace {

namespace layout = object_layout;

// Any number of records and messages can mention one name, so a long one would multiply.
constexpr std::size_t kLongestName = 4096;

void check_name_length(std::size_t length, std::string_view what) {
  if (length <= kLongestName) return;
  throw_error(
      Problem::DamagedObject,
      fmt::format("the object is damaged: one of its {} has {} bytes, and a name can have {}", what,
                  length, kLongestName));
}

// Each owner has a range of a table. Ranges that all overlap would multiply it likewise.
template <typename Owner>
void check_ranges(const std::vector<Owner>& owners, std::uint32_t Owner::*count,
                  std::size_t table_size, std::string_view what) {
  constexpr std::size_t kMostOverlap = 16;
  std::uint64_t total = 0;
  for (const Owner& owner : owners) total += std::min<std::size_t>(owner.*count, table_size);
  if (total <= kMostOverlap * table_size) return;
  throw_error(Problem::DamagedObject,
              fmt::format("the object is damaged: its lists of {} overlap", what));
}

// Each `what` names the part of the object that is being read, for the message.
class Cursor {
 public:
  // The bytes of a whole file, which can be cut short.
  explicit Cursor(std::string_view file) : bytes_(file) {}
  // The payload of a block. Its length was right, so whatever overruns it is damaged.
  Cursor(std::string_view payload, std::string_view block) : bytes_(payload), block_(block) {}

  Cursor at(std::size_t offset) const {
    Cursor moved = *this;
    moved.position_ = std::min(offset, bytes_.size());
    return moved;
  }

  void require(std::uint64_t size, std::string_view what) const {
    const std::size_t left = bytes_.size() - position_;
    if (size <= left) return;
    const std::string shortfall =
        fmt::format("its {} would take {} bytes, and {} are left", what, size, left);
    if (block_.empty()) {
      throw_error(Problem::TruncatedObject, "the object is cut short or damaged: " + shortfall);
    }
    throw_error(Problem::DamagedObject,
                fmt::format("the {} block is damaged: {}", block_, shortfall));
  }

  std::string_view bytes(std::uint64_t size, std::string_view what) {
    require(size, what);
    const std::string_view taken = bytes_.substr(position_, static_cast<std::size_t>(size));
    position_ += taken.size();
    return taken;
  }

  template <typename T = std::uint32_t>
  T value(std::string_view what) {
    T result{};
    std::memcpy(&result, bytes(sizeof result, what).data(), sizeof result);
    return result;
  }

  // Where a stored record is shorter than a T, the last fields keep their defaults.
  template <typename T>
  std::vector<T> records(std::uint32_t count, std::string_view what,
                         std::size_t stored_size = sizeof(T)) {
    const std::string_view stored = bytes(std::uint64_t{count} * stored_size, what);
    std::vector<T> result(count);
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(static_cast<void*>(&result[i]), &stored[i * stored_size], stored_size);
    }
    return result;
  }

  // The number of entries in a list, each of which takes `least_size` bytes or more.
  std::uint32_t count(std::size_t least_size, std::string_view what) {
    const std::uint32_t entries = value(what);
    require(std::uint64_t{entries} * least_size, what);
    return entries;
  }

  std::string_view name(std::string_view what) {
    const std::size_t length = std::min(bytes_.find('\0', position_), bytes_.size()) - position_;
    const std::string_view name = bytes(length + 1, what).substr(0, length);
    check_name_length(length, what);
    return name;
  }

 private:
  std::string_view bytes_;
  std::string_view block_;
  std::size_t position_ = 0;
};

// Like AGS, this goes by the format and ignores the record size that the header gives.
template <typename T>
std::vector<T> read_table(Cursor& header, std::string_view what,
                          std::size_t stored_size = sizeof(T)) {
  const auto table = header.value<layout::TableHeader>("header");
  return header.at(table.offset).records<T>(table.count, what, stored_size);
}

NameTable read_names(Cursor& header) {
  const auto names = header.value<layout::NamesHeader>("header");
  NameTable table{std::string(header.at(names.offset).bytes(names.size, "names"))};
  for (std::size_t at = 0; at < names.size;) {
    const std::size_t length = table.at(static_cast<std::uint32_t>(at)).size();
    check_name_length(length, "names");
    at += length + 1;
  }
  return table;
}

Rtti read_rtti(Cursor header) {
  Rtti rtti;
  rtti.format = header.value<layout::BlockHeader>("header").format;
  rtti.locations = read_table<Rtti::Location>(header, "locations");
  rtti.types = read_table<Rtti::Type>(header, "types", layout::type_record_size(rtti.format));
  rtti.fields = read_table<Rtti::Field>(header, "fields");
  rtti.names = read_names(header);
  check_ranges(rtti.types, &Rtti::Type::field_count, rtti.fields.size(), "fields");
  return rtti;
}

ScriptToc read_toc(Cursor header) {
  ScriptToc toc;
  toc.format = header.value<layout::BlockHeader>("header").format;
  toc.globals = read_table<ScriptToc::Variable>(header, "globals");
  toc.functions = read_table<ScriptToc::Function>(header, "functions");
  toc.parameters = read_table<ScriptToc::Parameter>(header, "parameters");
  toc.locals = read_table<ScriptToc::Variable>(header, "locals");
  toc.names = read_names(header);
  check_ranges(toc.functions, &ScriptToc::Function::parameter_count, toc.parameters.size(),
               "parameters");
  check_ranges(toc.functions, &ScriptToc::Function::local_count, toc.locals.size(), "locals");
  return toc;
}

void read_blocks(Cursor& in, Script& script) {
  constexpr std::string_view kWhat = "extension blocks";
  for (;;) {
    const auto kind = in.value<std::uint8_t>(kWhat);
    if (kind == layout::kNoMoreBlocks) return;
    if (kind != layout::kNamedBlock) {
      throw_error(Problem::DamagedObject,
                  fmt::format("the object is damaged: no extension block has the kind {}", kind));
    }
    const std::string_view padded_name = in.bytes(layout::kBlockNameSize, kWhat);
    const std::string_view name = padded_name.substr(0, padded_name.find('\0'));
    const Cursor payload(in.bytes(in.value<std::uint64_t>(kWhat), kWhat), name);
    if (name == layout::kRttiBlock) {
      script.rtti = read_rtti(payload);
    } else if (name == layout::kTocBlock) {
      script.sctoc = read_toc(payload);
    } else {
      throw_error(Problem::DamagedObject,
                  fmt::format("the object has an unknown extension block, '{}'", name));
    }
  }
}

std::uint32_t read_version(Cursor& in) {
  const std::uint32_t version = in.value("version");
  if (version < kOldestObjectVersion || version > kAgs4ObjectVersion) {
    throw_error(Problem::UnsupportedObjectVersion,
                fmt::format("the object has format version {}, and only {} to {} can be read",
                            version, kOldestObjectVersion, kAgs4ObjectVersion));
  }
  return version;
}

void read_contents(Cursor& in, Script& script) {
  const std::uint32_t global_bytes = in.value("header");
  const std::uint32_t code_words = in.value("header");
  const std::uint32_t literal_bytes = in.value("header");
  const std::string_view globals = in.bytes(global_bytes, "globals");
  script.globaldata.assign(globals.begin(), globals.end());
  script.code = in.records<std::int32_t>(code_words, "code");
  script.strings = in.bytes(literal_bytes, "literals");

  const std::uint32_t fixups = in.value("fixups");
  script.fixuptypes = in.records<FixupType>(fixups, "fixups");
  script.fixups = in.records<std::uint32_t>(fixups, "fixups");
}

void read_symbols(Cursor& in, Script& script) {
  constexpr std::size_t kEmptyName = 1;
  constexpr std::size_t kEmptyNameAndWord = kEmptyName + sizeof(std::uint32_t);

  script.imports.resize(in.count(kEmptyName, "imports"));
  for (std::string& name : script.imports) name = in.name("imports");

  script.exports.resize(in.count(kEmptyNameAndWord, "exports"));
  for (std::string& name : script.exports) {
    name = in.name("exports");
    script.export_addr.push_back(in.value("exports"));
  }

  script.sections.resize(in.count(kEmptyNameAndWord, "sections"));
  for (Section& section : script.sections) {
    section.name = in.name("sections");
    section.offset = in.value("sections");
  }
}

Script read_script(std::string_view bytes) {
  if (!bytes.starts_with(layout::kSignature)) {
    throw_error(Problem::NotAnObject,
                bytes.empty() ? "this is not a script object: it is empty"
                              : "this is not a script object: it does not begin with 'SCOM'");
  }
  Cursor in = Cursor(bytes).at(layout::kSignature.size());
  Script script;
  script.version = read_version(in);
  read_contents(in, script);
  read_symbols(in, script);
  if (script.version >= kAgs4ObjectVersion) read_blocks(in, script);
  if (in.value("end mark") != layout::kEndMark) {
    throw_error(Problem::DamagedObject,
                "the object is damaged: its tables are not followed by the end mark");
  }
  return script;
}

}  // namespace

Result<Script> read_object(std::string_view bytes, std::string name) {
  try {
    Script script = read_script(bytes);
    script.name = std::move(name);
    return script;
  } catch (const Error& error) {
    Diagnostic refusal = error.diagnostics().front();
    refusal.place.file = std::move(name);
    return refusal;
  }
}

}  // namespace ccs
