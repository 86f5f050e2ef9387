// What lies where in the room, and which part of the room is on the screen. Characters and objects
// count as rectangles.
#include <fmt/core.h>

#include <algorithm>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

struct Box {
  std::int64_t left, top, width, height;

  bool overlaps(const Box& other) const {
    return left < other.left + other.width && other.left < left + width &&
           top < other.top + other.height && other.top < top + height;
  }
};

Box box_of(const World& world, const Thing& thing) {
  int sprite = thing.number("Graphic");
  const bool is_character = thing.type == "Character";
  const Part* loop = find_loop(world, thing.number("View"), thing.number("Loop"));
  if (is_character && loop != nullptr && !loop->parts.empty())
    sprite = loop->parts.front().number("Graphic");
  const Point size = sprite_size(world, sprite), foot = position_of(thing);
  return {std::int64_t{foot.x} - (is_character ? size.x / 2 : 0),
          std::int64_t{foot.y} - size.y - thing.number("z"), size.x, size.y};
}

int baseline_of(const Thing& thing) {
  return thing.number("Baseline") > 0 ? thing.number("Baseline") : position_of(thing).y;
}

const game_files::Mask* mask_of(const World& world, std::string_view type) {
  if (world.room_setup == nullptr || !world.room_setup->layout) return nullptr;
  const game_files::RoomLayout& layout = *world.room_setup->layout;
  if (type == "Hotspot") return &layout.hotspot_areas;
  if (type == "Region") return &layout.regions;
  return type == "WalkableArea" ? &layout.walkable_areas : nullptr;
}

// With `takes_any`, it need not be clickable or enabled.
bool is_in_reach(const World& world, const Thing& thing, bool takes_any = false) {
  if (thing.type == "Character" && (thing.number("Room") != world.room_number || !thing.is("on")))
    return false;
  if (thing.type == "Hotspot") return takes_any || thing.is("Enabled");
  return thing.exists && thing.is("Visible") &&
         (takes_any || (thing.is("Enabled") && thing.is("Clickable")));
}

Thing* pointed_in_room(const World& world, Point point) {
  Thing* thing = world.pointed;
  if (thing == nullptr || point != to_room(world, mouse_position(world))) return nullptr;
  const bool is_in_room =
      thing->type == "Character" || thing->type == "Object" || thing->type == "Hotspot";
  return is_in_room && is_in_reach(world, *thing) ? thing : nullptr;
}

Thing* sprite_at(const World& world, std::string_view type, Point point, bool takes_any = false) {
  if (Thing* pointed = pointed_in_room(world, point))
    return pointed->type == type ? pointed : nullptr;
  Thing* front = nullptr;
  for (Thing* thing : world.all(type)) {
    // The objects of a room come first.
    if (type == "Object" && thing->part->name.empty() && !thing->part->values.contains("Name"))
      break;
    if (!is_in_reach(world, *thing, takes_any) ||
        !box_of(world, *thing).overlaps({point.x, point.y, 1, 1}))
      continue;
    if (front == nullptr || baseline_of(*thing) >= baseline_of(*front)) front = thing;
  }
  return front;
}

Thing& enabled_area_at(const World& world, std::string_view type, Point point,
                       bool takes_any = false) {
  Thing* area = pointed_in_room(world, point);
  if (area == nullptr || area->type != type) area = world.find(type, area_at(world, type, point));
  return area != nullptr && (takes_any || area->is("Enabled")) ? *area : world.at(type, 0);
}

Thing* unobscured_location(const Call& c) {
  return gui_at(c.world, c.point(0)) == nullptr ? location_at(c.world, c.point(0)) : nullptr;
}

int wrapping_sum(std::int64_t a, std::int64_t b) { return static_cast<int>(a + b); }

// To the same place in another rectangle.
Point project_point(Point point, const Thing& from, const Thing& to) {
  const auto along = [&](std::int64_t value, const char* axis, const char* size) {
    return wrapping_sum(to.number(axis), static_cast<int>(value - from.number(axis)) *
                                             std::int64_t{to.number(size)} /
                                             std::max(from.number(size), 1));
  };
  return {along(point.x, "X", "Width"), along(point.y, "Y", "Height")};
}

