// The script API of the mock: its header, and the C functions and variables behind that.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <span>

#include "tests/ags/plugin/mock_ags.h"

namespace ccs::test {

const char* const kMockApiHeader = R"(
enum bool { false = 0, true = 1 };
#define function int
#define RUN_DIALOG_RETURN -1
#define RUN_DIALOG_STOP_DIALOG -2
internalstring autoptr builtin managed struct String {
  import static String Format(const string format, ...);
  import int CompareTo(const string other, int style);
  import String Append(const string text);
  readonly import attribute int Length;
};
managed struct Point { int x, y; };
// As in older headers, Character, Mouse and File are not marked.
managed struct Character {
  import void Say(const string format, ...);
  import void SayAt(int x, int y, int width, const string text);
  import void SetAsPlayer();
  readonly import attribute int ID;
  int x;
  short inv[4];
  short frame;
  char on;
  char spare;
  char name[8];
};
builtin managed struct Dialog { readonly import attribute int ID; };
builtin managed struct InventoryItem { };
builtin managed struct Object { readonly import attribute int ID; };
builtin managed struct Button;
builtin managed struct GUIControl {
  readonly import attribute int ID;
  readonly import attribute Button* AsButton;
};
builtin managed struct Button extends GUIControl { };
builtin managed struct GUI { readonly import attribute GUIControl* Controls[]; };
builtin managed struct Overlay {
  import static Overlay* Create(const string text);
  readonly import attribute String Text;
};
builtin managed struct Poster extends Overlay { };
builtin managed struct Banner extends Overlay { };
builtin struct Game {
  import static bool ChangeTranslation(const string name);
  import static void ScanSaveSlots(int slots[]);
};
struct Mouse { readonly int x, y; };
builtin struct GameState { int score; int text_speed; };
builtin struct System {
  int gamma;
  import static void Log(int level, const string format, ...);
};
managed struct File {
  int reserved[2];
  import static File* Open();
  import int ReadRawBytes(char bytes[], int index, int count);
};
builtin managed struct WalkableArea { import static attribute float FaceDirectionRatio; };
struct ColorType { char r, g, b, filler; };
import Character* player;
import Mouse mouse;
import GameState game;
import System system;
import ColorType palette[4];

import void Display(const string format, ...);
import void AbortGame(const string format, ...);
import const string GetTranslation(const string text);
import void Wait(int frames);
import void QuitGame(int asks);
import void SaveGameSlot(int slot);
import void RestoreGameSlot(int slot);
import void NewRoom(int room);
import int RunAGSGame(const string file, int mode, int data);
import void SetGameOption(int option, int value);
import void DeleteSprite(int slot);
import void SetMouseCursor(int cursor);

import float Mix(int a, float b, int c, int d, int e, int f, int g, float h, int i, int j, float k, int l);
import float Scale(float number, int factor);
import bool IsOdd(int number);
import void ShowBool(bool value);
import int Negate(int number);
import String Repeat(String text, int times);
import int Double(int numbers[]);
import float[] Halves(int count);
import String[] Words();
import String Join(String words[]);
import Character*[] Cast();
import Point* Swap(Point* point);
import Point*[] Path();
import void Keep(Overlay* overlay);
import Overlay* Kept();
import Poster* KeptPoster();
import Banner* KeptBanner();
import WalkableArea* Area();
import void StrCopy(string to, const string from);
import void StrCat(string to, const string from);
import void GetName(string buffer);
import void SaveAtOnce(int slot);
import String Counts();
import void Fail();
import void Newer();
)";

const char* const kBoxPluginHeader = R"(
managed struct Box {
  int size;
  import static Box* Create(int size);
  import float Scale(float factor);
};
import String BoxLabel(String text);
)";

