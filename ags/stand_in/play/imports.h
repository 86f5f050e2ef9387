// Binds whatever a script wants of AGS's engine, by the signature that its import has. So nothing
// here knows a function of the API.
#pragma once

#include <set>

#include "ags/stand_in/play/program.h"
#include "support/symbol_name.h"

namespace ccs::stand_in {

struct CallMade {
  std::string owner;
  ThingPtr self;
  std::vector<Value> arguments;
};

// It must outlive the calls of the engine.
class Imports {
 public:
  Imports(World& world, const Program& program) : world_(world), program_(program) {}

  // What a script defines is not bound, so it takes the stand-in's place.
  void note_exports(Script& script);
  // Also leaves only the names in the script's imports, which makes it fit to link.
  void bind(Script& script);

  // The latest calls of each function or setter, by its name without the struct's.
  ByName<std::deque<CallMade>> calls;
  bool records_calls = false;
  // What has given a script a result that it uses, and that may differ in AGS; and where it first
  // did.
  ByName<Place> guesses;

 private:
  struct Export {
    std::string script;
    std::optional<Arity> arity;
  };

  struct Field {
    std::string name;
    std::uint32_t offset;
    bool is_array;
  };

  void bind_call(const bundle::External& external);
  void bind_access(const bundle::External& external, const Script& script);
  void bind_adapter(const bundle::External& external);
  void bind_counting(const bundle::External& external);
  void supply(const bundle::External& external, raw::Signature signature,
              std::function<raw::Word(raw::Word, std::span<const raw::Word>)> function);
  std::vector<Value> take_arguments(const bundle::External& external,
                                    std::span<const raw::Word> words);
  // `import` is the name that the result is used under.
  Value run(const Member& member, Thing& self, const std::vector<Value>& arguments,
            const bundle::External& import);
  // Of a variable that is an object, or an array of them. Nothing if the game has no such one.
  std::optional<Thing*> find_variable(const bundle::External& external, raw::Word offset) const;
  // For a variable of the engine's that a script defines.
  raw::Word access_in_script(const bundle::External& external, std::span<const raw::Word> words);
  raw::Word access(const bundle::External& external, const std::vector<Field>& fields,
                   std::span<const raw::Word> words);

  World& world_;
  const Program& program_;
  ByName<Export> exported_;  // By its bare name.
  std::set<std::string, std::less<>> bound_;
  std::set<std::string, std::less<>> used_;  // Those whose result is used, until they have guessed.
  ByName<Member> members_;
};

}  // namespace ccs::stand_in
