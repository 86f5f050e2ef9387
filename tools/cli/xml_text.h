// A pugixml document as text.
#pragma once

#include <pugixml.hpp>
#include <string>

namespace ccs::tools {

// pugixml escapes markup, but lets through what XML forbids. Give it plain_text() only.
inline std::string xml_text(pugi::xml_document& document) {
  struct Writer final : pugi::xml_writer {
    void write(const void* data, std::size_t size) override {
      text.append(static_cast<const char*>(data), size);
    }
    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  } writer;
  document.save(writer, "  ", pugi::format_indent | pugi::format_no_declaration);
  return std::move(writer.text);
}

}  // namespace ccs::tools
