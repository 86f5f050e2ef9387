#include "runtime/saves/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <concepts>
#include <istream>
#include <tuple>
#include <type_traits>

#include "ccscript/object_file.h"

namespace ccs::saves {
namespace {

// As in PNG, this shows a transfer that has changed line ends or dropped the eighth bit.
constexpr std::string_view kSignature =
    "\x89"
    "CCS\r\n\x1A\n";

struct Header {
  std::array<char, kSignature.size()> signature;
  std::uint32_t version;
  std::uint32_t size;  // Of the whole save.
  std::uint32_t objects;
  std::uint32_t tables;
};
static_assert(sizeof(Header) == kHeaderSize);

using Checksum = std::uint64_t;

// What each record is made of, in the order of the file.

template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

auto members(Is<Layout::Field> auto& x) { return std::tie(x.name, x.offset, x.layout); }
auto members(Is<Layout> auto& x) {
  return std::tie(x.kind, x.size, x.name, x.module, x.location, x.signature, x.ancestors, x.fields,
                  x.element, x.count);
}
auto members(Is<SavedModule> auto& x) { return std::tie(x.name, x.fingerprint, x.has_names); }
auto members(Is<SavedVariable> auto& x) {
  return std::tie(x.module, x.name, x.layout, x.offset, x.position);
}
auto members(Is<ObjectType> auto& x) {
  return std::tie(x.kind, x.layout, x.nesting, x.is_typed, x.lineage);
}
auto members(Is<Callee> auto& x) {
  return std::tie(x.module, x.module_name, x.function, x.signature);
}
auto members(Is<Use> auto& x) { return std::tie(x.variable, x.function, x.layout); }
auto members(Is<SavedFunction> auto& x) {
  return std::tie(x.module, x.name, x.index, x.code_hash, x.uses);
}
auto members(Is<SavedFrame> auto& x) {
  return std::tie(x.function, x.instruction, x.line, x.words);
}
auto members(Is<Relocation> auto& x) {
  return std::tie(x.frame, x.place, x.variable, x.object, x.offset);
}
auto members(Is<SavedTask> auto& x) {
  return std::tie(x.id, x.is_preempted, x.awaited, x.handle_arguments, x.stack, x.frames,
                  x.relocations);
}
// The layouts come before these.
auto members(Is<Snapshot> auto& x) {
  return std::tie(x.modules, x.variables, x.types, x.callees, x.functions, x.tasks, x.last_task,
                  x.random_state, x.permanent, x.host_objects, x.host_bytes);
}

auto members(Is<Layout::Enumerator> auto& x) { return std::tie(x.name, x.value, x.is_alias); }
auto members(Is<SavedConstant> auto& x) { return std::tie(x.layout, x.value); }
auto members(Is<Schedule::Wait> auto& x) { return std::tie(x.task, x.frames_left); }

// What version 2 has added at the end of some records. For version 1, these keep their defaults.

auto later_members(Is<Layout> auto& x) {
  return std::tie(x.enumerators, x.is_used_as_number, x.size_enumerator);
}
auto later_members(Is<SavedVariable> auto& x) { return std::tie(x.is_constant); }
auto later_members(Is<ObjectType> auto& x) { return std::tie(x.candidates); }
auto later_members(Is<SavedFunction> auto& x) {
  return std::tie(x.hash_without_constants, x.constants);
}
auto later_members(Is<Snapshot> auto& x) { return std::tie(x.waits, x.unlinked); }

template <typename T, typename Visit>
void for_each_member(T& record, std::uint32_t version, Visit visit) {
  const auto visit_all = [&](auto&... member) { (visit(member), ...); };
  std::apply(visit_all, members(record));
  if constexpr (requires { later_members(record); }) {
    if (version > 1) std::apply(visit_all, later_members(record));
  }
}

// The types of an unlinked module are stored as an object that has nothing else.
std::string object_with(const Rtti& rtti) {
  Script script;
  script.rtti = rtti;
  return write_object(script);
}

std::shared_ptr<const Rtti> rtti_in(std::string_view object) {
  if (object.empty()) return nullptr;
  Result<Script> script = read_object(object, "");
  std::optional<Rtti> rtti = script ? std::move(script->rtti) : std::nullopt;
  if (!rtti) fail_as_damaged("the types of an unlinked module make no sense");
  return std::make_shared<const Rtti>(*std::move(rtti));
}

template <typename T>
concept List = requires {
  typename T::value_type;
};
template <typename T>
concept ByteList = List<T> && sizeof(typename T::value_type) == 1;

template <typename T>
void write(Buffer& buffer, const T& value) {
  if constexpr (std::same_as<T, bool>) {
    buffer.put(to_word(value));
  } else if constexpr (std::same_as<T, UnlinkedRtti::value_type>) {
    write(buffer, value != nullptr ? object_with(*value) : "");
  } else if constexpr (std::is_scalar_v<T>) {
    write_unaligned(buffer.extend(sizeof value), value);
  } else if constexpr (ByteList<T>) {
    buffer.put(static_cast<Word>(value.size()));
    std::ranges::copy(value, buffer.extend(value.size()));
  } else if constexpr (List<T>) {
    buffer.put(static_cast<Word>(value.size()));
    for (const auto& item : value) write(buffer, item);
  } else {
    for_each_member(value, kFormatVersion, [&](const auto& member) { write(buffer, member); });
  }
}

// A list grows as its items are read, so a false count asks for no memory.
template <typename T>
void read(SaveReader& reader, std::uint32_t version, T& value) {
  if constexpr (std::same_as<T, bool>) {
    value = reader.word() != 0;
  } else if constexpr (std::same_as<T, UnlinkedRtti::value_type>) {
    value = rtti_in(as_text(reader.text_after_length()));
  } else if constexpr (std::is_scalar_v<T>) {
    value = reader.value<T>();
  } else if constexpr (ByteList<T>) {
    const ByteSpan bytes = reader.text_after_length();
    value.assign(bytes.begin(), bytes.end());
  } else if constexpr (List<T>) {
    for (Word count = reader.word(); count > 0; --count)
      read(reader, version, value.emplace_back());
  } else {
    for_each_member(value, version, [&](auto& member) { read(reader, version, member); });
  }
}

// Says how many it got. Memory is asked for only as the bytes arrive.
std::size_t read_up_to(std::istream& stream, std::size_t size, Buffer& buffer) {
  constexpr std::size_t kChunk = 1 << 20;
  while (buffer.size() < size) {
    const std::size_t start = buffer.size();
    const std::size_t count = std::min(size - start, kChunk);
    stream.read(reinterpret_cast<char*>(buffer.extend(count)), static_cast<std::streamsize>(count));
    if (!stream) return start + static_cast<std::size_t>(stream.gcount());
  }
  return size;
}

Header read_whole_save(std::istream& stream, Buffer& buffer) {
  std::size_t size = read_up_to(stream, sizeof(Header), buffer);
  const std::string_view start =
      as_text(buffer.bytes()).substr(0, std::min(size, kSignature.size()));
  if (size == 0 || !kSignature.starts_with(start)) {
    throw_error(Problem::NotASave,
                size == 0 ? "this is not a save: it is empty" : "this is not a save");
  }
  if (size < sizeof(Header)) {
    throw_error(Problem::TruncatedSave, "the save is truncated: it ends within its header");
  }
  const auto header = read_unaligned<Header>(buffer.at(0));
  if (header.version > kFormatVersion) {
    throw_error(
        Problem::NewerSave,
        fmt::format("the save is from a newer release: it has format version {}, and this release "
                    "reads up to {}",
                    header.version, kFormatVersion));
  }
  expect(header.version != 0 && sizeof header <= header.objects &&
             header.objects <= header.tables &&
             header.tables + std::uint64_t{sizeof(Checksum)} <= header.size &&
             header.size < Buffer::kLargest,
         "its header makes no sense");
  size = read_up_to(stream, header.size, buffer);
  if (size < header.size) {
    throw_error(Problem::TruncatedSave,
                fmt::format("the save is truncated: it has {} of its {} bytes", size, header.size));
  }
  const ByteSpan checked = buffer.bytes().first(size - sizeof(Checksum));
  expect(hash_of(checked) == read_unaligned<Checksum>(buffer.at(checked.size())),
         "its checksum is wrong");
  return header;
}

bool holds_only_handles(const Layouts& layouts, LayoutId id) {
  return id == LayoutId::AnyHandle ||
         (layouts[id].is(Layout::Kind::FixedArray) && layouts[id].element == LayoutId::AnyHandle);
}

bool has_sound_fields(const Layouts& layouts, const Layout& layout) {
  std::uint64_t end = 0;
  for (const Layout::Field& field : layout.fields) {
    if (!layouts.contains(field.layout) || field.offset < end) return false;
    if (layout.is(Layout::Kind::Opaque) && !holds_only_handles(layouts, field.layout)) return false;
    end = field.offset + std::uint64_t{layouts[field.layout].size};
  }
  return end <= layout.size;
}

bool is_sound(const Layouts& layouts, const Layout& layout) {
  using enum Layout::Kind;
  if (!layout.is(Struct) && !layout.is(Opaque) && !layout.fields.empty()) return false;
  if (!layout.is(FixedArray) && layout.count != 0) return false;
  if (!layout.is(FixedArray) && !layout.is_handle() && layout.element != LayoutId{}) return false;
  if (layout.is_enum() && (!layout.is(Integer) || layout.size != kWordSize)) return false;
  switch (layout.kind) {
    case Integer: return layout.size == 1 || layout.size == 2 || layout.size == kWordSize;
    case Float:
    case Pointer:
    case DynamicArray: return layout.size == kWordSize;
    case Text: return true;
    case Struct:
    case Opaque: return has_sound_fields(layouts, layout);
    case FixedArray:
      return layouts.contains(layout.element) &&
             std::uint64_t{layouts[layout.element].size} * layout.count == layout.size;
  }
  return false;
}

void read_layouts(SaveReader& reader, std::uint32_t version, Layouts& layouts) {
  using enum Layout::Kind;
  for (Word count = reader.word(); count > 0; --count) {
    Layout layout;
    read(reader, version, layout);
    layout.may_be_float_truth = version == 1 && layout.is(Integer) && layout.size == kWordSize;
    expect(is_sound(layouts, layout), "a type contradicts itself");
    expect(layouts[layouts.add(std::move(layout))].depth <= Layouts::kDeepest,
           "types nest too deep");
  }
  for (Word i = 1; i < layouts.size(); ++i) {
    const Layout& handle = layouts[LayoutId{i}];
    if (!handle.is_handle() || handle.element == LayoutId::AnyHandle) continue;
    expect(layouts.contains(handle.element), "a pointer leads to no type");
    const Layout& element = layouts[handle.element];
    expect(handle.is(Pointer) ? element.is(Struct)
                              : !element.is(DynamicArray) && !element.is(FixedArray),
           "a pointer leads to the wrong kind of type");
  }
}

void check_tables(const Snapshot& snapshot, const Header& header) {
  const Layouts& layouts = snapshot.layouts;
  std::uint64_t end = sizeof header;
  for (const SavedVariable& variable : snapshot.variables) {
    expect((variable.module == kHost || variable.module < snapshot.modules.size()) &&
               layouts.contains(variable.layout) && variable.position == end,
           "a variable makes no sense");
    end += layouts[variable.layout].size;
  }
  expect(end == header.objects, "the values of the variables have the wrong size");
  const auto is_layout = [&](LayoutId id) { return layouts.contains(id); };
  for (const ObjectType& type : snapshot.types) {
    expect(type.kind <= ObjectType::Kind::ExcludedEntity && layouts.contains(type.layout) &&
               std::ranges::all_of(type.candidates, is_layout) &&
               std::max<std::size_t>(type.nesting, type.lineage.size()) <= Layouts::kDeepest,
           "a type of objects makes no sense");
  }
  const auto is_known = [&](const Use& use) {
    return layouts.contains(use.layout) &&
           (use.variable == kNone || use.variable < snapshot.variables.size());
  };
  for (const SavedFunction& function : snapshot.functions) {
    expect(function.module < snapshot.modules.size() &&
               std::ranges::all_of(function.uses, is_known) &&
               std::ranges::all_of(function.constants, is_layout, &SavedConstant::layout),
           "a function makes no sense");
  }
  TaskId previous = TaskId::None;
  const auto is_whole = [&](const SavedFrame& frame) {
    return frame.function < snapshot.functions.size() && frame.words.size() >= kRegisterCount;
  };
  for (const SavedTask& task : snapshot.tasks) {
    expect(std::exchange(previous, task.id) < task.id && !task.frames.empty() &&
               task.awaited >= ValueKind::None && task.awaited <= ValueKind::Handle &&
               std::ranges::all_of(task.frames, is_whole),
           "a task makes no sense");
  }
  expect(previous <= snapshot.last_task && number_of(snapshot.last_task) >> 63 == 0,
         "a task has an id that was never given out");
}

// Any number of losses can mention one name, so a long one would multiply.
void check_names(const Snapshot& snapshot) {
  const auto check = [](const std::string& name) {
    constexpr std::size_t kLongest = 8192;
    expect(name.size() <= kLongest, "a name is far too long");
  };
  std::ranges::for_each(snapshot.modules, check, &SavedModule::name);
  std::ranges::for_each(snapshot.variables, check, &SavedVariable::name);
  std::ranges::for_each(snapshot.functions, check, &SavedFunction::name);
  for (const ObjectType& type : snapshot.types) std::ranges::for_each(type.lineage, check);
  for (Word i = 0; i < snapshot.layouts.size(); ++i) {
    const Layout& layout = snapshot.layouts[LayoutId{i}];
    check(layout.name);
    std::ranges::for_each(layout.enumerators, check, &Layout::Enumerator::name);
  }
}

void find_records(Snapshot& snapshot, const Header& header) {
  SaveReader reader(snapshot.data.bytes().subspan(header.objects, header.tables - header.objects));
  snapshot.records.reserve(reader.rest().size() / ObjectRecord::kHeadSize);
  while (!reader.rest().empty()) {
    snapshot.records.push_back(header.tables - static_cast<Word>(reader.rest().size()));
    expect(reader.word() < snapshot.types.size(), "an object has no type");
    reader.text_after_length();
  }
}

}  // namespace

ByteSpan encode(Snapshot& snapshot) {
  Buffer& data = snapshot.data;
  Header header{{}, kFormatVersion, 0, data.size(), data.size()};
  if (!snapshot.records.empty()) header.objects = snapshot.records.front();
  std::ranges::copy(kSignature, header.signature.begin());

  data.put(snapshot.layouts.size() - 1);
  for (Word i = 1; i < snapshot.layouts.size(); ++i) write(data, snapshot.layouts[LayoutId{i}]);
  write(data, snapshot);

  header.size = data.size() + Word{sizeof(Checksum)};
  write_unaligned(data.at(0), header);
  write(data, hash_of(data.bytes()));
  return data.bytes();
}

Snapshot decode(std::istream& stream) {
  Snapshot snapshot;
  const Header header = read_whole_save(stream, snapshot.data);
  SaveReader reader(
      snapshot.data.bytes().first(header.size - sizeof(Checksum)).subspan(header.tables));
  snapshot.version = header.version;
  read_layouts(reader, header.version, snapshot.layouts);
  read(reader, header.version, snapshot);
  expect(reader.rest().empty(), "something follows its tables");
  check_tables(snapshot, header);
  check_names(snapshot);
  find_records(snapshot, header);
  return snapshot;
}

}  // namespace ccs::saves