namespace api {
namespace {

using Word = std::intptr_t;
using Point = std::array<std::int32_t, 2>;

MockAgs& ags() { return MockAgs::running(); }
MockPool& pool() { return ags().pool; }
MockWorld& world() { return ags().world; }

template <typename Element>
void* new_numbers(const char* type, const std::vector<Element>& elements) {
  return pool().make(
      type, {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)},
      elements.size());
}

void* new_handles(const std::vector<void*>& objects) {
  std::vector<std::int32_t> handles;
  for (void* object : objects) {
    handles.push_back(object != nullptr ? pool().handle_of(object) : 0);
    if (object != nullptr) pool().retain(object);
  }
  return new_numbers("handles", handles);
}

void* new_text(const std::string& text) { return pool().make("String", text); }
void* new_point(int x, int y) { return new_numbers("Point", std::vector{x, y}); }
std::span<std::int32_t> words_in(std::int32_t* array) { return {array, pool().at(array).length}; }

// As a C++ bool comes back: only the lowest byte is set.
Word with_junk(bool value) { return value ? 0x77777701 : 0x77777700; }

// The result is not a managed object.
const char* translate(const char* text) {
  const auto found = world().translation.find(text);
  return found != world().translation.end() ? found->second.c_str() : text;
}

std::string fill(std::string_view format, std::va_list* arguments) {
  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      text += format[at];
      continue;
    }
    const std::size_t last = format.find_first_of("%dfs", at + 1);
    const std::string placeholder(format.substr(at, last + 1 - at));
    std::array<char, 400> part{'%'};
    const auto print = [&](auto value) {
      std::snprintf(part.data(), part.size(), placeholder.c_str(), value);
    };
    if (format[last] == 'd') print(va_arg(*arguments, int));
    if (format[last] == 'f') print(va_arg(*arguments, double));
    if (format[last] == 's') print(va_arg(*arguments, const char*));
    text += part.data();
    at = last;
  }
  return text;
}

// It measures the text, and then writes it without going back to the first argument.
std::string fill_twice(const char* format, std::va_list* arguments) {
  const std::size_t size = fill(translate(format), arguments).size();
  return fill(translate(format), arguments).substr(0, size);
}

void display(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  ags().say(fill_twice(format, &arguments));
  va_end(arguments);
}

void say(MockCharacter* speaker, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  ags().say(fmt::format("{} says {}", speaker->id, fill_twice(format, &arguments)));
  va_end(arguments);
}

void say_at(MockCharacter* /*speaker*/, int x, int y, int width, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  ags().say(fmt::format("{} {} {} {}", x, y, width, fill_twice(format, &arguments)));
  va_end(arguments);
}

// It does not translate, and takes the finished text for a format again.
void log_line(int level, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  fill(format, &arguments);
  const std::string text = fill(format, &arguments);
  ags().say(fmt::format("{} {}", level, fill(text, &arguments)));
  va_end(arguments);
}

int read_bytes(void* /*file*/, char* bytes, int index, int count) {
  const std::size_t length = pool().at(bytes).length;
  ags().say(fmt::format("an array of {}", length));
  if (index < 0 || static_cast<std::size_t>(index + count) > length) return 0;
  std::iota(bytes + index, bytes + index + count, 'a');
  return count;
}

int length_of_text(const char* text) {
  return static_cast<int>(std::ranges::count_if(std::string_view(text), [](char byte) {
    return !ags().options.is_utf8 || (byte & 0xC0) != 0x80;
  }));
}

// That of the game is UTF-8, and that of the translation a code page.
Word change_translation(const char* name) {
  ags().options.is_utf8 = *name == '\0';
  world().translation.clear();
  if (*name != '\0') world().translation = {{"coffee", "caf\xE9"}, {"%d of %s", "%d de %s"}};
  return with_junk(true);
}

void scan_save_slots(std::int32_t* slots) {
  pool().retain(slots);
  ags().after_script([slots] {
    std::iota(slots, slots + pool().at(slots).length, 7);
    pool().release(slots);
    ags().run_everywhere("on_event", {1, 0, 0, 0, 0});
  });
}

void wait(int frames) {
  ags().require_blocking();
  for (int i = 0; i < frames; ++i) ags().run_frame();
}

float mix(int a, float b, int c, int d, int e, int f, int g, float h, int i, int j, float k,
          int l) {
  ags().say(fmt::format("{} {} {} {} {} {} {} {} {} {} {} {}", a, b, c, d, e, f, g, h, i, j, k, l));
  return b + h + k;
}

void* repeat(const char* text, int times) {
  if (text == nullptr) return nullptr;
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return new_text(all);
}

int double_each(std::int32_t* numbers) {
  if (numbers == nullptr) return -1;
  for (std::int32_t& number : words_in(numbers)) number *= 2;
  return static_cast<int>(words_in(numbers).size());
}

void* halves(int count) {
  std::vector<float> numbers;
  for (int i = 0; i < count; ++i) numbers.push_back(static_cast<float>(i) / 2);
  return new_numbers("numbers", numbers);
}

void* join(std::int32_t* words) {
  std::string all;
  for (const std::int32_t handle : words_in(words))
    all += handle != 0 ? static_cast<const char*>(pool().object_with(handle)) : "-";
  return new_text(all);
}

