#include "ags/project/xml_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "ccscript/source_text.h"
#include "support/ascii.h"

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

}  // namespace

Result<XmlFile> XmlFile::parse(const std::string& path, std::string_view bytes,
                               std::string_view root_name, Problem damage,
                               std::string_view encoding) {
  Result<SourceFile> source = decode_source(path, bytes, code_page_of(bytes, encoding));
  if (!source) return source.diagnostics();
  XmlFile file(*std::move(source));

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
  const auto before = std::string_view{source_.text}.substr(0, static_cast<std::size_t>(offset));
  return {source_.path, 1 + static_cast<std::uint32_t>(std::ranges::count(before, '\n'))};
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

std::string script_name_of(pugi::xml_node item) {
  const char* element = item.child("ScriptName").empty() ? "Name" : "ScriptName";
  return std::string(ascii::trim(text_of(item, element)));
}

}  // namespace ccs::project
