#include <fmt/core.h>

#include <algorithm>

#include "ags/project/generated_code.h"
#include "ags/project/source_tokens.h"
#include "ags/stand_in/play/testing.h"

namespace ccs::stand_in {
namespace {

// The compiler picks among those of one name by the types of the arguments.
constexpr std::string_view kPlayMembers = R"(_tryimport static void Frames(int count = 1);
_tryimport static void EnterRoom(int room, int x = 31998, int y = 31998);
_tryimport static void Give(InventoryItem* item);
_tryimport static void WalkTo(int x, int y);
_tryimport static void WalkTo(Region* target);
_tryimport static void Choose(int option);
_tryimport static void Choose(String text);
_tryimport static void PressKey(int key, int modifiers = 0);
_tryimport static void HoldKey(int key);
_tryimport static void ReleaseKey(int key);
_tryimport static void Type(String text);
_tryimport static void MoveMouse(int x, int y);
_tryimport static void ClickAt(int x, int y, int button = 1);
)";
constexpr std::string_view kForEachTarget = R"(_tryimport static void Look({0}* target);
_tryimport static void Talk({0}* target);
_tryimport static void Interact({0}* target, int mode = 2);
_tryimport static void Use(InventoryItem* item, {0}* target);
)";
constexpr std::string_view kForAllThatIsClicked = R"(_tryimport static void MoveMouse({0}* target);
_tryimport static void Click({0}* target, int button = 1);
)";

// Adds a header, less each line that has an error. Gives up if that is one of the first `needed`.
void add_lines(Compiler& compiler, const std::string& name, std::string_view text,
               std::size_t needed) {
  std::vector<std::string_view> lines = bundle::split(text, '\n');
  while (true) {
    SourceFile header{fmt::format("<{}>", name), "", '_' + name, {}, true};
    for (const std::string_view line : lines) header.text.append(line) += '\n';
    Compiler extended = compiler;
    const Diagnostics diagnostics = extended.add_api_header(std::move(header));
    const Diagnostic* error = find_error(diagnostics);
    if (error == nullptr) {
      compiler = std::move(extended);
      return;
    }
    const std::size_t line = error->place.line;
    if (line <= needed || line > lines.size()) return;
    lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(line - 1));
  }
}

}  // namespace

std::string play_members() {
  std::string members(kPlayMembers);
  for (const char* type : {"Character", "Hotspot", "InventoryItem", "Object"}) {
    members += fmt::format(kForEachTarget, type) + fmt::format(kForAllThatIsClicked, type);
  }
  for (const char* type : {"GUI", "GUIControl"}) members += fmt::format(kForAllThatIsClicked, type);
  return members;
}

std::string_view assert_members() {
  return R"(_tryimport static void Said(String text);
_tryimport static void Said(Character* speaker, String text);
_tryimport static void NotSaid(String text);
_tryimport static void NotSaid(Character* speaker, String text);
import static void Called(...);
import static void NotCalled(...);
import static void InRoom(int room);
)";
}

void add_struct(Compiler& compiler, std::string_view name, std::string_view members) {
  add_lines(compiler, std::string(name), fmt::format("struct {} {{\n{}}};", name, members), 1);
}

void add_room_names(Compiler& compiler, const Program& program) {
  std::set<std::string_view> seen;
  std::string text;
  for (const auto& [number, setup] : program.setup.rooms) {
    for (const Part& part : setup.room.parts) {
      if (part.name.empty() || !seen.insert(part.name).second) continue;
      const bool is_pointer = program.options.dialect == Dialect::Ags4;
      text += fmt::format("import {}{} {};\n", part.type, is_pointer ? "*" : "", part.name);
    }
  }
  add_lines(compiler, "rooms", text, 0);
}

SourceFile open_api_header(SourceFile header, bool allows_new) {
  header.is_foreign = true;
  const std::string original = header.text;
  std::string_view rest = original;
  for (auto token = project::take_token(rest); !token.empty(); token = project::take_token(rest)) {
    bool goes = token == "readonly";
    if (std::string_view next = rest;
        token == "builtin" && project::take_token(next) == "managed") {
      project::take_token(next);
      const std::string_view name = project::take_token(next);
      goes = allows_new && !bundle::is_library_type(name) && name != "File" && name != "DateTime";
    }
    if (goes)
      std::fill_n(header.text.begin() + (token.data() - original.data()), token.size(), ' ');
  }
  return header;
}

Compiler compiler_for_tests(const Program& program, bool allows_new) {
  // The game has been compiled with these, so they have no errors.
  Compiler compiler(program.options);
  compiler.add_api_header(open_api_header(program.headers.front(), allows_new));
  for (std::size_t i = 1; i < program.headers.size(); ++i) compiler.add_header(program.headers[i]);
  return compiler;
}

}  // namespace ccs::stand_in