void keep(void* overlay) {
  if (overlay != nullptr) pool().retain(overlay);
  if (void* old = std::exchange(world().kept, overlay)) pool().release(old);
}

float ratio_of(const void* area) { return area == &world().area ? world().ratio : 0; }
void set_ratio(const void* area, float ratio) { world().ratio = area == &world().area ? ratio : 0; }

void copy_name(char* name, const char* text) {
  std::snprintf(name, sizeof(CharacterFields::name), "%s", text);
  ags().say(fmt::format("renamed {}", name));
}

void copy_slot(int from, int to) {
  MockDisk& disk = ags().disk;
  if (!disk.files.contains(MockAgs::path_of_save(from))) return;
  disk.files[MockAgs::path_of_save(to)] = disk.files.at(MockAgs::path_of_save(from));
  disk.saves[to] = disk.saves[from];
}

void delete_slot(int slot) {
  ags().disk.files.erase(MockAgs::path_of_save(slot));
  ags().disk.saves.erase(slot);
}

using Addresses = std::map<std::string, void*>;

// Of a function, or of a lambda that captures nothing.
template <typename Function>
void* address(Function function) {
  return reinterpret_cast<void*>(+function);
}

const Addresses& own_functions() {
  const auto id_of = address([](MockWorld::Entity* entity) { return entity->id; });
  static const Addresses kFunctions = {
      {"String::get_Length", address(length_of_text)},
      {"Character::Say^101", address(say)},
      {"Character::SayAt^104", address(say_at)},
      {"System::Log^102", address(log_line)},
      // The mock's locale has the alphabet backwards.
      {"String::CompareTo^2",
       address([](const char* a, const char* b, int) { return std::strcmp(b, a); })},
      {"File::Open^0", address([] { return pool().make("File", "file"); })},
      {"File::ReadRawBytes^3", address(read_bytes)},
      {"File::Exists^1",
       address([](const char* path) { return ags().disk.files.contains(path) ? 1 : 0; })},
      {"Area", address([] { return &world().area; })},
      {"WalkableArea::get_FaceDirectionRatio", address(ratio_of)},
      {"WalkableArea::set_FaceDirectionRatio", address(set_ratio)},
      {"RunAGSGame", address([] { ags().quit("only AGS's VM can pass the name"); })},
      {"StrCopy", address(copy_name)},
      {"GetName", address([](char* buffer) { std::ranges::copy("Guybrush Threepwood", buffer); })},
      {"SaveAtOnce", address([](int slot) { ags().save(slot); })},
      {"CopySaveSlot", address(copy_slot)},
      {"DeleteSaveSlot", address(delete_slot)},
      {"MoveSaveSlot", address([](int from, int to) {
         copy_slot(from, to);
         delete_slot(from);
       })},
      {"Character::SetAsPlayer^0",
       address([](void* who) { world().player = pool().handle_of(who); })},
      {"Character::get_ID", address([](MockCharacter* who) { return who->id; })},
      {"Object::get_ID", id_of},
      {"GUIControl::get_ID", id_of},
      {"GUIControl::get_AsButton", address([](void* control) {
         if (control == &world().gui) ags().quit("a GUI is not a control");
         return control == &world().button ? control : nullptr;
       })},
      {"Game::get_GUICount", address([] { return 1; })},
      {"GUI::geti_Controls",
       address([](void*, int id) { return id == 0 ? &world().button : &world().label; })},
      {"Overlay::Create^1", address([](const char* text) { return pool().make("Overlay", text); })},
      {"Overlay::get_Text",
       address([](void* overlay) { return new_text(pool().at(overlay).bytes.data()); })},
      {"Game::ChangeTranslation^1", address(change_translation)},
      {"Game::ScanSaveSlots^1", address(scan_save_slots)},
      {"Game::IsPluginLoaded", address([](const char* name) {
         return with_junk(name == std::string("agsbox") &&
                          ags().options.box == MockOptions::Box::Loaded);
       })},
      {"Display", address(display)},
      {"GetTranslation", address(translate)},
      {"Wait", address(wait)},
      {"QuitGame", address([](int) { ags().quit("|thanks for playing"); })},
      {"SaveGameSlot", address([](int slot) { ags().after_script([slot] { ags().save(slot); }); })},
      {"RestoreGameSlot",
       address([](int slot) { ags().after_script([slot] { ags().restore(slot); }, true); })},
      {"NewRoom",
       address([](int room) { ags().after_script([room] { ags().enter_room(room); }, true); })},
      {"SetGameOption",
       address([](int option, int value) { ags().say(fmt::format("{}={:#x}", option, value)); })},
      {"DeleteSprite",
       address([](int slot, int hidden) { ags().say(fmt::format("{} {}", slot, hidden)); })},
      {"SetMouseCursor",
       address([](int id, int hidden) { ags().say(fmt::format("{} {}", id, hidden)); })},
      {"Mix", address(mix)},
      {"Scale", address([](float number, int by) { return number * static_cast<float>(by); })},
      {"IsOdd", address([](int number) { return with_junk(number % 2 != 0); })},
      {"ShowBool", address([](std::uint8_t value) { ags().say(std::to_string(value)); })},
      {"Negate", address([](int number) { return -number; })},
      {"Repeat", address(repeat)},
      {"Double", address(double_each)},
      {"Halves", address(halves)},
      {"Words", address([] {
         return new_handles({new_text("one"), nullptr, new_text("three")});
       })},
      {"Join", address(join)},
      {"Cast", address([] {
         return new_handles({&world().characters[1], world().characters.data()});
       })},
      {"Swap", address([](Point* point) { return new_point((*point)[1], (*point)[0]); })},
      {"Path", address([] {
         return new_handles({new_point(1, 2), new_point(3, 4)});
       })},
      {"Keep", address(keep)},
      {"Kept", address([] { return world().kept; })},
      {"KeptPoster", address([] { return world().kept; })},
      {"KeptBanner", address([] { return world().kept; })},
      {"Counts", address([] { return new_text(pool().counts()); })},
      {"Fail", address([] { ags().quit("!Fail: it was asked to"); })},
  };
  return kFunctions;
}

