// Shows a save by its own layouts, with no engine. docs/save-format.md lists the keys.
#include <fmt/core.h>

#include <cmath>

#include "ccscript/saves.h"
#include "runtime/saves/conversion.h"
#include "runtime/saves/format.h"
#include "support/diagnostics.h"
#include "support/json.h"

namespace ccs {
namespace saves {
namespace {

using Kind = ObjectType::Kind;

// A longer String is listed once, among the objects, however many handles lead to it.
constexpr std::size_t kLongestInPlace = 200;

// A save states a name or a type once, and its JSON repeats them for every value. So the work is
// counted, in about the bytes of memory that it takes, and must be in proportion to the save.
constexpr std::size_t kWorkForAnySave = std::size_t{64} << 20;
constexpr std::size_t kWorkPerByte = 256;
constexpr std::size_t kWorkPerValue = 16;
constexpr std::size_t kWorkPerField = 48;
// A JSON object looks for each new key among those that it has.
constexpr std::size_t kKeysPerUnitOfWork = 16;

std::string hexadecimal(ByteSpan bytes) {
  std::string text;
  for (const std::uint8_t byte : bytes) text += fmt::format("{:02x}", byte);
  return text;
}

Json json_number(const Layout& layout, const std::uint8_t* place) {
  const double number = load_number(layout, place);
  if (!layout.is(Layout::Kind::Float)) return static_cast<std::int32_t>(number);
  std::string shortest = fmt::format("{}", static_cast<float>(number));
  if (!std::isfinite(number)) return shortest;
  return Json::parse(shortest).get<double>();
}

class Describer {
 public:
  Describer(const Snapshot& snapshot, const DescribeEntity& describe_entity)
      : snapshot_(snapshot),
        layouts_(snapshot.layouts),
        describe_entity_(describe_entity),
        work_left_(kWorkForAnySave + kWorkPerByte * snapshot.data.size()) {}

  // There may be millions of objects, so they become text one by one.
  std::string describe() {
    std::string text = json_text(all_but_objects());
    text.back() = ',';
    text += "\n\"objects\":[";
    for (ObjectId id = 1; id <= snapshot_.object_count(); ++id) {
      if (is_shown_in_place(snapshot_.record_of(id))) continue;
      text += text.back() == '[' ? "\n" : ",\n";
      text += json_text(object(id));
    }
    text += "]}";
    return text;
  }

 private:
  void spend(std::size_t work) {
    if (work > work_left_) {
      throw_error(Problem::SaveTooIntricate,
                  "the save's names are too long, or its types too intricate, to show each value");
    }
    work_left_ -= work;
  }

  // For text that the save has only once.
  std::string_view repeat(std::string_view text) {
    spend(text.size());
    return text;
  }

  Json all_but_objects() {
    Json all;
    all["kind"] = "save";
    all["version"] = snapshot_.version;
    all["size"] = snapshot_.data.size();
    Json modules = Json::array();
    for (const SavedModule& module : snapshot_.modules) {
      modules.push_back(
          {{"name", module.name}, {"has_names", module.has_names}, {"globals", Json::array()}});
    }
    Json bound = Json::array();
    for (const SavedVariable& variable : snapshot_.variables) {
      (variable.module == kHost ? bound : modules[variable.module]["globals"])
          .push_back({{"name", variable.name},
                      {"type", repeat(layouts_.spell(variable.layout))},
                      {"value", value(variable.layout, snapshot_.data.at(variable.position))}});
    }
    all["modules"] = std::move(modules);
    all["bound_variables"] = std::move(bound);
    Json& tasks = all["tasks"] = Json::array();
    for (const SavedTask& saved : snapshot_.tasks) tasks.push_back(task(saved));
    all["random_state"] = fmt::format("{:016x}", snapshot_.random_state);
    all["host"] = {{"size", snapshot_.host_bytes.size()},
                   {"objects", handles(snapshot_.host_objects)}};
    return all;
  }

  bool is_shown_in_place(ObjectRecord record) const {
    return snapshot_.types[record.type].kind == Kind::String &&
           record.body.size() <= kLongestInPlace;
  }

  Json handle(ObjectId id) {
    if (id == 0) return nullptr;
    const ObjectRecord record = snapshot_.record_of(id);
    return is_shown_in_place(record) ? Json(repeat(as_text(record.body))) : Json{{"#", id}};
  }

  Json handles(const std::vector<ObjectId>& ids) {
    Json list = Json::array();
    for (const ObjectId id : ids) list.push_back(handle(id));
    return list;
  }

  Json elements(LayoutId element, std::uint32_t count, const std::uint8_t* place) {
    const std::size_t stride = layouts_[element].size;
    Json list = Json::array();
    for (std::size_t i = 0; i < count && stride != 0; ++i)
      list.push_back(value(element, place + i * stride));
    return list;
  }

