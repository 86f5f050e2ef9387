// The Editor's XML files: Game.agf, and the data.xml of each room in AGS 4.
#pragma once

#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "ags/project/game.h"
#include "ccscript/compiler.h"
#include "support/diagnostics.h"

namespace ccs::project {

class XmlFile {
 public:
  // Fails with `damage` unless the bytes are well-formed XML whose root is called `root_name`.
  // `encoding` is for a file that names none. It is decoded with Decoding::KeepBytes. Bytes that
  // are not UTF-8 stay in the texts of a Unicode file, and the compiler reports those that reach a
  // script.
  static Result<XmlFile> parse(const std::string& path, std::string_view bytes,
                               std::string_view root_name, Problem damage,
                               std::string_view encoding = {});

  pugi::xml_node root() const { return document_->document_element(); }
  // What the XML declaration names, if anything.
  std::string_view declared_encoding() const;
  // What it was decoded from, if that is not Unicode.
  const std::string& code_page() const { return code_page_; }
  Place place_of(pugi::xml_node node) const { return place_at(node.offset_debug()); }

  struct Lines {
    std::string text;  // With \n for each line end, however that was written.
    std::vector<FilePosition> starts;
  };
  // All the text of an element, and where each of its lines is in the file.
  Lines lines_of(pugi::xml_node element) const;

 private:
  XmlFile(SourceFile source, std::string code_page);
  Place place_at(std::ptrdiff_t offset) const;
  FilePosition position_at(std::size_t offset) const;

  SourceFile source_;
  std::string code_page_;
  std::vector<std::size_t> line_starts_{0};
  std::unique_ptr<pugi::xml_document> document_ = std::make_unique<pugi::xml_document>();
};

// The elements called `name` in a list that may be a tree of folders, in the Editor's order: a
// folder's subfolders first, then its own items.
std::vector<pugi::xml_node> items_of(pugi::xml_node list, std::string_view name);

// All the text of the child element with this name, in however many pieces it was written.
std::string text_of(pugi::xml_node parent, const char* name);

// What scripts call the type of a control that has this element.
std::string control_type(std::string_view element);

// AGS 4.0.0.33 writes ScriptName where older Editors wrote Name.
std::string script_name_of(pugi::xml_node item);

}  // namespace ccs::project
