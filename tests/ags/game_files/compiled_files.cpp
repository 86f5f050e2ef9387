#include "tests/ags/game_files/compiled_files.h"

#include "ccscript/object_file.h"
#include "tests/ags/project/binary_files.h"

namespace ccs::test {
namespace {

using field::event_names;
using field::events;
using field::named_block;
using field::number;
using field::old_events;
using field::padded;
using field::with_length;
using field::with_nul;

// Bytes that a reader must skip. Taken for a count or a length, they are far too large.
std::string filler(std::size_t size) {
  std::string bytes(size, '\x77');
  return bytes;
}
std::string filler_words(std::size_t count) { return filler(4 * count); }

class GameDataWriter {
 public:
  explicit GameDataWriter(const GameDataSample& sample)
      : sample_(sample), version_(sample.version) {}

  std::string write() const {
    std::string bytes = header() + pictures() + (version_ > 32 ? handlers() : interactions());
    bytes += number(1) + with_length("SCOM") + filler(2);
    if (sample_.has_scripts) bytes += scripts();
    if (version_ <= 32) return bytes + filler(100);

    bytes += number(1, 2) + number(2, 2) + filler(4 + 2 * 28);     // A view.
    bytes += filler(758) + padded("cEgo", 20) + filler(2 + 1000);  // A character.
    bytes += with_length("A message") + old_dialogs() + guis();
    bytes += number(1) + number(1) + with_nul("agsblend.dll") + with_length("data");
    bytes += properties() + with_nul("VWALK") + with_nul("") + with_nul("iKey");
    if (!has_new_dialogs()) bytes += with_nul("dHello");
    if (version_ >= 41) {
      bytes += number(1) + filler(20) + number(1) + filler(4) + padded("aDoor", 30) + filler(34);
    }
    if (version_ >= 36) bytes += number(1) + number(1) + with_nul("The hall");
    return version_ > 50 ? bytes + extensions() + '\xFF' : bytes;
  }

 private:
  bool has_new_dialogs() const {
    return version_ >= 4000026 || (version_ >= 3060304 && version_ < 3990000);
  }
  bool has_event_names() const { return version_ >= 4000024; }
  bool has_old_guis() const { return version_ < 50; }

  std::string header() const {
    std::string bytes =
        "Adventure Creator Game File v2" + number(version_) + with_length("3.6.2.10");
    if (version_ >= 48) bytes += number(1) + with_length("capability");
    bytes += padded("Caf\xE9", 52) + number(1) + filler_words(42);  // It is a debug build.
    bytes += number(5) + number(0) + filler_words(4) + number(sample_.code_page) + filler_words(50);
    bytes += filler(1280) + number(1) + number(1) + filler_words(2) + number(2, 2) + filler(2);
    bytes += number(has_new_dialogs() ? 0 : 1) + filler_words(1) + number(3) + filler_words(4);
    bytes += number(4711) + filler_words(1) + number(2);
    bytes += version_ >= 43 ? number(8) + filler_words(2) : number(1);
    bytes += filler_words(19) + padded(filler(4), 2000) + filler_words(3);
    bytes += number(sample_.has_scripts ? 1 : 0);
    return version_ > 32 ? bytes + padded("{guid}", 40) + filler(70) : bytes;
  }

  static std::string cursor(const std::string& name) {
    return filler(10) + padded(name, 10) + filler(4);
  }

  std::string pictures() const {
    std::size_t font = 2;
    if (version_ >= 48) font = version_ == 48 ? 6 : 10;
    if (version_ >= 50) font = 20;
    const std::string sprites =
        version_ >= 24 ? with_length(sample_object("Sprite")) : filler(6000);
    return filler(3 * font) + sprites + filler(2 * 68) + cursor("Walk to") + cursor("Look at t");
  }

  std::string handlers() const {
    if (version_ >= 3060200) return old_events({}) + old_events({});
    return old_events({"cEgo_Look", "", "", "", "cEgo_AnyClick"}) +
           old_events({"", "", "", "iKey_UseInv"});
  }

  static std::string interactions() {
    const auto command = [](bool has_list) { return filler(68) + number(has_list) + filler(4); };
    const std::string none = number(1) + number(0);
    return number(1) + number(2) + filler_words(2) + number(0) + filler(4) +  // One event of two.
           number(2) + filler(4) + command(true) + command(false) +           // Its commands.
           number(1) + filler(4) + command(false) + none + none + number(1) + filler(28);
  }

  std::string scripts() const {
    std::string bytes = sample_object("GlobalScript.asc");
    if (version_ > 37) bytes += sample_object("Dialog 0");
    if (version_ < 31) return bytes;
    bytes += number(sample_.modules.size());
    for (const std::string& module : sample_.modules) bytes += sample_object(module);
    return bytes;
  }

  std::string old_dialogs() const {
    if (has_new_dialogs()) return "";
    const std::string dialog = filler(4686) + number(5, 2) + number(2) + filler(4);
    return version_ > 37 ? dialog : dialog + filler(5) + with_length("@1") + with_length("Hello");
  }

