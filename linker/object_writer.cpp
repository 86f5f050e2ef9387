// Writes a Script as a .o file, with everything in the order and place that AGS gives it.
#include <stdexcept>

#include "ccscript/object_file.h"
#include "linker/object_layout.h"

namespace ccs {
namespace {

namespace layout = object_layout;

std::uint32_t word(std::size_t size) { return static_cast<std::uint32_t>(size); }

template <typename T>
void put(std::string& out, const T& value, std::size_t stored_size = sizeof(T)) {
  out.append(reinterpret_cast<const char*>(&value), stored_size);
}

template <typename T>
void put_all(std::string& out, const std::vector<T>& values) {
  out.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

// A name ends at its first NUL.
void put_name(std::string& out, const std::string& name) {
  out.append(name, 0, name.find('\0')).push_back('\0');
}

// Gathers the tables of an extension block, and the headers that say where they lie.
class Block {
 public:
  explicit Block(std::size_t table_count)
      : header_size_(sizeof(layout::BlockHeader) + table_count * sizeof(layout::TableHeader) +
                     sizeof(layout::NamesHeader)) {}

  // The offset in the payload of whatever is added next.
  std::uint32_t end() const { return word(header_size_ + tables_.size()); }

  template <typename T>
  void add_table(const std::vector<T>& records, std::size_t stored_size = sizeof(T)) {
    put(headers_, layout::TableHeader{word(stored_size), end(), word(records.size())});
    for (const T& record : records) put(tables_, record, stored_size);
  }

  void add_names(const NameTable& names) {
    put(headers_, layout::NamesHeader{end(), word(names.bytes.size())});
    tables_ += names.bytes;
  }

  void write(std::string& out, std::string_view name, std::uint32_t format,
             std::uint32_t stated_header_size) const {
    put(out, layout::kNamedBlock);
    out.append(name).append(layout::kBlockNameSize - name.size(), '\0');
    put(out, std::uint64_t{end()});
    put(out, layout::BlockHeader{format, stated_header_size, end()});
    out.append(headers_).append(tables_);
  }

 private:
  std::size_t header_size_;
  std::string headers_;
  std::string tables_;
};

void put_rtti(std::string& out, const Rtti& rtti) {
  Block block(3);
  block.add_table(rtti.locations);
  const std::uint32_t header_size = block.end();  // AGS counts the locations as header.
  block.add_table(rtti.types, layout::type_record_size(rtti.format));
  block.add_table(rtti.fields);
  block.add_names(rtti.names);
  block.write(out, layout::kRttiBlock, rtti.format, header_size);
}

void put_toc(std::string& out, const ScriptToc& toc) {
  Block block(4);
  const std::uint32_t header_size = block.end();
  block.add_table(toc.globals);
  block.add_table(toc.functions);
  block.add_table(toc.parameters);
  block.add_table(toc.locals);
  block.add_names(toc.names);
  block.write(out, layout::kTocBlock, toc.format, header_size);
}

void put_contents(std::string& out, const Script& script) {
  put(out, word(script.globaldata.size()));
  put(out, word(script.code.size()));
  put(out, word(script.strings.size()));
  put_all(out, script.globaldata);
  put_all(out, script.code);
  out += script.strings;

  put(out, word(script.fixups.size()));
  put_all(out, script.fixuptypes);
  put_all(out, script.fixups);
}

void put_symbols(std::string& out, const Script& script) {
  put(out, word(script.imports.size()));
  for (const std::string& name : script.imports) put_name(out, name);

  put(out, word(script.exports.size()));
  for (std::size_t i = 0; i < script.exports.size(); ++i) {
    put_name(out, script.exports[i]);
    put(out, script.export_addr[i]);
  }

  if (script.version < kSectionsObjectVersion) return;
  put(out, word(script.sections.size()));
  for (const Section& section : script.sections) {
    put_name(out, section.name);
    put(out, section.offset);
  }
}

}  // namespace

std::string write_object(const Script& script) {
  if (script.fixups.size() != script.fixuptypes.size()) {
    throw std::invalid_argument("write_object: fixups and fixuptypes differ in length");
  }
  if (script.exports.size() != script.export_addr.size()) {
    throw std::invalid_argument("write_object: exports and export_addr differ in length");
  }
  std::string out(layout::kSignature);
  put(out, script.version);
  put_contents(out, script);
  put_symbols(out, script);
  if (script.version >= kAgs4ObjectVersion) {
    if (script.rtti) put_rtti(out, *script.rtti);
    if (script.sctoc) put_toc(out, *script.sctoc);
    put(out, layout::kNoMoreBlocks);
  }
  put(out, layout::kEndMark);
  return out;
}

}  // namespace ccs
