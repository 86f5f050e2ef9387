// Reads a .o file into a Script. Every read compares what a count asks
// for with the bytes that are left before anything is allocated.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "ccscript/object_file.h"
#include "linker/object_layout.h"
#include "support/bytes.h"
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

// The length of a block was right, so whatever overruns one is damaged. A file may be cut short.
struct RefuseShortObject {
  std::string_view block{};

  [[noreturn]] void operator()(std::uint64_t wanted, std::size_t left,
                               std::string_view what) const {
    const std::string shortfall =
        fmt::format("its {} would take {} bytes, and {} are left", what, wanted, left);
    if (block.empty()) {
      throw_error(Problem::TruncatedObject, "the object is cut short or damaged: " + shortfall);
    }
    throw_error(Problem::DamagedObject,
                fmt::format("the {} block is damaged: {}", block, shortfall));
  }
};
using ObjectReader = ByteReader<std::string_view, RefuseShortObject>;

// Where a stored record is shorter than a T, the last fields keep their defaults.
template <typename T>
std::vector<T> read_records(ObjectReader& in, std::uint32_t count, std::string_view what,
                            std::size_t stored_size = sizeof(T)) {
  const std::string_view stored = in.take(std::uint64_t{count} * stored_size, what);
  std::vector<T> result(count);
  const std::size_t step = stored_size == sizeof(T) ? count : 1;
  for (std::size_t i = 0; i < count; i += step) {
    std::memcpy(static_cast<void*>(&result[i]), &stored[i * stored_size], step * stored_size);
  }
  return result;
}

// The number of entries in a list, each of which takes `least_size` bytes or more.
std::uint32_t read_count(ObjectReader& in, std::size_t least_size, std::string_view what) {
  const std::uint32_t entries = in.word(what);
  in.require(std::uint64_t{entries} * least_size, what);
  return entries;
}

std::string_view read_name(ObjectReader& in, std::string_view what) {
  const std::string_view name = in.text_ended_by_nul(what);
  check_name_length(name.size(), what);
  return name;
}

// An extension block, whose header gives the offset of each table.
struct ExtensionBlock {
  ObjectReader at(std::size_t offset) const {
    return ObjectReader(payload.substr(std::min(offset, payload.size())), {name});
  }

  std::string_view name;
  std::string_view payload;
  ObjectReader header = at(0);
};

// Like AGS, this goes by the format and ignores the record size that the header gives.
template <typename T>
std::vector<T> read_table(ExtensionBlock& block, std::string_view what,
                          std::size_t stored_size = sizeof(T)) {
  const auto table = block.header.value<layout::TableHeader>("header");
  ObjectReader in = block.at(table.offset);
  return read_records<T>(in, table.count, what, stored_size);
}

NameTable read_names(ExtensionBlock& block) {
  const auto names = block.header.value<layout::NamesHeader>("header");
  NameTable table{std::string(block.at(names.offset).take(names.size, "names"))};
  // Whatever lies before the last NUL within reach is short enough, so most names are skipped.
  for (std::string_view rest = table.bytes; rest.size() > kLongestName;) {
    const std::size_t end = rest.rfind('\0', kLongestName);
    if (end == std::string_view::npos)
      check_name_length(std::min(rest.find('\0'), rest.size()), "names");
    rest.remove_prefix(end + 1);
  }
  return table;
}

Rtti read_rtti(ExtensionBlock block) {
  Rtti rtti;
  rtti.format = block.header.value<layout::BlockHeader>("header").format;
  rtti.locations = read_table<Rtti::Location>(block, "locations");
  rtti.types = read_table<Rtti::Type>(block, "types", layout::type_record_size(rtti.format));
  rtti.fields = read_table<Rtti::Field>(block, "fields");
  rtti.names = read_names(block);
  check_ranges(rtti.types, &Rtti::Type::field_count, rtti.fields.size(), "fields");
  return rtti;
}

ScriptToc read_toc(ExtensionBlock block) {
  ScriptToc toc;
  toc.format = block.header.value<layout::BlockHeader>("header").format;
  toc.globals = read_table<ScriptToc::Variable>(block, "globals");
  toc.functions = read_table<ScriptToc::Function>(block, "functions");
  toc.parameters = read_table<ScriptToc::Parameter>(block, "parameters");
  toc.locals = read_table<ScriptToc::Variable>(block, "locals");
  toc.names = read_names(block);
  check_ranges(toc.functions, &ScriptToc::Function::parameter_count, toc.parameters.size(),
               "parameters");
  check_ranges(toc.functions, &ScriptToc::Function::local_count, toc.locals.size(), "locals");
  return toc;
}

