#include "tools/ccs/inspect/game_json.h"

#include <type_traits>

#include "ccscript/compiled_game.h"
#include "ccscript/object_file.h"
#include "tools/ccs/inspect/object_json.h"

namespace ccs::tools {
namespace {

template <typename Element>
Json describe_elements(const std::vector<Element>& elements) {
  Json list = Json::array();
  for (const Element& element : elements) {
    Json item = {{"type", element.type}, {"id", element.id}, {"name", element.name}};
    Json& handlers = item["handlers"] = Json::array();
    for (const auto& [event, function] : element.handlers) {
      handlers.push_back({{"event", event}, {"function", function}});
    }
    if (!element.script.empty()) item["script"] = element.script;
    if constexpr (std::is_same_v<Element, CompiledDialog>) item["options"] = element.option_count;
    if constexpr (std::is_same_v<Element, CompiledGui>) {
      item["controls"] = describe_elements(element.controls);
    }
    list.push_back(std::move(item));
  }
  return list;
}

Json describe_data(const GameData& data) {
  Json all = {{"version", data.version},     {"editor_version", data.editor_version},
              {"title", data.title},         {"guid", data.guid},
              {"unique_id", data.unique_id}, {"code_page", data.code_page},
              {"api_level", data.api_level}, {"compat_level", data.compat_level},
              {"rooms", data.rooms},         {"modules", data.modules}};
  if (!data.has_elements) return all;
  all["plugins"] = data.plugins;
  all["characters"] = describe_elements(data.characters);
  all["inventory"] = describe_elements(data.inventory);
  all["dialogs"] = describe_elements(data.dialogs);
  all["guis"] = describe_elements(data.guis);
  all["audio_clips"] = describe_elements(data.audio_clips);
  all["views"] = describe_elements(data.views);
  return all;
}

Json describe_package(const CompiledGame& game) {
  Json assets = Json::array();
  for (const Asset& asset : game.assets) {
    assets.push_back({{"name", asset.name},
                      {"file", asset.file},
                      {"offset", asset.offset},
                      {"size", asset.size}});
  }
  return {{"version", game.package_version}, {"files", game.files}, {"assets", std::move(assets)}};
}

}  // namespace

Json describe_game(const std::string& path, Console& console) {
  const CompiledGame game = console.take(open_compiled_game(path), ExitStatus::BadInput);
  const GameScripts scripts = console.take(read_game_scripts(game), ExitStatus::BadInput);
  const bool is_room = compiled_kind_of_file(path) == CompiledKind::Room;

  Json all = {{"kind", is_room ? "room" : "game"}};
  if (game.package_version != 0) all["package"] = describe_package(game);
  // Whatever is wrong with the data has been reported with the scripts.
  if (const Result<GameData> data = read_game_data(game)) all["data"] = describe_data(*data);
  if (is_room) {
    const std::string bytes =
        console.take(read_asset(game, game.assets.at(0)), ExitStatus::BadInput);
    const RoomData room = console.take(read_room_data(path, bytes), ExitStatus::BadInput);
    all["elements"] = describe_elements(room.elements);
  }
  Json objects = Json::array();
  for (const auto& [name, bytes] : scripts.objects) {
    Json object = {{"name", name}};
    object.update(describe_object(*read_object(bytes, name), bytes.size()));
    objects.push_back(std::move(object));
  }
  all["objects"] = std::move(objects);
  return all;
}

}  // namespace ccs::tools
