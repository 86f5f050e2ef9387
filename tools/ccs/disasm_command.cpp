// ccs disasm: the tables and bytecode of objects, of a game's objects, or of compiled scripts.
#include "ccscript/engine.h"
#include "ccscript/object_file.h"
#include "tools/ccs/commands.h"
#include "tools/cli/compiling/loader.h"

namespace ccs::tools {
namespace {

class DisasmCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", files_, std::string(kFilesHelp) + ", or compiled games")->required();
    app.add_flag("--translated", translated_, "Link the files, and show what the interpreter runs");
    app.add_flag("--native", native_, "Link the files, and show the machine code of the JIT");
    flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    flags_.add_settings_near(files_);
    Loader loader(console, flags_);
    std::vector<Script> scripts = loader.load(files_, Loader::Games::Read);
    if (translated_ || native_) return list_translations(std::move(scripts), console);
    std::string_view separator;
    for (const Script& script : scripts) {
      console.print(std::exchange(separator, "\n"));
      console.print(disassemble(script, [&](std::string_view section) {
        return loader.find_source(script.name, section);
      }));
    }
    return ExitStatus::Success;
  }

 private:
  ExitStatus list_translations(std::vector<Script> scripts, Console& console) const {
    Engine engine;
    std::string_view separator;
    for (const ModuleId module :
         console.take(engine.link(std::move(scripts)), ExitStatus::BadInput)) {
      console.print(std::exchange(separator, "\n"));
      if (translated_) console.print(engine.list_translations(module));
      if (native_)
        console.print(console.take(engine.list_native_code(module), ExitStatus::BadInput));
    }
    return ExitStatus::Success;
  }

  std::vector<std::string> files_;
  bool translated_ = false;
  bool native_ = false;
  CompilerFlags flags_;
};

}  // namespace

const CommandInfo kDisasmCommand = {
    "disasm", "Print the bytecode of scripts and objects", make_command<DisasmCommand>,
    "An object's source lines are shown if its script lies beside it. A compiled game or\n"
    "room, or a game's folder, stands for all its objects."};

}  // namespace ccs::tools
