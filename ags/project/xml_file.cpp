#include "ags/project/xml_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "ccscript/source_text.h"
#include "support/ascii.h"
#include "support/utf8.h"

namespace ccs::project {
namespace {

constexpr unsigned kParseOptions = pugi::parse_default | pugi::parse_declaration;

std::string_view encoding_in(const pugi::xml_document& document) {
  return document.child("xml").attribute("encoding").value();
}

// pugixml knows no code pages, so the declaration is read by itself first.
std::string code_page_of(std::string_view bytes, std::string_view undeclared) {
  const std::string_view first_tag = bytes.substr(0, bytes.find('>') + 1);
  pugi::xml_document declaration;
  declaration.load_buffer(first_tag.data(), first_tag.size(), kParseOptions | pugi::parse_fragment,
                          pugi::encoding_utf8);
  const std::string_view encoding = encoding_in(declaration);
  if (encoding.empty()) return std::string(undeclared);
  // A declaration that can be read as ASCII is not in UTF-16, though many a one says so.
  return std::string(ascii::lower(encoding).starts_with("utf") ? "" : encoding);
}

// The size of the line end that raw text starts with, or 0. Outside CDATA it may be a reference,
// such as &#10; or &#xD;.
std::size_t size_of_line_end(std::string_view raw, bool is_cdata) {
  if (raw.starts_with("\r\n")) return 2;
  if (raw.starts_with('\r') || raw.starts_with('\n')) return 1;
  if (is_cdata || !raw.starts_with("&#")) return 0;
  const bool is_hex = raw.starts_with("&#x");
  const char* const limit = raw.data() + raw.size();
  int code = 0;
  const char* const end =
      std::from_chars(raw.data() + (is_hex ? 3 : 2), limit, code, is_hex ? 16 : 10).ptr;
  const bool is_line_end = (code == '\r' || code == '\n') && end != limit && *end == ';';
  return is_line_end ? static_cast<std::size_t>(end + 1 - raw.data()) : 0;
}

// The offset after the next line end, or the size of the text.
std::size_t after_line_end(std::string_view raw, std::size_t at, bool is_cdata) {
  for (; at < raw.size(); ++at) {
    if (const std::size_t size = size_of_line_end(raw.substr(at), is_cdata)) return at + size;
  }
  return raw.size();
}

}  // namespace

XmlFile::XmlFile(SourceFile source, std::string code_page)
    : source_(std::move(source)), code_page_(std::move(code_page)) {
  const std::string& text = source_.text;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
      line_starts_.push_back(at + 1);
  }
}

Result<XmlFile> XmlFile::parse(const std::string& path, std::string_view bytes,
                               std::string_view root_name, Problem damage,
                               std::string_view encoding) {
  const std::string code_page = code_page_of(bytes, encoding);
  Result<SourceFile> source = decode_source(path, bytes, code_page, Decoding::KeepBytes);
  if (!source) return source.diagnostics();
  XmlFile file(*std::move(source), code_page);

  const std::string& text = file.source_.text;
  if (const std::size_t marker = text.find("\n<<<<<<< "); marker != std::string::npos) {
    return diagnose(damage, "the file holds a merge conflict",
                    file.place_at(static_cast<std::ptrdiff_t>(marker + 1)));
  }
  const pugi::xml_parse_result parsed =
      file.document_->load_buffer(text.data(), text.size(), kParseOptions, pugi::encoding_utf8);
  if (!parsed) {
    return diagnose(damage,
                    "the file is not well-formed XML: " + ascii::lower(parsed.description()),
                    file.place_at(parsed.offset));
  }
  if (file.root().name() != root_name) {
    return diagnose(damage,
                    fmt::format("the AGS Editor starts this file with <{}>, not <{}>", root_name,
                                file.root().name()),
                    file.place_of(file.root()));
  }
  return file;
}

std::string_view XmlFile::declared_encoding() const { return encoding_in(*document_); }

Place XmlFile::place_at(std::ptrdiff_t offset) const {
  if (offset < 0) return {source_.path};
  return {source_.path, position_at(static_cast<std::size_t>(offset)).line};
}

FilePosition XmlFile::position_at(std::size_t offset) const {
  constexpr std::size_t kLongestCountedLine = 1000;  // The whole file may be one line.
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  const auto before = std::string_view{source_.text}.substr(next[-1], offset - next[-1]);
  return {static_cast<std::uint32_t>(next - line_starts_.begin()),
          before.size() <= kLongestCountedLine ? 1 + utf8::count_characters(before) : 0};
}

// pugixml gives one character for each line end of the raw text, so the two are read in step.
XmlFile::Lines XmlFile::lines_of(pugi::xml_node element) const {
  Lines lines;
  char previous = '\0';
  for (const pugi::xml_node piece : element) {
    const bool is_cdata = piece.type() == pugi::node_cdata;
    auto at = static_cast<std::size_t>(std::max<std::ptrdiff_t>(piece.offset_debug(), 0));
    for (const char c : std::string_view(piece.value())) {
      const std::size_t here = at;
      if (c == '\r' || c == '\n') at = after_line_end(source_.text, at, is_cdata);
      if (std::exchange(previous, c) == '\r' && c == '\n') continue;
      if (lines.text.empty() || lines.text.back() == '\n') {
        // Entities would shift the columns.
        const FilePosition start = position_at(here);
        lines.starts.push_back({start.line, is_cdata ? start.column : 0});
      }
      lines.text += c == '\r' ? '\n' : c;
    }
  }
  if (lines.starts.empty() && !element.empty()) lines.starts.push_back({place_of(element).line});
  return lines;
}

std::vector<pugi::xml_node> items_of(pugi::xml_node list, std::string_view name) {
  std::vector<pugi::xml_node> items;
  std::vector<pugi::xml_node> pending;  // Last first. Recursion would let a file use up the stack.
  const auto open = [&](pugi::xml_node folder) {
    const pugi::xml_node subfolders = folder.child("SubFolders");
    for (pugi::xml_node child = folder.last_child(); !child.empty();
         child = child.previous_sibling()) {
      if (child != subfolders) pending.push_back(child);
    }
    if (!subfolders.empty()) pending.push_back(subfolders);
  };

  open(list);
  while (!pending.empty()) {
    const pugi::xml_node node = pending.back();
    pending.pop_back();
    if (node.name() == name) {
      items.push_back(node);
    } else {
      open(node);
    }
  }
  return items;
}

std::string text_of(pugi::xml_node parent, const char* name) {
  std::string text;
  for (const pugi::xml_node piece : parent.child(name)) text += piece.value();
  return text;
}

std::string control_type(std::string_view element) {
  if (element == "GUITextWindowEdge") return "Button";
  if (element == "GUIInventory") return "InvWindow";
  return std::string(element.starts_with("GUI") ? element.substr(3) : element);
}

std::string script_name_of(pugi::xml_node item) {
  const char* element = item.child("ScriptName").empty() ? "Name" : "ScriptName";
  return std::string(ascii::trim(text_of(item, element)));
}

}  // namespace ccs::project