  std::string words(std::size_t count, std::size_t more_if_old) const {
    return filler_words(count + (has_old_guis() ? more_if_old : 0));
  }
  std::string text(std::size_t old_size) const {
    return has_old_guis() ? filler(old_size) : with_length("Text");
  }
  std::string control(const std::string& name, const std::string& handler = "") const {
    return number(1) + words(6, 1) + with_nul(name) +
           old_events({has_event_names() ? "" : handler});
  }

  // One GUI, whose controls are in the opposite order of their types.
  std::string guis() const {
    const bool is_fixed = version_ < 45;
    const std::string handler = has_event_names() ? "" : "gMenu_Click";
    std::string bytes = number(0xCAFEBEEF) + number(is_fixed ? 115 : has_old_guis() ? 118 : 119);
    bytes += number(1) + words(0, 1);
    bytes += is_fixed ? padded("gMenu", 16) + padded(handler, 20)
                      : with_length("gMenu") + with_length(handler);
    bytes += words(4, 1) + number(6) + words(10, 11) + filler_words(is_fixed ? 30 : 0);
    for (std::uint32_t type = 6; type > 0; --type) bytes += number(type << 16);
    bytes += filler_words(is_fixed ? 24 : 0);

    bytes += control("btnOk", "btnOk_Click") + words(9, 3) + text(50) + words(1, 1);
    bytes += control("lblTitle") + with_length("Text") + words(3, 0);
    bytes += control("invMain") + words(3, 1);
    bytes += control("sldVolume") + words(6, 1);
    bytes += control("txtName") + text(200) + words(3, 0);
    bytes += control("lstSaves", "picked") + number(1) + words(3, 6) + number(4) + words(2, 1);
    return bytes + with_nul("An item") + filler(has_old_guis() ? 2 : 0);
  }

  std::string properties() const {
    const bool is_old = version_ < 47;
    const std::string text = is_old ? with_nul("Text") : with_length("Text");
    const std::string start = number(is_old ? 1 : 2) + number(1);
    const std::string values = start + text + text;
    return start + text + (is_old ? text + text + filler(4) : filler(4) + text + text) + values +
           values + values;
  }

  std::string extensions() const {
    std::string bytes = named_block("v360_fonts", filler(72));
    const std::string text = with_length("Text");
    if (version_ >= 3060114) {
      bytes += named_block("v361_objnames", with_length("Caf\xE9 II") + text + number(1) +
                                                with_length("cEgoWithAVeryLongScriptName") + text +
                                                number(2) + text + text + number(2) + text + text +
                                                number(1) + with_length("aDoor") + text);
    }
    if (version_ >= 3060200) bytes += handlers_with_scripts();
    if (has_new_dialogs()) {
      const std::string option = text + filler_words(4);
      bytes += named_block("v363_dialogsnew", number(1) + with_length("dHello") + filler_words(4) +
                                                  number(2) + option + option);
    }
    return has_event_names() ? bytes + named_block("v400_eventtables", event_tables()) : bytes;
  }

  std::string handlers_with_scripts() const {
    using Functions = std::vector<std::string>;
    const bool by_cursor = has_event_names();
    const Functions character = by_cursor ? Functions{"", "cEgo_Look"}
                                          : Functions{"cEgo_Look", "", "", "", "cEgo_AnyClick"};
    Functions item(by_cursor ? 4 : 3);
    item.emplace_back("iKey_UseInv");
    const std::string tables = number(1) + events("Cast.asc", character) + number(2) +
                               events("", {}) + events("", item) + number(1) +
                               with_length("Menus.asc");
    if (version_ < 3060203) return named_block("v362_interevents", tables);
    std::string names = with_length("GlobalScript.asc") + with_length("__DialogScripts.asc") +
                        number(sample_.modules.size());
    for (const std::string& module : sample_.modules) names += with_length(module);
    return named_block("v362_interevent2", names + tables);
  }

  static std::string event_tables() {
    const std::string none = event_names({}) + number(1) + events("", {});
    const auto one = [](const std::string& event, const std::string& function) {
      return event_names({"OnOther", event}) + number(1) + events("", {"", function});
    };
    return one("OnAnyClick", "cEgo_AnyClick") + event_names({}) + number(2) + events("", {}) +
           events("", {}) + one("OnClick", "gMenu_Click") + one("OnClick", "btnOk_Click") + none +
           none + none + none + one("OnSelectionChanged", "picked");
  }