void keep_in_room(const World& world, Thing& camera) {
  for (const auto& [axis, size] : {std::pair("X", "Width"), std::pair("Y", "Height")}) {
    const int last = wrapping_sum(world.room.number(size), -std::int64_t{camera.number(size)});
    camera.set(axis, std::max(std::min(camera.number(axis), last), 0));
  }
}

void model_cameras(Model& model) {
  model.add("Game::get_Camera", [](Call& c) { return &c.world.at("Camera", 0); });
  model.add("Screen::get_Viewport Viewport::GetAtScreenXY",
            [](Call& c) { return &c.world.at("Viewport", 0); });
  model.add("Game::geti_Cameras", [](Call& c) { return c.world.find("Camera", c.number(0)); });
  model.add("Screen::geti_Viewports",
            [](Call& c) { return c.world.find("Viewport", c.number(0)); });
  model.add("Game::get_CameraCount", [](Call& c) { return c.world.all("Camera").size(); });
  model.add("Screen::get_ViewportCount", [](Call& c) { return c.world.all("Viewport").size(); });
  model.add("Camera,Viewport::Create", [](Call& c) {
    const std::string& type = c.member.owner;
    Thing& made = c.world.store.add(type, 0, c.world.store.defaults_of(type));
    for (const char* size : {"Width", "Height"}) made.set(size, c.world.screen.get(size));
    return c.world.lists[type].emplace_back(&made);
  });
  model.add("Camera,Viewport::Delete", [](Call& c) {
    if (&c.self != &c.world.at(c.self.type, 0)) std::erase(c.world.lists[c.self.type], &c.self);
  });
  model.add("Camera::SetAt,set_X,set_Y", [](Call& c) {
    c.member.key == "SetAt" ? c.assign({"X", "Y"}) : c.assign({c.member.key});
    c.self.set("AutoTracking", false);
    keep_in_room(c.world, c.self);
  });
  model.add("Camera::SetSize", [](Call& c) {
    for (std::size_t i = 0; const char* size : {"Width", "Height"}) {
      const int most = c.world.room_number ? c.world.room.number(size) : INT32_MAX;
      c.self.set(size, std::max(std::min(c.number(i++), most), 1));
    }
    keep_in_room(c.world, c.self);
  });
  model.add("Viewport::SetPosition", [](Call& c) { c.assign({"X", "Y", "Width", "Height"}); });
  model.add("Screen,Viewport::ScreenToRoomPoint",
            [](Call& c) { return to_room(c.world, c.point(0)); });
  model.add("Screen,Viewport::RoomToScreenPoint",
            [](Call& c) { return to_screen(c.world, c.point(0)); });
}

Point room_point_of(const Call& c) {
  const bool is_on_screen = c.member.key.find("Room") == std::string::npos;
  return is_on_screen ? to_room(c.world, c.point(0)) : c.point(0);
}

Thing& area_for(Call& c, std::string_view type) {
  c.is_guess = mask_of(c.world, type) == nullptr && c.world.pointed == nullptr;
  return enabled_area_at(c.world, type, room_point_of(c), c.number(2, 1) == 0);
}

}  // namespace

Point position_of(const Thing& thing) {
  if (thing.type == "Character") return {thing.number("x"), thing.number("y")};
  return {thing.number("X"), thing.number("Y")};
}

void set_position(Thing& thing, Point point) {
  const bool is_character = thing.type == "Character";
  thing.set(is_character ? "x" : "X", point.x);
  thing.set(is_character ? "y" : "Y", point.y);
}

Point to_room(const World& world, Point on_screen) {
  return project_point(on_screen, world.at("Viewport", 0), world.at("Camera", 0));
}

Point to_screen(const World& world, Point in_room) {
  return project_point(in_room, world.at("Camera", 0), world.at("Viewport", 0));
}

int area_at(const World& world, std::string_view type, Point in_room) {
  const game_files::Mask* mask = mask_of(world, type);
  if (mask == nullptr) return 0;
  const int scale = world.room_setup->layout->mask_scale;
  return mask->area_at(in_room.x / scale, in_room.y / scale);
}

