// An engine's state as plain data: what a save holds, and what a reload converts. It has no
// addresses but those within the script stack. docs/save-format.md gives its bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/tasks.h"
#include "runtime/engine/schedule.h"
#include "runtime/saves/bytes.h"
#include "runtime/saves/layout.h"
#include "runtime/saves/unlinked_types.h"
#include "vm/core/environment.h"

namespace ccs::saves {

inline constexpr std::uint32_t kNone = ~0U;

// Objects count from 1, and 0 is null. Saved bytes have these in place of handles.
using ObjectId = Word;

struct SavedModule {
  std::string name;
  std::uint64_t fingerprint = 0;
  bool has_names = false;
};

// A module without names has one, which is opaque.
struct SavedVariable {
  std::uint32_t module = 0;
  std::string name;
  LayoutId layout{};
  std::uint32_t offset = 0;    // In the module's globals.
  std::uint32_t position = 0;  // Of its value in the save.
  bool is_constant = false;    // See Global.
};

struct ObjectType {
  enum class Kind : std::uint32_t {
    Struct,
    Array,
    String,
    Table,  // A Dictionary or a Set.
    File,
    Delegate,
    Entity,
    FixedEntity,
    DeadEntity,
    ExcludedEntity,  // See exclude_from_saves.
  };

  Kind kind = Kind::Struct;
  LayoutId layout{};          // Of a struct, an element, or the fields of an entity.
  std::uint32_t nesting = 0;  // Of the arrays within an array.
  bool is_typed = false;      // The heap knows the type by name, as it does in dialect 4.
  // For a type that no module describes: see TypeTable::lineage_of.
  std::vector<std::string> lineage{};
  // For an object of dialect 3 that no variable leads to: the structs of its size, or the enums
  // that an array may hold.
  std::vector<LayoutId> candidates{};

  bool has_layout() const { return kind == Kind::Struct || kind == Kind::Array; }
  std::string spell(const Layouts& layouts) const {
    if (kind == Kind::Array) return layouts.spell(layout) + "[]";
    if (kind == Kind::Delegate) return "delegate";
    return kind == Kind::Struct && lineage.empty() ? layouts.spell(layout) : name();
  }

  static std::string_view name_in(std::string_view key) { return key.substr(key.rfind(':') + 1); }
  std::string name() const { return std::string(lineage.empty() ? "?" : name_in(lineage.front())); }
};

// What a delegate calls.
struct Callee {
  static constexpr std::uint32_t kUnlinked = kHost - 1;

  std::uint32_t module = 0;
  std::string module_name;
  std::string function;
  std::string signature;
};

// Something outside a function's code that the code relies on.
struct Use {
  std::uint32_t variable = kNone;  // The index of a global,
  std::string function{};          // or the name of a callee,
  LayoutId layout{};               // or just a type.
};

// An enum value that stands in a function's code.
struct SavedConstant {
  LayoutId layout{};
  std::int32_t value = 0;
};

struct SavedFunction {
  std::uint32_t module = 0;
  std::string name;
  std::uint32_t index = 0;  // Among the functions of its module.
  std::uint64_t code_hash = 0;
  std::vector<Use> uses{};
  // With these, a function is known again after its enums have been renumbered.
  std::uint64_t hash_without_constants = 0;
  std::vector<SavedConstant> constants{};
};

struct SavedFrame {
  std::uint32_t function = 0;
  std::uint32_t instruction = 0;  // Counted without those that only mark a place.
  std::uint32_t line = 0;         // Only to be shown.
  std::vector<Word> words{};      // The registers, and then the far arguments.
};

// A word of a task that holds an address.
struct Relocation {
  std::uint32_t frame = kNone;  // kNone for the stack,
  std::uint32_t place = 0;      // where this is an offset in bytes. Else it indexes `words`.
  std::uint32_t variable = kNone;
  ObjectId object = 0;       // Unless it points into a variable.
  std::uint32_t offset = 0;  // Within either.
};

struct SavedTask {
  TaskId id{};
  bool is_preempted = false;
  ValueKind awaited = ValueKind::None;
  std::uint64_t handle_arguments = 0;
  std::vector<std::uint8_t> stack{};
  std::vector<SavedFrame> frames{};
  std::vector<Relocation> relocations{};
};

struct ObjectRecord {
  static constexpr std::uint32_t kHeadSize = 2 * kWordSize;

  std::uint32_t type;
  ByteSpan body;
};

struct Snapshot {
  std::uint32_t object_count() const { return static_cast<std::uint32_t>(records.size()); }
  [[gnu::always_inline]] ObjectRecord record_of(ObjectId id) const {
    expect(id - 1 < records.size(), "a handle leads to no object");
    const std::uint8_t* head = data.at(records[id - 1]);
    return {read_unaligned<Word>(head),
            {head + ObjectRecord::kHeadSize, read_unaligned<Word>(head + kWordSize)}};
  }

  Buffer data;  // Room for the header, the values of the variables, and the objects' records.
  std::vector<std::uint32_t> records{};  // Where each begins.

  std::uint32_t version = 0;  // Of the save that it was read from.
  Layouts layouts{};
  std::vector<SavedModule> modules{};
  std::vector<SavedVariable> variables{};
  std::vector<ObjectType> types{};
  std::vector<Callee> callees{};
  std::vector<SavedFunction> functions{};
  std::vector<SavedTask> tasks{};
  TaskId last_task{};
  std::uint64_t random_state = 0;
  std::vector<ObjectId> permanent{};  // These are restored even if nothing leads to them.
  std::vector<ObjectId> host_objects{};
  std::string host_bytes{};
  std::vector<Schedule::Wait> waits{};
  UnlinkedRtti unlinked{};
};

// The bodies that are more than the object's own bytes. Reading one checks its sizes.

struct ArrayBody {
  ArrayBody(ByteSpan body, std::uint32_t stride) : length(SaveReader(body).word()) {
    elements = body.subspan(kWordSize);
    expect(std::uint64_t{length} * stride == elements.size() && as_int(length) >= 0,
           "an array has the wrong size");
  }

  std::uint32_t length;
  ByteSpan elements;
};

struct TableBody {
  explicit TableBody(ByteSpan body) {
    SaveReader reader(body);
    sort_style = as_int(reader.word());
    compare_style = as_int(reader.word());
    while (!reader.rest().empty()) {
      const ObjectId key = reader.word();
      entries.emplace_back(key, reader.word());
    }
  }

  std::int32_t sort_style;
  std::int32_t compare_style;
  std::vector<std::pair<ObjectId, ObjectId>> entries;  // A Set has no values.
};

struct DelegateBody {
  DelegateBody(ByteSpan body, const Snapshot& snapshot) {
    SaveReader reader(body);
    const Word index = reader.word();
    expect(index < snapshot.callees.size(), "a delegate has no function");
    callee = &snapshot.callees[index];
    object = reader.word();
  }

  const Callee* callee;
  ObjectId object;
};

struct EntityBody {
  EntityBody(ByteSpan body, std::uint32_t fields_size) {
    SaveReader reader(body);
    fields = reader.take(fields_size);
    ags_handle = reader.word();
    ags_references = reader.word();
    for (Word count = reader.word(); count > 0; --count) references.push_back(reader.word());
    bytes = as_text(reader.rest());
  }

  ByteSpan fields;
  Word ags_handle;  // These two are 0 unless it is an object of ags_compat.h.
  Word ags_references;
  std::vector<ObjectId> references;
  std::string_view bytes;  // The manager's, or the name of a fixed entity.
};

}  // namespace ccs::saves
