#include "debugger/values/values.h"

#include "debugger/refusal.h"

namespace ccs::debugger {
namespace {

Layout built_in(Layout::Kind kind, const char* name, std::uint32_t size = kWordSize) {
  return {.kind = kind, .size = size, .name = name, .module = saves::kHost};
}

std::string_view name_of(Sort sort) {
  if (sort == Sort::Integer) return "an int";
  if (sort == Sort::Float) return "a float";
  return sort == Sort::Text ? "a string" : "a pointer";
}

}  // namespace

Values::Values(FrameReader& frames)
    : reader(frames.values()),
      layouts_(frames.catalog().layouts()),
      env_(frames.catalog().engine_state().env),
      void_(layouts_.add(built_in(Layout::Kind::Opaque, "void", 0))),
      int_(layouts_.add(built_in(Layout::Kind::Integer, "int"))),
      short_(layouts_.add(built_in(Layout::Kind::Integer, "short", 2))),
      char_(layouts_.add(built_in(Layout::Kind::Integer, "char", 1))),
      bool_(layouts_.add(built_in(Layout::Kind::Integer, "bool"))),
      float_(layouts_.add(built_in(Layout::Kind::Float, "float"))) {
  layouts_[bool_].enumerators = {{"false", 0}, {"true", 1}};
}

TypedValue Values::text(std::string_view bytes) {
  return keep(reader.string_at(env_.strings.create(bytes)));
}

TypedValue Values::object(Address handle) {
  if (env_.strings.is_string(handle)) return keep(reader.string_at(handle));
  const TypeId type = env_.heap.header(handle).type;
  const bool is_array = env_.heap.is_object(handle) && env_.types.contains(type) &&
                        (type == TypeId::PlainArray || type == TypeId::HandleArray ||
                         env_.types[type].name.ends_with("[]"));
  return keep({is_array ? array_of(element_of(handle)) : LayoutId::AnyHandle, handle});
}

LayoutId Values::element_of(Address array) {
  const ObjectHeader header = env_.heap.header(array);
  const ManagedType& type = env_.types[header.type];
  if (!type.handles.empty()) {
    const bool holds_strings =
        header.length != 0 && env_.strings.is_string(env_.memory.load(array));
    return holds_strings ? reader.string_at(0).type : LayoutId::AnyHandle;
  }
  if (type.name == "float[]") return float_;
  const std::uint32_t size = header.length != 0 ? header.size / header.length : kWordSize;
  return size == 1 ? char_ : size == 2 ? short_ : int_;
}

LayoutId Values::array_of(LayoutId element) {
  const auto [entry, is_new] = arrays_.try_emplace(element);
  if (is_new) {
    entry->second = layouts_.add(
        {.kind = Layout::Kind::DynamicArray, .module = saves::kHost, .element = element});
  }
  return entry->second;
}

Sort Values::sort_of(const TypedValue& value) const {
  const Layout& layout = layout_of(value);
  if (layout.name == "void") return Sort::Void;
  if (layout.is_number()) return layout.is(Layout::Kind::Float) ? Sort::Float : Sort::Integer;
  if (layout.is(Layout::Kind::Text)) return Sort::Text;
  if (!layout.is_handle()) return Sort::Aggregate;
  const bool is_string =
      layout.is(Layout::Kind::Pointer) &&
      (layouts_[layout.element].name == "String" || env_.strings.is_string(value.word));
  return is_string ? Sort::Text : Sort::Pointer;
}

bool Values::is_true(const TypedValue& value) {
  const Sort sort = sort_of(value);
  if (sort == Sort::Void || sort == Sort::Aggregate)
    refuse("a value of type {} is neither true nor false", reader.spell_type(value));
  return sort == Sort::Float ? as_float(value.word) != 0 : value.word != 0;
}

std::vector<std::string> Values::lineage_of(const TypedValue& value) {
  if (sort_of(value) == Sort::Text) return {"String"};
  const Layout& body = layouts_[reader.body_of(value)];
  if (!body.is(Layout::Kind::Struct)) return {};
  std::vector<std::string> names = body.ancestors;
  names.insert(names.begin(), body.name);
  return names;
}

Word Values::convert(const TypedValue& value, Sort sort) {
  const Sort own = sort_of(value);
  const bool is_null = value.type == LayoutId::AnyHandle && value.word == 0;
  if (sort == Sort::Float && own == Sort::Integer)
    return to_word(static_cast<float>(as_int(value.word)));
  // An old-style string may lie on the stack of a waiting task, where no callee would find it.
  if (layout_of(value).is(Layout::Kind::Text) && (sort == Sort::Text || sort == Sort::Pointer))
    return value.word != 0 ? text(std::string(reader.text_of(value).value_or(""))).word : 0;
  if (own == sort || (sort == Sort::Text && is_null) ||
      (sort == Sort::Pointer && own == Sort::Text))
    return value.word;
  refuse("{} is needed, but this is of type {}", name_of(sort),
         is_null ? "null" : reader.spell_type(value));
}

bool Values::fits_pointer(const TypedValue& value, LayoutId type) {
  if (value.type == LayoutId::AnyHandle && value.word == 0) return true;
  if (layouts_[type].is(Layout::Kind::DynamicArray))
    return reader.spell_type(value) == layouts_.spell(type);
  const std::string& wanted = layouts_[layouts_[type].element].name;
  return wanted == "Anything" || layouts_[reader.body_of(value)].is_a(wanted);
}

Word Values::convert(const TypedValue& value, LayoutId type) {
  const Sort sort = sort_of({type});
  if (sort == Sort::Void || sort == Sort::Aggregate)
    refuse("a whole {} cannot be set", layouts_.spell(type));
  const Word word = convert(value, sort);
  if (sort == Sort::Pointer && !fits_pointer(value, type))
    refuse("{} is needed, but this is of type {}", layouts_.spell(type), reader.spell_type(value));
  const std::uint32_t size = layouts_[type].size;
  if ((size == 1 && word > UINT8_MAX) || (size == 2 && word + 0x8000U > UINT16_MAX))
    refuse("{} does not fit in a {}", as_int(word), layouts_.spell(type));
  return word;
}

TypedValue Values::store(const TypedValue& target, const TypedValue& value) {
  const Word word = convert(value, target.type);
  if (target.cell == 0) {
    refuse("this cannot be set: it is read-only, computed, or a local of a waiting script");
  }
  const Layout& layout = layout_of(target);
  if (layout.is_handle()) {
    env_.heap.store_handle(target.cell, word);
  } else if (layout.size == 1) {
    env_.memory.store(target.cell, static_cast<std::uint8_t>(word));
  } else if (layout.size == 2) {
    env_.memory.store(target.cell, static_cast<std::uint16_t>(word));
  } else {
    env_.memory.store(target.cell, word);
  }
  return keep(reader.load(target.type, target.cell));
}

TypedValue Values::keep(const TypedValue& value) {
  if (layout_of(value).is_handle() && env_.heap.is_object(value.word))
    kept_.emplace_back(env_.heap, value.word);
  return value;
}

}  // namespace ccs::debugger
