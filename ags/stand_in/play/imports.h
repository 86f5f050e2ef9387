// Binds whatever a script wants of AGS's engine, by the signature that its import has. So nothing
// here knows a function of the API.
#pragma once

#include <array>
#include <set>

#include "ags/stand_in/play/program.h"
#include "support/symbol_name.h"

namespace ccs::stand_in {

// The type of a variable such as `game`. Any other name is given back.
std::string_view struct_of(std::string_view owner);

struct CallMade {
  std::string owner;
  ThingPtr self;
  std::vector<Value> arguments;
};

// A result that a script has used, and that may differ in AGS.
struct Guess {
  std::string name;
  Place place;
};

// It must outlive the calls of the engine.
class Imports {
 public:
  Imports(World& world, const Program& program) : world_(world), program_(program) {}

  // What a script defines is not bound, so it takes the stand-in's place.
  void note_exports(Script& script);
  // Also leaves only the names in the script's imports, which makes it fit to link.
  void bind(Script& script);

  // False for what a script or the library defines. Takes a name such as "File::Open".
  bool can_record(std::string_view function) const {
    return !exported_.contains(function) && !left_alone_.contains(function);
  }

  // The latest calls of each function or setter, by its name without the struct's.
  ByName<std::deque<CallMade>> calls;
  static constexpr std::size_t kMostCalls = 10'000;  // For each name.
  bool records_calls = false;
  std::vector<Guess> guesses;  // Each name once, the earliest first.

 private:
  struct Export {
    std::string script;
    std::optional<Arity> arity;
  };

  // The lines with calls of one import.
  struct Uses {
    std::set<std::uint32_t> with_result{}, without_result{};
    bool has_guessed = false;
  };

  struct Accessor {
    Member member;
    Uses uses{};
  };

  struct Field {
    std::string name;
    std::uint32_t offset;
    bool is_array;
    std::array<std::optional<Accessor>, 2> accessors{};  // Without an index, and with one.
  };

  void note_uses(const Script& script);
  void note_guess(const Member& member, Uses& uses);
  void bind_call(const bundle::External& external);
  void bind_access(const bundle::External& external, const Script& script);
  void bind_adapter(const bundle::External& external);
  void bind_counting(const bundle::External& external);
  void supply(const bundle::External& external, raw::Signature signature,
              std::function<raw::Word(raw::Word, std::span<const raw::Word>)> function);
  std::vector<Value> take_arguments(const bundle::External& external,
                                    std::span<const raw::Word> words);
  Value run(const Member& member, Thing& self, const std::vector<Value>& arguments,
            const ForeignType& result_type, Uses& uses);
  // Of a variable that is an object, or an array of them. Nothing if the game has no such one.
  std::optional<Thing*> find_variable(const bundle::External& external, raw::Word offset) const;
  // For a variable of the engine's that a script defines.
  raw::Word access_in_script(const bundle::External& external, std::span<const raw::Word> words);
  raw::Word access(const bundle::External& external, std::vector<Field>& fields,
                   std::span<const raw::Word> words);

  World& world_;
  const Program& program_;
  ByName<Export> exported_;  // By its bare name.
  std::set<std::string, std::less<>> bound_;
  std::set<std::string, std::less<>> left_alone_;  // Their bare names.
  ByName<Uses> uses_;
};

}  // namespace ccs::stand_in
