// A delegate is an ordinary managed object of two words, so that cycles through it are collected:
// an index into this table, and the handle of its method's object. Script can overwrite both, so
// each call checks them.
//
// The table names functions, and never keeps a module alive. An entry finds its function again
// whenever the module or the binding that it last saw has gone.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>

#include "ccscript/raw.h"
#include "vm/core/environment.h"

namespace ccs {

class BindingContext;

// The function of a delegate, in the terms in which a save has it.
struct DelegateTarget {
  static constexpr std::uint32_t kGone = ~0U;  // No module has this id.

  std::optional<std::uint32_t> module;  // Nothing for a function of the host's.
  std::string module_name;
  std::string function;
  std::string signature;  // Empty if the module has no sctoc.
};

// "void(Event, int)", or empty if the module has no sctoc.
std::string signature_of(const Function& function);

class Delegates {
 public:
  // Offers the functions that compiled delegates import.
  explicit Delegates(BindingContext& context);
  Delegates(const Delegates&) = delete;
  Delegates& operator=(const Delegates&) = delete;

  // For the first word of a delegate. Null if it is no index.
  const DelegateTarget* find(Word index) const;
  // Whether the function exists is only asked when it is called.
  Word index_of(const DelegateTarget& target);
  bool is_gone(const DelegateTarget& target) const;
  // Whether a call of the delegate would be the error "stale-delegate".
  bool is_stale(Address delegate);

  // For a host function that is being unbound, whose place among the natives will be used again.
  void forget_native(std::uint32_t native);

  Address make_with(Word index, Address object) const;
  bool is_delegate(Address object) const;
  Word index_in(Address delegate) const;
  Address object_in(Address delegate) const;
  bool are_equal(Address a, Address b) const;

  // From the host, whose first argument is the delegate. These throw Error.
  Word call(std::span<const Word> arguments);
  detail::RawProgress start(std::span<const Word> arguments, std::uint64_t handles);

 private:
  struct Entry {
    DelegateTarget target;
    std::shared_ptr<const raw::Lifetime> lifetime{};  // The rest is good for as long as this is.
    Word code = 0;                                    // What the linker gives for the function.
    const Function* function = nullptr;               // Null for the host's.
    Symbol symbol{};                                  // Only for the host's.
  };
  struct Callee {
    const Function* function;  // One of these two is null.
    const Native* native;
    Address object;
  };

  Address make(Word code, Address object);
  Word index_of_code(Word code);
  Word enter_host_function(Word code);
  void attach(Entry& entry, const Function& function);
  void attach(Entry& entry, const Symbol& symbol, Word code);
  void resolve(Entry& entry);
  Callee open(Address delegate, std::size_t argument_count);
  Callee open_for_host(std::span<const Word> arguments);
  Word call_native(const Callee& callee, std::span<const Word> arguments) const;

  BindingContext& context_;
  Environment& env_;
  std::deque<Entry> entries_;
  std::map<std::tuple<std::optional<std::uint32_t>, std::string, std::string>, Word> by_target_;
  std::unordered_map<Word, Word> by_code_;  // A hint: the ids of functions are used again.
};

}  // namespace ccs