  const GameDataSample& sample_;
  std::uint32_t version_;
};

std::string scrambled_name(std::string name) {
  const std::string key = "My\x01\xDE\x04Jibzle";
  for (std::size_t i = 0; i < name.size(); ++i) name[i] = static_cast<char>(name[i] + key[i % 11]);
  return name;
}

std::string scrambled_index(std::string index) {
  constexpr std::uint32_t kSeed = 12345;
  std::uint32_t state = kSeed + 9338638;
  for (char& byte : index) {
    state = state * 214013 + 2531011;
    byte = static_cast<char>(byte + static_cast<int>(state >> 16 & 0x7FFF));
  }
  return number(kSeed) + index;
}

std::string stored_name(int version, const std::string& name) {
  if (version == 10) return padded(name, 25);
  if (version < 20) return scrambled_name(padded(name, 25));
  if (version > 20) return with_nul(name);
  return number(5 * (name.size() + 1), 2) + scrambled_name(with_nul(name));
}

// The main file's assets start at `first_offset`.
std::string split_index(int version, const std::vector<AssetSample>& assets,
                        const std::vector<std::string>& part_names, std::size_t first_offset) {
  const auto part_name = [&](const std::string& name) {
    return version < 20 ? padded(name, 20) : with_nul(name);
  };
  std::string index = number(part_names.size() + 1) + part_name("old.ags");
  for (const std::string& name : part_names) index += part_name(name);
  index += number(assets.size());

  std::vector<std::size_t> ends(part_names.size() + 1, 7);
  ends[0] = first_offset;
  std::string offsets, sizes, parts;
  for (const auto& [name, bytes, part] : assets) {
    index += stored_name(version, name);
    if (version == 30)
      index += number(part, 1) + number(ends.at(part), 8) + number(bytes.size(), 8);
    offsets += number(ends.at(part));
    sizes += number(bytes.size());
    parts += number(part, 1);
    ends.at(part) += bytes.size();
  }
  if (version == 30) return number(0) + index;
  index += offsets + sizes + parts;
  return version == 21 ? scrambled_index(index) : index;
}

std::string one_file_index(const std::vector<AssetSample>& assets) {
  constexpr char kShift = 20;
  std::string names, sizes;
  for (const AssetSample& asset : assets) {
    std::string name = asset.name;
    for (char& c : name) c = static_cast<char>(c + kShift);
    names += padded(name, 13);
    sizes += number(asset.bytes.size());
  }
  return kShift + filler(1) + number(assets.size(), 2) + filler(13) + names + sizes +
         filler(2 * assets.size());
}

}  // namespace

std::string sample_object(const std::string& source) {
  Script script;
  script.version = kAgs3ObjectVersion;
  script.code = {36, 1, 5};
  script.strings = with_nul("SCOMZ") + number(0) + with_nul("In " + source);
  if (!source.empty()) script.sections = {{"Header.ash", 0}, {source, 0}};
  return write_object(script);
}

std::string sample_room(std::uint32_t format) {
  RoomExtras extras{sample_object("room1.asc")};
  if (format < 4000024) {
    extras.handlers = {{"Room", {"", "", "", "", "first"}},
                       {"Hotspot 1", {"", "", "", "use", "", "any"}},
                       {"Object 0", {"look"}},
                       {"Region 1", {"", "", "off"}}};
  } else {
    const std::string none = events("", {});
    extras.handlers = {{"Hotspot 1", {"", "", "", "", "use"}}, {"Object 0", {"", "look"}}};
    extras.blocks =
        named_block("v400_eventtables",
                    event_names({"OnFirstTimeEnter"}) + events("room1.asc", {"first"}) +
                        event_names({"OnAnyClick"}) + number(2) + none + events("", {"any"}) +
                        event_names({}) + number(1) + none + event_names({"OnWalksOff"}) +
                        number(2) + none + events("", {"off"}));
  }
  return room_file(format, {"oKey"}, {"", "hDoor"}, extras);
}

std::string game_data_file(const GameDataSample& sample) { return GameDataWriter(sample).write(); }

std::vector<std::string> package_parts(int version, const std::vector<AssetSample>& assets,
                                       const std::vector<std::string>& part_names) {
  const std::string start = "CLIB\x1A" + number(static_cast<std::uint64_t>(version), 1);
  std::vector<std::string> files;
  for (std::size_t part = 0; part <= part_names.size(); ++part) {
    files.push_back(start + number(part, 1));
  }
  if (version == 6) {
    files[0] = start + one_file_index(assets);
  } else {
    const std::size_t size = files[0].size() + split_index(version, assets, part_names, 0).size();
    files[0] += split_index(version, assets, part_names, size);
  }
  for (const AssetSample& asset : assets) files.at(asset.part) += asset.bytes;
  return files;
}

std::string package_file(const std::vector<AssetSample>& assets, int version) {
  return package_parts(version, assets, {}).front();
}

std::string sample_package(int version) {
  return package_file({{"acsprset.spr", sample_object("Sprite")},
                       {"game28.dta", game_data_file()},
                       {"Room7.crm", sample_room()}},
                      version);
}

std::string program_with(const std::string& package) {
  std::string program = padded("MZ", 60) + number(64) + padded("PE", 40) + "CLIB\x1A SCOM";
  if (package.empty()) return program;
  return program + package + number(program.size(), package.at(5) == 30 ? 8 : 4) +
         "CLIB\1\2\3\4SIGE";
}

}  // namespace ccs::test