std::optional<Point> point_in(const World& world, const Thing& thing) {
  if (thing.type == "Character" || thing.type == "Object") {
    const Box box = box_of(world, thing);
    return Point{wrapping_sum(box.left, box.width / 2), wrapping_sum(box.top, box.height / 2)};
  }
  const game_files::Mask* mask = mask_of(world, thing.type);
  const auto pixel = mask != nullptr ? mask->point_in(thing.id) : std::nullopt;
  if (!pixel) return std::nullopt;
  const int scale = world.room_setup->layout->mask_scale;
  return Point{pixel->first * scale, pixel->second * scale};
}

std::string why_out_of_reach(const World& world, const Thing& thing) {
  if (is_in_reach(world, thing)) return {};
  if (!thing.exists) return "the room has no such object";
  if (thing.type == "Character" && thing.number("Room") != world.room_number) {
    return fmt::format("it is in room {}, and the player in room {}", thing.number("Room"),
                       world.room_number.value_or(-1));
  }
  if (!thing.is("Enabled")) return "it is disabled";
  return thing.is("Clickable") ? "it is not visible" : "it is not clickable";
}

Thing* location_at(const World& world, Point point) {
  const Point in_room = to_room(world, point);
  Thing* character = sprite_at(world, "Character", in_room);
  Thing* object = sprite_at(world, "Object", in_room);
  if (object != nullptr && (character == nullptr || baseline_of(*object) > baseline_of(*character)))
    return object;
  if (character != nullptr) return character;
  Thing& hotspot = enabled_area_at(world, "Hotspot", in_room);
  return hotspot.id != 0 ? &hotspot : nullptr;
}

void move_camera(World& world) {
  Thing& camera = world.at("Camera", 0);
  if (!camera.is("AutoTracking")) return;
  const auto [x, y] = position_of(*world.player);
  set_position(camera, {wrapping_sum(x, -(camera.number("Width") / 2)),
                        wrapping_sum(y, -(camera.number("Height") / 2))});
  keep_in_room(world, camera);
}

void model_locations(Model& model) {
  model_cameras(model);
  model.add("Character,Object::GetAtScreenXY,GetAtRoomXY", [](Call& c) {
    return sprite_at(c.world, c.member.owner, room_point_of(c), c.number(2, 1) == 0);
  });
  model.add("Hotspot,Region,WalkableArea,Walkbehind::GetAtScreenXY,GetAtRoomXY",
            [](Call& c) { return &area_for(c, c.member.owner); });
  model.add("GetWalkableAreaAt,GetWalkableAreaAtScreen,GetWalkableAreaAtRoom",
            [](Call& c) { return area_for(c, "WalkableArea").id; });
  model.add("GetScalingAt", [](Call& c) {
    constexpr int kFullSize = 100;
    return c.guess(kFullSize);
  });
  model.add("Room::NearestWalkableArea", [](Call& c) { return c.guess(c.point(0)); });
  model.add("GetLocationType", [](Call& c) {
    const Thing* thing = unobscured_location(c);
    if (thing == nullptr) return 0;
    if (thing->type == "Hotspot") return 1;
    return thing->type == "Character" ? 2 : 3;
  });
  model.add("GetLocationName Game::GetLocationName,GetDisplayNameAt", [](Call& c) {
    const Thing* thing = item_at(c.world, c.point(0));
    if (thing == nullptr) thing = unobscured_location(c);
    return thing != nullptr ? thing->text("Name") : "";
  });
  model.add("Character::IsCollidingWithChar Character,Object::IsCollidingWithObject", [](Call& c) {
    const Thing& other = c.thing(0);
    const auto is_here = [&](const Thing& thing) {
      return thing.type == "Object" ? thing.is("Visible")
                                    : thing.number("Room") == c.world.room_number;
    };
    return c.guess(is_here(c.self) && is_here(other) &&
                   box_of(c.world, c.self).overlaps(box_of(c.world, other)));
  });
}

}  // namespace ccs::stand_in
