// ccs inspect: what a save, an object or a compiled game holds. Each is first described as JSON,
// and the text for people is written from that, so the two cannot disagree.
#include <fmt/core.h>

#include <sstream>
#include <utility>

#include "ccscript/object_file.h"
#include "ccscript/saves.h"
#include "support/json.h"
#include "support/os/files.h"
#include "support/wording.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/inspect/game_json.h"
#include "tools/ccs/inspect/object_json.h"
#include "tools/cli/compiling/loader.h"
#include "tools/cli/running/package_flags.h"
#include "tools/cli/running/package_session.h"

namespace ccs::tools {
namespace {

constexpr std::size_t kWidestValue = 100;  // A longer array or struct takes several lines.
constexpr std::size_t kShortestRun = 10;   // So many equal elements in a row are shown once.

// A name from a file must not move the cursor.
std::string plain(const Json& value) {
  const std::string text = json_text(value);
  return value.is_string() ? text.substr(1, text.size() - 2) : text;
}

template <typename Show>
std::string join(const Json& items, Show show) {
  std::string text;
  for (const Json& item : items) text += (text.empty() ? "" : ", ") + show(item);
  return text;
}

// A field, an element, or a run of equal elements.
struct ValuePart {
  std::string label;  // Shown only at the start of a line.
  std::string text;
};

// `depth` is the indentation of the line on which the value starts, in steps of two.
std::string show_nested(const Json& value, std::size_t depth);

std::vector<ValuePart> show_elements(const Json& array, std::size_t depth) {
  std::vector<ValuePart> parts;
  for (std::size_t first = 0, end = 0; first < array.size(); first = end) {
    const std::string text = show_nested(array[first], depth);
    end = first + 1;
    while (end < array.size() && array[end] == array[first]) ++end;
    if (end - first < kShortestRun) end = first + 1;
    parts.push_back({fmt::format("[{}] ", first),
                     end - first > 1 ? fmt::format("{} ({} times)", text, end - first) : text});
  }
  return parts;
}

std::string lay_out(const std::vector<ValuePart>& parts, std::size_t depth) {
  std::string text;
  for (const ValuePart& part : parts) (text += text.empty() ? "" : ", ") += part.text;
  if (text.size() <= kWidestValue) return text;

  text.clear();
  const std::string new_line = '\n' + std::string(2 * depth, ' ');
  for (std::size_t line_start = 0; const ValuePart& part : parts) {
    if (text.empty() || text.size() - line_start + part.text.size() > kWidestValue) {
      line_start = text.size();
      text += new_line + "  " + part.label;
    } else {
      text += ' ';
    }
    (text += part.text) += ',';
  }
  text.pop_back();
  return text + new_line;
}

std::string show_nested(const Json& value, std::size_t depth) {
  if (value.is_array()) return '[' + lay_out(show_elements(value, depth + 1), depth) + ']';
  if (!value.is_object()) return json_text(value);
  if (value.contains("#")) return '#' + json_text(value["#"]);
  if (value.contains("enum")) return plain(value["enum"]);
  std::vector<ValuePart> fields;
  for (const auto& field : value.items()) {
    fields.push_back({{}, plain(field.key()) + ": " + show_nested(field.value(), depth + 1)});
  }
  return '{' + lay_out(fields, depth) + '}';
}

std::string show_value(const Json& value) { return show_nested(value, 1); }

std::string show_declaration(const Json& item) {
  return plain(item["type"]) + ' ' + plain(item["name"]);
}

std::string show_variable(const Json& item) {
  return (item["name"] == "" ? "globals" : show_declaration(item)) + " = " +
         show_value(item["value"]);
}

template <typename Show>
void print_section(Console& console, std::string_view heading, const Json& items, Show show) {
  if (!items.empty()) console.print(fmt::format("\n{}\n", heading));
  for (const Json& item : items) console.print(fmt::format("  {}\n", show(item)));
}

constexpr std::string_view kNoNames = "no names, so a save restores only into the very same object";

void print_object(Console& console, const Json& all) {
  console.print(fmt::format("{} words of code, {} bytes of globals, {} bytes of literals\n",
                            plain(all["code_words"]), plain(all["global_bytes"]),
                            plain(all["literal_bytes"])));
  if (all["has_names"] == false) console.print(fmt::format("it has {}\n", kNoNames));
  for (const char* list : {"sections", "imports", "exports"})
    print_section(console, list, all[list], plain);
  print_section(console, "globals", all["globals"], show_declaration);
  print_section(console, "functions", all["functions"], [](const Json& function) {
    return fmt::format("{}({})", show_declaration(function),
                       join(function["parameters"], show_declaration));
  });
  print_section(console, "structs", all["structs"], [](const Json& type) {
    return fmt::format("{} {{{}}}", plain(type["name"]), join(type["fields"], show_declaration));
  });
}

void print_heading(Console& console, std::string_view name, const Json& all) {
  console.print(fmt::format("{}: {} of version {}, {} bytes\n", name, plain(all["kind"]),
                            plain(all["version"]), plain(all["size"])));
}

// Prints those that have a name or a handler, under a heading unless it has been printed already.
void print_elements(Console& console, std::string& heading, const Json& elements,
                    std::string_view indent = "  ") {
  const auto show_handler = [](const Json& handler) {
    return plain(handler["event"]) + ": " + plain(handler["function"]);
  };
  for (const Json& element : elements) {
    const std::string name = plain(element["name"]);
    const std::string handlers = join(element["handlers"], show_handler);
    if (name.empty() && handlers.empty() && !element.contains("controls")) continue;
    console.print(fmt::format("{}{}{} {}{}{}\n", std::exchange(heading, {}), indent,
                              plain(element["type"]), plain(element["id"]),
                              name.empty() ? "" : ' ' + name,
                              handlers.empty() ? "" : " {" + handlers + '}'));
    if (element.contains("controls")) print_elements(console, heading, element["controls"], "    ");
  }
}

// The fields that are numbers or texts come first, and the lists of elements last.
void print_game_data(Console& console, const Json& data) {
  for (const auto& field : data.items()) {
    const Json& value = field.value();
    if (!value.is_array() || value.empty() || !value.front().is_object()) {
      const std::string text = value.is_array() ? join(value, plain) : plain(value);
      if (!text.empty()) console.print(fmt::format("  {}: {}\n", field.key(), text));
    } else {
      std::string heading = fmt::format("\n{}\n", field.key());
      print_elements(console, heading, value);
    }
  }
}

void print_game(Console& console, const std::string& path, const Json& all) {
  console.print(fmt::format("{}: compiled {} with {}\n", path, plain(all["kind"]),
                            count_of(all["objects"].size(), "object")));
  if (all.contains("package")) {
    console.print(fmt::format("  package: version {}, {}\n", plain(all["package"]["version"]),
                              count_of(all["package"]["assets"].size(), "asset")));
  }
  if (all.contains("data")) print_game_data(console, all["data"]);
  if (std::string heading = "\nelements\n"; all.contains("elements")) {
    print_elements(console, heading, all["elements"]);
  }
  for (const Json& object : all["objects"]) {
    console.print("\n");
    print_heading(console, name_in_game(path, plain(object["name"])), object);
    print_object(console, object);
  }
}

// A save's objects are turned into their lines one by one, which takes a tenth of the memory.
Json parse_for_printing(const std::string& json) {
  const std::size_t first_line_end = json.find(",\n");
  if (first_line_end == std::string::npos) return Json::parse(json);
  Json all = Json::parse(json.substr(0, first_line_end) + '}');
  Json& lines = all["objects"] = Json::array();
  std::istringstream rest(json.substr(json.find('[', first_line_end) + 1));
  for (Json item; rest.peek() == '\n'; rest.ignore()) {
    rest >> item;
    lines.push_back(fmt::format("#{} {} = {}", plain(item["id"]), plain(item["type"]),
                                show_value(item["value"])));
  }
  return all;
}

void print_save(Console& console, const Json& all) {
  for (const Json& module : all["modules"]) {
    console.print(fmt::format("\nmodule {}{}\n", plain(module["name"]),
                              module["has_names"] == true ? "" : fmt::format(" ({})", kNoNames)));
    for (const Json& global : module["globals"])
      console.print(fmt::format("  {}\n", show_variable(global)));
  }
  print_section(console, "bound variables", all["bound_variables"], show_variable);
  print_section(console, "objects", all["objects"],
                [](const Json& line) { return line.get<std::string>(); });
  print_section(console, "objects of the host", all["host"]["objects"], show_value);
  print_section(console, "waiting scripts", all["tasks"], [](const Json& task) {
    return plain(task["id"]) + ": " + join(task["stack"], [](const Json& frame) {
             return fmt::format("in {} ({}:{})", plain(frame["function"]), plain(frame["module"]),
                                plain(frame["line"]));
           });
  });
}

class InspectCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", path_, "A save, an object, or a compiled game or room")->required();
    app.add_flag("--json", as_json_, "Print JSON");
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    if (is_game_or_folder(path_)) {
      const Json game = describe_game(path_, console);
      as_json_ ? console.print(json_text(game) + '\n') : print_game(console, path_, game);
      return ExitStatus::Success;
    }
    const std::string json =
        describe(console, console.take(read_file(path_), ExitStatus::BadInput));
    if (as_json_) {
      console.print(json);
      console.print("\n");
      return ExitStatus::Success;
    }
    const Json all = parse_for_printing(json);
    print_heading(console, path_, all);
    (all["kind"] == "save" ? print_save : print_object)(console, all);
    return ExitStatus::Success;
  }

 private:
  std::string describe(Console& console, const std::string& bytes) const {
    if (bytes.starts_with("SCOM")) {
      const Script script = console.take(read_object(bytes, path_), ExitStatus::BadInput);
      return json_text(describe_object(script, bytes.size()));
    }
    std::istringstream stream(bytes);
    Engine engine;
    PackageSession packages(engine, console, package_flags_.for_tool());
    Result<std::string> json = save_as_json(
        stream, [&](auto type, auto entity) { return packages.manager().inspect(type, entity); });
    if (json) return *std::move(json);
    Diagnostics errors = json.diagnostics();
    errors.front().place.file = path_;
    if (is(errors.front(), Problem::NotASave))
      errors.front().notes.push_back({"nor is it an object"});
    throw Failure{ExitStatus::BadInput, std::move(errors)};
  }

  std::string path_;
  bool as_json_ = false;
  PackageFlags package_flags_;
};

}  // namespace

const CommandInfo kInspectCommand = {"inspect", "Print what a save, an object or a game holds",
                                     make_command<InspectCommand>};

}  // namespace ccs::tools
