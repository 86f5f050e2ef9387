// ccs unpack: the script objects of a compiled game, as files.
#include <fmt/core.h>

#include "ccscript/compiled_game.h"
#include "support/os/files.h"
#include "support/wording.h"
#include "tools/ccs/build/game_folders.h"
#include "tools/ccs/commands.h"

namespace ccs::tools {
namespace {

class UnpackCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("GAME", game_,
                   "A .ags, .exe, game28.dta, ac2game.dta or .crm, or a game's folder")
        ->required();
    app.add_option("-o,--output", output_, "Where to write the objects")
        ->type_name("DIR")
        ->required();
  }

  ExitStatus run(Console& console) override {
    if (output_.empty() || output_ == "-") throw bad_call("-o takes the name of a folder");
    if (const auto danger = find_danger_to_editors_game(output_, ""))
      throw Failure{ExitStatus::BadInput, {*danger}};
    const CompiledGame game = console.take(open_compiled_game(game_), ExitStatus::BadInput);
    const GameScripts scripts = console.take(read_game_scripts(game), ExitStatus::BadInput);

    std::vector<NamedBytes> files;
    for (const PackedObject& object : scripts.objects) files.push_back({object.name, object.bytes});
    std::string list;
    if (scripts.modules) {
      for (const std::string& name : *scripts.modules) list += name + '\n';
      files.push_back({"ScriptModules.lst", list});
    }
    // The path may lead through folders that do not exist yet, and back.
    require_success(make_folders(output_));
    for (const NamedBytes& file : files) {
      const std::string path = fmt::format("{}/{}", output_, file.name);
      if (is_regular_file(path)) refuse_to_overwrite(game.files, path);
    }
    require_success(replace_files(output_, files));
    console.print(fmt::format("{} unpacked\n", count_of(scripts.objects.size(), "object")));
    return ExitStatus::Success;
  }

 private:
  std::string game_;
  std::string output_;
};

}  // namespace

const CommandInfo kUnpackCommand = {
    "unpack", "Write the script objects of a compiled game", make_command<UnpackCommand>,
    "Each object is written byte for byte, under the name that 'ccs build' would give it. If the\n"
    "game is damaged, nothing is written."};

}  // namespace ccs::tools
