// The paths that scripts give to File, and what it reads back.
#include "tests/fuzz/targets.h"
#include "tests/harness/files.h"
#include "tests/harness/running.h"

namespace ccs::test::fuzz {
namespace {

// The first path also says in which order to read.
constexpr const char* kUsesFiles = R"(
  int main(String from, String to) {
    File* file = File.Open("$DATA$/given", eFileRead);
    char bytes[] = new char[5];
    for (int i = 0; i < from.Length; i++) {
      switch (from.Chars[i] & 7) {
        case 0: file.ReadStringBack(); break;
        case 1: file.ReadRawLineBack(); break;
        case 2: file.ReadInt(); break;
        case 3: file.ReadFloat(); break;
        case 4: file.ReadRawBytes(bytes, file.ReadRawChar(), file.ReadRawInt()); break;
        case 5: file.Seek(file.ReadRawInt(), file.ReadRawChar()); break;
      }
    }
    file = File.Open(from, eFileRead);
    if (file != null) Display("%s", file.ReadRawLineBack());
    file = File.Open(from, eFileAppend);
    if (file != null) file.WriteRawLine(File.ResolvePath(to));
    File.GetFileTime(to);
    File.GetFiles(to);
    File.Copy(from, to);
    File.Rename(to, from);
    return File.Delete(from);
  })";

bool use_files(std::string_view bytes) {
  static const std::array kScripts = {compile(kUsesFiles, Dialect::Ags3), compile(kUsesFiles)};
  std::vector<std::string> parts = parts_of(bytes);
  parts.resize(3);
  const TemporaryFolder folder;
  const std::string secret = folder.write("secret", "hidden");
  const std::string given = folder.write("game/given", parts[2]);
  folder.write("saves/Old/first.dat", "kept");

  EngineOptions options = tight_limits();
  options.text = parts[0].size() % 2 == 0 ? TextMode::Utf8 : TextMode::Bytes;
  options.library.install_folder = folder.path("game");
  options.library.save_game_folder = options.library.app_data_folder = folder.path("saves");
  bool has_seen_secret = false;
  options.display = [&](std::string_view text) { has_seen_secret |= text == "hidden"; };
  Engine engine(options);
  const Result<std::int32_t> deleted =
      engine.call(link_all(engine, {kScripts.at(parts[1].size() % 2)}), "main", parts[0], parts[1]);

  require(!has_seen_secret || parts[2].starts_with("hidden"), "nothing outside is read");
  std::vector<std::string> others = find_files(folder.path(), "");
  std::erase_if(others, [&](const auto& path) { return path.starts_with(folder.path("saves/")); });
  require(others == std::vector{given, secret} && read_text(given) == parts[2] &&
              read_text(secret) == "hidden",
          "only the writable folder is changed");
  return examine(deleted) && *deleted != 0;
}

Inputs file_seeds() {
  using namespace std::string_literals;
  return {"$SAVEGAMEDIR$/old/../new/a.txt\f$APPDATADIR$\\OLD\\first.dat\fI1234F1234one\r\ntwo\r",
          "$CONFIGFILE$\f$SAVEGAMEDIR$/Old/*.d?t\f\4\0\0\0xyz\0"s,
          "$APPDATADIR$/\xC3\x84/./b\f$INSTALLDIR$/given\f\xFF\xFF\xFF\x7F",
          "$DATA$/../secret\f../secret", "com1.txt\f/secret"};
}

}  // namespace

const Target kFile = {"file", use_files, file_seeds};

}  // namespace ccs::test::fuzz
