// A reference as one HTML page, with a list of its contents at the side.
#include <fmt/core.h>

#include <map>

#include "compiler/doc/prose.h"
#include "compiler/doc/reference.h"
#include "support/ascii.h"
#include "support/unicode_text.h"

namespace ccs::doc {
namespace {

constexpr std::string_view kStyleSheet = R"(
:root { color-scheme: light dark; --shade: #8882; --line: #8885; }
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 54rem; padding: 0 2rem 4rem; }
nav { padding: 1rem; font-size: 0.9rem; background: var(--shade); }
nav a { display: block; color: inherit; text-decoration: none; }
nav a:hover { text-decoration: underline; }
nav .h1 { margin-top: 0.8rem; font-size: 1.2rem; font-weight: bold; }
nav .h2 { margin-top: 0.6rem; font-weight: bold; }
nav .h3 { padding-left: 0.8rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--line); }
h3 { margin: 1.8rem 0 0.4rem; }
p, pre, dl { margin: 0.5rem 0; }
pre { padding: 0.5rem 0.8rem; white-space: pre-wrap; background: var(--shade); border-radius: 4px; }
code { font: 0.9rem ui-monospace, monospace; }
dd { margin: 0 0 0.4rem 1.5rem; }
@media screen and (min-width: 50rem) {
  nav { position: fixed; inset: 0 auto 0 0; width: 18rem; overflow-y: auto; }
  main { margin-left: 20rem; }
}
@media print { nav { display: none; } }
)";

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '&': escaped += "&amp;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string html_code(std::string_view code) { return "<code>" + html_text(code) + "</code>"; }

constexpr Markup kHtml = {html_text, html_code, "<br>\n"};

class HtmlPage {
 public:
  void add(const Reference& module) {
    title_ += (title_.empty() ? "" : ", ") + html_text(printable_line(module.info.name));
    add_heading(module.info.name, 1);
    add_paragraphs(describe(module, kHtml), "p");
    for (const Topic& section : module.sections) add_topic(section, 2);
  }

  std::string text() const {
    return fmt::format(
        "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>{}</title>\n<style>{}</style>\n</head>\n<body>\n<nav>\n{}</nav>\n"
        "<main>\n{}</main>\n</body>\n</html>\n",
        title_, kStyleSheet, contents_, body_);
  }

 private:
  // "Timer.Start", and "Timer.Start-2" if that is taken.
  std::string new_id(std::string_view name) {
    std::string id(name);
    for (char& c : id) c = ascii::is_word(c) || c == '.' ? c : '_';
    const int uses = ++ids_[id];
    return uses == 1 && !id.empty() ? id : fmt::format("{}-{}", id, uses);
  }

  void add_heading(std::string_view name, int level) {
    const std::string id = new_id(name);
    const std::string text = html_text(printable_line(name));
    // In the contents, a member is already below its type.
    const std::size_t start = level == 3 ? text.find('.') + 1 : 0;
    contents_ +=
        fmt::format("<a class=\"h{}\" href=\"#{}\">{}</a>\n", level, id, text.substr(start));
    body_ += fmt::format("<h{0} id=\"{1}\">{2}</h{0}>\n", level, id, text);
  }

  void add_paragraphs(const std::vector<std::string>& paragraphs, std::string_view tag) {
    for (const std::string& text : paragraphs) body_ += fmt::format("<{0}>{1}</{0}>\n", tag, text);
  }

  void add_topic(const Topic& topic, int level) {
    add_heading(topic.name, level);
    if (!topic.declaration.empty())
      add_paragraphs({html_code(printable(topic.declaration))}, "pre");
    add_paragraphs(describe(topic, kHtml), "p");
    if (!topic.values.empty()) body_ += "<dl>\n";
    for (const Topic& value : topic.values) {
      add_paragraphs({html_code(printable(value.declaration))}, "dt");
      add_paragraphs(describe(value, kHtml), "dd");
    }
    if (!topic.values.empty()) body_ += "</dl>\n";
    for (const Topic& member : topic.members) add_topic(member, level + 1);
  }

  std::string title_;
  std::string contents_;
  std::string body_;
  std::map<std::string, int> ids_;
};

}  // namespace

std::string to_html(std::span<const Reference> modules) {
  HtmlPage page;
  for (const Reference& module : modules) page.add(module);
  return page.text();
}

}  // namespace ccs::doc