void read_blocks(ObjectReader& in, Script& script) {
  constexpr std::string_view kWhat = "extension blocks";
  for (;;) {
    const auto kind = in.value<std::uint8_t>(kWhat);
    if (kind == layout::kNoMoreBlocks) return;
    if (kind != layout::kNamedBlock) {
      throw_error(Problem::DamagedObject,
                  fmt::format("the object is damaged: no extension block has the kind {}", kind));
    }
    const std::string_view padded_name = in.take(layout::kBlockNameSize, kWhat);
    const std::string_view name = padded_name.substr(0, padded_name.find('\0'));
    const ExtensionBlock block{name, in.take(in.value<std::uint64_t>(kWhat), kWhat)};
    if (name == layout::kRttiBlock) {
      script.rtti = read_rtti(block);
    } else if (name == layout::kTocBlock) {
      script.sctoc = read_toc(block);
    } else {
      throw_error(Problem::DamagedObject,
                  fmt::format("the object has an unknown extension block, '{}'", name));
    }
  }
}

std::uint32_t read_version(ObjectReader& in) {
  const std::uint32_t version = in.word("version");
  if (version > kAgs4ObjectVersion) {
    throw_error(Problem::UnsupportedObjectVersion,
                fmt::format("the object has format version {}, and the newest known is {}", version,
                            kAgs4ObjectVersion));
  }
  return version;
}

void read_contents(ObjectReader& in, Script& script) {
  const std::uint32_t global_bytes = in.word("header");
  const std::uint32_t code_words = in.word("header");
  const std::uint32_t literal_bytes = in.word("header");
  const std::string_view globals = in.take(global_bytes, "globals");
  script.globaldata.assign(globals.begin(), globals.end());
  script.code = read_records<std::int32_t>(in, code_words, "code");
  script.strings = in.take(literal_bytes, "literals");

  const std::uint32_t fixups = in.word("fixups");
  script.fixuptypes = read_records<FixupType>(in, fixups, "fixups");
  script.fixups = read_records<std::uint32_t>(in, fixups, "fixups");
}

void read_symbols(ObjectReader& in, Script& script) {
  constexpr std::size_t kEmptyName = 1;
  constexpr std::size_t kEmptyNameAndWord = kEmptyName + sizeof(std::uint32_t);

  script.imports.resize(read_count(in, kEmptyName, "imports"));
  for (std::string& name : script.imports) name = read_name(in, "imports");

  script.exports.resize(read_count(in, kEmptyNameAndWord, "exports"));
  script.export_addr.reserve(script.exports.size());
  for (std::string& name : script.exports) {
    name = read_name(in, "exports");
    script.export_addr.push_back(in.word("exports"));
  }

  if (script.version < kSectionsObjectVersion) return;
  script.sections.resize(read_count(in, kEmptyNameAndWord, "sections"));
  for (Section& section : script.sections) {
    section.name = read_name(in, "sections");
    section.offset = in.word("sections");
  }
}

Script read_script(std::string_view& bytes) {
  if (!bytes.starts_with(layout::kSignature)) {
    throw_error(Problem::NotAnObject,
                bytes.empty() ? "this is not a script object: it is empty"
                              : "this is not a script object: it does not begin with 'SCOM'");
  }
  ObjectReader in(bytes.substr(layout::kSignature.size()));
  Script script;
  script.version = read_version(in);
  read_contents(in, script);
  read_symbols(in, script);
  if (script.version >= kAgs4ObjectVersion) read_blocks(in, script);
  if (in.word("end mark") != layout::kEndMark) {
    throw_error(Problem::DamagedObject,
                "the object is damaged: its tables are not followed by the end mark");
  }
  bytes = in.rest();
  return script;
}

}  // namespace

Result<Script> read_object(std::string_view bytes, std::string name) {
  return read_next_object(bytes, std::move(name));
}

Result<Script> read_next_object(std::string_view& bytes, std::string name) {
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