// A plugin's functions take and give every value as a word, and may keep a String.
const Addresses& box_functions() {
  static const Addresses kFunctions = {
      {"Box::Create^1", address([](int size) { return new_numbers("Box", std::vector{size}); })},
      {"Box::Scale^1", address([](const std::int32_t* box, std::uint32_t factor) {
         return std::bit_cast<std::uint32_t>(static_cast<float>(*box) *
                                             std::bit_cast<float>(factor));
       })},
      {"BoxLabel", address([](void* text) {
         return new_text(fmt::format("[{}]", pool().at(text).bytes.data()));
       })},
  };
  return kFunctions;
}

// AGS 3 gives the object itself, and AGS 4 a handle.
void* entity_called(const std::string& name, void* object) {
  if (!ags().options.is_ags4) return object;
  auto& handles = world().handles[name];
  handles = {pool().handle_of(object), pool().handle_of(&world().characters[1])};
  return handles.data();
}

}  // namespace
}  // namespace api

void MockAgs::add_world() {
  world.characters[1].id = 1;
  world.player = pool.add_fixed("Character", world.characters.data());
  pool.add_fixed("Character", &world.characters[1]);
  for (auto& object : world.room_objects) pool.add_fixed("Object", &object);
  pool.add_fixed("WalkableArea", &world.area);
  pool.add_fixed("GUI", &world.gui);
  pool.add_fixed("Button", &world.button);
  pool.add_fixed("Label", &world.label);
}

void* MockAgs::address_of(const std::string& name) {
  if (api::own_functions().contains(name)) return api::own_functions().at(name);
  // Other plugins may start after ours.
  if (api::box_functions().contains(name) && options.box != MockOptions::Box::Missing && stubs) {
    if (options.box == MockOptions::Box::Loaded) return api::box_functions().at(name);
    return api::address([] { running().quit("only AGS's VM can call a placeholder"); });
  }
  const api::Addresses variables = {{"player", &world.player},
                                    {"mouse", &world.mouse},
                                    {"game", &world.game},
                                    {"system", &world.game},
                                    {"palette", &world.palette}};
  if (variables.contains(name)) return variables.at(name);
  api::Addresses entities = {{"character", world.characters.data()},
                             {"cEgo", world.characters.data()},
                             {"cBob", &world.characters[1]},
                             {"gui", &world.gui},
                             {"gMenu", &world.gui},
                             {"btnOk", &world.button}};
  // Each room has its own.
  if (room_ != 0) entities["oKey"] = &world.room_objects.at(room_ == 1 ? 0 : 1);
  return entities.contains(name)
             ? api::entity_called(name + std::to_string(room_), entities.at(name))
             : nullptr;
}

}  // namespace ccs::test