  Json value(LayoutId id, const std::uint8_t* place) {
    spend(kWorkPerValue);
    const Layout& layout = layouts_[id];
    if (layout.is_enum()) return enum_value(id, read_unaligned<std::int32_t>(place));
    if (layout.is_number()) return json_number(layout, place);
    if (layout.is_handle()) return handle(read_unaligned<Word>(place));
    if (layout.is(Layout::Kind::FixedArray)) return elements(layout.element, layout.count, place);
    const ByteSpan bytes(place, layout.size);
    if (layout.is(Layout::Kind::Text)) return as_text(bytes).substr(0, as_text(bytes).find('\0'));
    return layout.is(Layout::Kind::Opaque) ? opaque(layout, bytes) : fields(layout, place);
  }

  Json enum_value(LayoutId id, std::int32_t number) {
    const std::string_view name = layouts_.name_of_value(id, number);
    if (name.empty()) return number;
    if (name == "true" || name == "false") return name == "true";
    spend(kWorkPerField);
    return {{"enum", repeat(name)}, {"number", number}};
  }

  Json fields(const Layout& layout, const std::uint8_t* place) {
    Json::object_t all;
    all.reserve(layout.fields.size());  // Growing would copy the values, with all that they hold.
    for (const Layout::Field& field : layout.fields) {
      spend(kWorkPerField + field.name.size() + all.size() / kKeysPerUnitOfWork);
      if (layouts_[field.layout].size != 0)
        all.emplace(field.name, value(field.layout, place + field.offset));
    }
    return all;
  }

  Json opaque(const Layout& layout, ByteSpan bytes) {
    Json pointers = Json::array();
    for (const Layout::Field& field : layout.fields)
      pointers.push_back({field.offset, value(field.layout, bytes.data() + field.offset)});
    return {{"bytes", repeat(hexadecimal(bytes))}, {"pointers", std::move(pointers)}};
  }

  Json object(ObjectId id) {
    const auto [index, body] = snapshot_.record_of(id);
    const ObjectType& type = snapshot_.types[index];
    return {{"id", id}, {"type", repeat(type.spell(layouts_))}, {"value", contents(type, body)}};
  }

  Json contents(const ObjectType& type, ByteSpan body) {
    SaveReader reader(body);
    switch (type.kind) {
      case Kind::Struct: return value(type.layout, reader.take(layouts_[type.layout].size).data());
      case Kind::Array: {
        const ArrayBody array(body, layouts_[type.layout].size);
        return elements(type.layout, array.length, array.elements.data());
      }
      case Kind::String: return as_text(body);
      case Kind::Table: return table(TableBody(body));
      case Kind::File: return {{"is_open", reader.word() != 0}, {"path", as_text(reader.rest())}};
      case Kind::Delegate: {
        const DelegateBody delegate(body, snapshot_);
        return {{"function", repeat(delegate.callee->function)},
                {"module", repeat(delegate.callee->module_name)},
                {"object", handle(delegate.object)}};
      }
      case Kind::DeadEntity: return "destroyed";
      case Kind::ExcludedEntity: return "not saved";
      default: return entity(type, EntityBody(body, layouts_[type.layout].size));
    }
  }

  Json table(const TableBody& body) {
    Json entries = Json::array();
    for (const auto& [key, value] : body.entries) {
      entries.push_back(value != 0 ? Json::array({handle(key), handle(value)}) : handle(key));
    }
    return entries;
  }

  Json entity(const ObjectType& type, const EntityBody& body) {
    Json parts = Json::object();
    if (type.kind == Kind::FixedEntity) {
      parts["name"] = body.bytes;
    } else if (const auto words =
                   describe_entity_ ? describe_entity_(type.name(), body.bytes) : std::nullopt) {
      parts["description"] = *words;
    } else {
      parts["bytes"] = hexadecimal(
          {reinterpret_cast<const std::uint8_t*>(body.bytes.data()), body.bytes.size()});
    }
    if (!body.fields.empty()) parts["fields"] = value(type.layout, body.fields.data());
    if (!body.references.empty()) parts["references"] = handles(body.references);
    return parts;
  }

  Json task(const SavedTask& saved) {
    Json stack = Json::array();
    for (auto frame = saved.frames.rbegin(); frame != saved.frames.rend(); ++frame) {
      const SavedFunction& function = snapshot_.functions[frame->function];
      stack.push_back({{"function", repeat(function.name)},
                       {"module", repeat(snapshot_.modules[function.module].name)},
                       {"line", frame->line}});
    }
    return {{"id", number_of(saved.id)},
            {"is_preempted", saved.is_preempted},
            {"stack", std::move(stack)}};
  }

  const Snapshot& snapshot_;
  const Layouts& layouts_;
  const DescribeEntity& describe_entity_;
  std::size_t work_left_;
};

}  // namespace
}  // namespace saves

Result<std::string> save_as_json(std::istream& stream, const DescribeEntity& describe_entity) {
  return as_result([&] {
    const saves::Snapshot snapshot = saves::decode(stream);
    return saves::Describer(snapshot, describe_entity).describe();
  });
}

}  // namespace ccs
