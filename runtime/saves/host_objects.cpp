// The half of the builder that makes the objects of the library and of the host.
#include <fmt/core.h>

#include <memory>

#include "runtime/library/file_object.h"
#include "runtime/library/text_table.h"
#include "runtime/saves/external_handles.h"
#include "runtime/saves/object_builder.h"
#include "runtime/saves/restorers.h"

namespace ccs::saves {

using Kind = ObjectType::Kind;

Address ObjectBuilder::make_other(ObjectId id, ByteSpan body, const ObjectType& type) {
  if (type.kind == Kind::Delegate) return make_delegate(id, DelegateBody(body, snapshot_));
  if (const Address original = original_of(id); original != 0) return original;
  switch (type.kind) {
    case Kind::String:
      return state_.env.strings.create(as_text(body).substr(0, as_text(body).find('\0')));
    case Kind::Table: return make_table(TableBody(body), type);
    case Kind::File: return make_file(body);
    case Kind::DeadEntity: {
      const Address entity =
          heap_.new_host_object(state_.env.types.find_or_add(type.lineage, 0, {}),
                                std::make_unique<HostData>(), SaveReader(body).word());
      heap_.kill(entity);
      return entity;
    }
    case Kind::ExcludedEntity: return 0;
    // Without its original, an entity has no bytes to be made from.
    default: return originals_.empty() ? make_entity(id, body, type) : 0;
  }
}

Address ObjectBuilder::make_table(const TableBody& body, const ObjectType& type) {
  const auto string = [&](ObjectId id) {
    expect(snapshot_.types[snapshot_.record_of(id).type].kind == Kind::String,
           "a Dictionary or a Set holds something that is no String");
    return object_for(id, {});
  };
  auto table = std::make_unique<TextTable>(state_.library, body.sort_style, body.compare_style);
  for (const auto& [key, value] : body.entries)
    table->set(string(key), value != 0 ? string(value) : 0);
  return heap_.new_host_object(state_.env.types.host_type(type.name()), std::move(table));
}

Address ObjectBuilder::make_delegate(ObjectId id, const DelegateBody& body) {
  expect(body.object == 0 ||
             snapshot_.types[snapshot_.record_of(body.object).type].kind != Kind::Delegate,
         "a delegate is the object of another");
  const ResolvedCallee& callee = resolve(*body.callee);
  if (!callee.index) return 0;
  const Address object = object_for(body.object, {.to = callee.owner, .subject = &callee.subject});
  if (object == 0 && body.object != 0) return 0;

  const Delegates& delegates = state_.context.delegates;
  const Address original = original_of(id);
  if (original != 0 && delegates.index_in(original) == callee.index &&
      delegates.object_in(original) == object) {
    return original;
  }
  return delegates.make_with(*callee.index, object);
}

const ObjectBuilder::ResolvedCallee& ObjectBuilder::resolve(const Callee& callee) {
  const auto [entry, is_new] = callees_.try_emplace(&callee);
  ResolvedCallee& resolved = entry->second;
  if (!is_new) return resolved;
  resolved.subject = {fmt::format("a delegate of '{}'", callee.function), callee.module_name};
  const auto lose = [&](std::string_view reason) -> const ResolvedCallee& {
    losses_.add_missing(resolved.subject, Problem::StateDropped,
                        fmt::format("{} is dropped: {}", resolved.subject.words, reason));
    return resolved;
  };

  DelegateTarget target{std::nullopt, callee.module_name, callee.function, callee.signature};
  const std::optional<std::uint32_t> module = matching_.module(callee.module);
  if (callee.module == Callee::kUnlinked) {
    target.module = DelegateTarget::kGone;
  } else if (module) {
    target.module = catalog_.modules()[*module]->index;
    target.module_name = matching_.name_of_module(callee.module);
  } else if (callee.module != kHost) {
    return lose("the module is not linked");
  }
  if (module && !matching_.is_verbatim(callee.module)) {
    const Function* function = matching_.function(*module, callee.function);
    if (function == nullptr) return lose("that function no longer exists");
    target.function = catalog_.name_of(*function);
    target.signature = signature_of(*function);
    if (target.signature != callee.signature &&
        target.signature != matching_.with_new_names(callee.signature)) {
      return lose(fmt::format("it was '{}' and is now '{}'", callee.signature, target.signature));
    }
    const LayoutId owner = catalog_.owner_of(*module, target.function);
    if (catalog_.layouts()[owner].is_handle()) resolved.owner = owner;
  }
  resolved.index = state_.context.delegates.index_of(target);
  return resolved;
}

Address ObjectBuilder::make_file(ByteSpan body) {
  SaveReader reader(body);
  const bool was_open = reader.word() != 0;
  std::string path(as_text(reader.rest()));
  if (was_open) {
    losses_.add(Problem::StateDropped,
                fmt::format("the File '{}' was open, and is now closed", path));
  }
  return new_closed_file(state_.library, std::move(path)).address;
}

Address ObjectBuilder::make_entity(ObjectId id, ByteSpan body, const ObjectType& type) {
  const EntityBody saved(body, snapshot_.layouts[type.layout].size);
  Object entity = type.kind == Kind::FixedEntity ? find_fixed_entity(std::string(saved.bytes))
                                                 : unserialise(saved, type.name());
  if (!entity) return 0;

  // It may be an entity that was there before, so its fields have to wait.
  const Address object = control_block_of(entity).object;
  const LayoutId layout = catalog_.fields_of(*control_block_of(entity).type);
  const Plan*& plan = field_plans_[{type.layout, layout}];
  if (plan == nullptr) plan = &converter_.plan(type.layout, layout, {"an entity"});
  std::vector<std::uint8_t> fields(memory_.at(object), memory_.at(object) + plan->to_size);
  const auto no_handles = [](ObjectId, const Holder&, std::uint8_t*) {};
  converter_.run(*plan, 1, saved.fields.data(), fields.data(), no_handles);
  entities_.push_back({id, std::move(entity), std::move(fields)});
  return object;
}

Object ObjectBuilder::find_fixed_entity(const std::string& name) {
  for (const std::string& candidate : {matching_.new_name(name), name}) {
    const auto found = fixed_entities_.find(candidate);
    if (found != fixed_entities_.end()) return reference_to(found->second);
  }
  losses_.add(Problem::StateDropped, fmt::format("the entity '{}' no longer exists", name));
  return {};
}

Object ObjectBuilder::unserialise(const EntityBody& body, const std::string& type) {
  if (Restorers::of(state_).is_excluded(type)) return {};
  const EntityRestorer* restorer = Restorers::of(state_).find(type);
  if (restorer == nullptr) {
    losses_.add(Problem::StateDropped,
                fmt::format("the host has not said how to restore a '{}': see set_restorer", type));
    return {};
  }
  if (auto* handles = state_.extensions.find<ExternalHandles>())
    handles->expect_handle(as_int(body.ags_handle));
  Object entity = restorer->unserialise(body.bytes);
  if (entity && control_block_of(entity).context == &state_.context &&
      control_block_of(entity).entity != nullptr)
    return entity;
  losses_.add(Problem::StateDropped, fmt::format("the host could not restore a '{}'", type));
  return {};
}

// More entities may be added meanwhile.
void ObjectBuilder::find_references(std::size_t entity) {
  const ObjectRecord record = snapshot_.record_of(entities_[entity].id);
  const ObjectType& type = snapshot_.types[record.type];
  const Subject subject{fmt::format("a '{}'", type.name())};
  const EntityBody body(record.body, snapshot_.layouts[type.layout].size);
  for (const ObjectId id : body.references) {
    Object reference = reference_to(object_for(id, {.subject = &subject}));
    entities_[entity].references.push_back(std::move(reference));
  }
}

void ObjectBuilder::connect_entities() {
  std::vector<ExternalHandles::Entry> ags_entries;
  for (const Entity& entity : entities_) {
    const ObjectRecord record = snapshot_.record_of(entity.id);
    const EntityBody body(record.body, snapshot_.layouts[snapshot_.types[record.type].layout].size);
    if (body.ags_handle == 0 || !entity.object) continue;
    ags_entries.push_back({as_int(body.ags_handle), as_int(body.ags_references),
                           control_block_of(entity.object).entity});
  }
  auto* handles = state_.extensions.find<ExternalHandles>();
  if (handles != nullptr && originals_.empty()) handles->take_over(ags_entries);
  for (Entity& entity : entities_) {
    const EntityRestorer* restorer = Restorers::of(state_).find(entity.object.type_name());
    if (restorer == nullptr || !restorer->set_references) continue;
    restorer->set_references(entity.object, std::move(entity.references));
  }
}

}  // namespace ccs::saves
