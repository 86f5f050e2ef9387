// What the subjects offer each other and the player, file by file.
#pragma once

#include "ags/stand_in/model/model.h"

namespace ccs::stand_in {

void model_animation(Model& model);
// Null if there is none.
const Part* find_loop(const World& world, int view, int loop);
// Throws the script error for a view or a loop that the game lacks.
const Part& require_loop(const World& world, int view, int loop);
void stop_animating(World& world, Thing& thing);
void advance_animations(World& world);

void model_audio(Model& model);
// For a frame that a character, an object or a button shows.
void play_frame_sound(World& world, const Thing& source, Thing& clip);
void advance_audio(World& world);

void model_characters(Model& model);

void model_dialogs(Model& model);
// For each frame in which options are shown.
void update_custom_options(World& world);
std::vector<int> options_on(const Thing& dialog);
Thing& dialog_option(const Thing& dialog, int option);

void model_frames(Model& model);
// Calls game_start, and loads the first room.
void start_game(World& world);
void pass_frame(World& world);
// Lets frames pass in a blocking call.
void block_while(World& world, const std::function<bool()>& condition);
void require_blockable(const World& world);
void send_event(World& world, GameEvent event, std::vector<int> data = {});

void model_game(Model& model);

void model_guis(Model& model);
bool is_shown(const World& world, const Thing& gui);
// At a point of the screen. Null for none.
Thing* gui_at(const World& world, Point point, bool takes_any = false);
Thing* control_at(const World& world, Point point);
// Another control of its GUI that takes every click meant for it, or null.
const Thing* cover_of(const Thing& control);
Thing* item_at(World& world, Point point);
// Runs the handler of a GUI or a control.
void activate(World& world, Thing& thing, int button);
// The one that typing goes to, or null.
Thing* active_text_box(const World& world);

void model_idling(Model& model);
// Also starts the time until it idles anew.
void stop_idling(World& world, Thing& character);
void advance_idling(World& world);

void model_input(Model& model);
Point mouse_position(const World& world);
void set_cursor_mode(World& world, int mode);
void click(World& world, int button);
void press_key(World& world, int key, int modifiers);
// What scripts have simulated since the last frame.
void take_inputs(World& world, std::vector<std::function<void()>>& events);

void model_interactions(Model& model);
// The name of the event that a cursor mode causes.
std::string event_of_mode(int mode);
// Nothing if the thing has no handler for the event.
std::optional<ModuleId> script_with_handler(World& world, const Thing& thing,
                                            std::string_view event);
bool has_handler(World& world, const Thing& thing, std::string_view event);
// Runs or queues it. False if there is none.
bool run_handler(World& world, Thing& thing, std::string_view event, int argument = 0);
void interact(World& world, Thing& thing, int mode);

void model_inventory(Model& model);
int quantity_of(const Thing& character, const Thing& item);
void give_first_items(World& world);

void model_locations(Model& model);
Point position_of(const Thing& thing);
void set_position(Thing& thing, Point point);
Point to_room(const World& world, Point on_screen);
Point to_screen(const World& world, Point in_room);
// The number of the "Hotspot", "Region" or "WalkableArea" there, enabled or not.
int area_at(const World& world, std::string_view type, Point in_room);
// Some point of the room that belongs to a character, an object or an area.
std::optional<Point> point_in(const World& world, const Thing& thing);
// Why the player cannot click on something in the room. Empty if that is possible.
std::string why_out_of_reach(const World& world, const Thing& thing);
// The character, object or hotspot at a point of the screen, or null.
Thing* location_at(const World& world, Point point);
void move_camera(World& world);

void model_old_functions(Model& model);
void model_other_names(Model& model);

void model_parser(Model& model);

void model_pictures(Model& model);
Point sprite_size(const World& world, int sprite);
ThingPtr add_overlay(World& world, const std::string& type = "Overlay");
void advance_overlays(World& world);

void model_rooms(Model& model);
void load_room(World& world, int number);
void change_room(World& world, int number);
// The first and the last part of an arrival.
void run_load_events(World& world);
void finish_arrival(World& world);
// For where the player stands.
void add_ground_events(World& world, std::vector<std::function<void()>>& events);
void add_edge_events(World& world, std::vector<std::function<void()>>& events);

void model_saves(Model& model);

void model_speech(Model& model);

void model_turning(Model& model);
// In a loop of the view that the thing shows.
int count_frames(const World& world, const Thing& thing, int loop);
int loop_towards(const World& world, const Thing& character, Point goal);
void start_turning(World& world, Thing& character, int loop, bool takes_time);
void stop_turning(World& world, Thing& thing);
void advance_turns(World& world);

void model_walking(Model& model);
void stop_walking(World& world, Thing& thing);
void advance_walks(World& world);

}  // namespace ccs::stand_in
