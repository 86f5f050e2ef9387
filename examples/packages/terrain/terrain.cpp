// The package `terrain`, which has one of each thing that a package can register.
#include "terrain.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <sstream>
#include <vector>

#include "ccscript/package.h"
#include "noise.h"

namespace {

constexpr int kLongestSide = 1024;
constexpr int kHighest = 255;

bool is_side(int length) { return length >= 1 && length <= kLongestSide; }
bool is_level(int level) { return level >= 0 && level <= kHighest; }

Terrain generate(const Noise& noise, int width, int height) {
  if (!is_side(width) || !is_side(height)) {
    throw std::invalid_argument("a side of a terrain has from 1 to 1024 tiles");
  }
  Terrain terrain{width, {}};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const auto ground = static_cast<unsigned char>(noise.sample(x / 12.0, y / 6.0) * kHighest);
      terrain.heights += static_cast<char>(ground);
    }
  }
  return terrain;
}

// One blank, and then a byte for each tile.
std::optional<Terrain> read_heights(std::istream& stream, int width, int height) {
  if (!stream.ignore() || !is_side(width) || !is_side(height)) return std::nullopt;
  Terrain terrain{width, {std::istreambuf_iterator<char>(stream), {}}};
  return std::ssize(terrain.heights) == width * height ? std::optional(terrain) : std::nullopt;
}

// The state of the package in one engine.
class World {
 public:
  explicit World(ccs::Package& package) : package_(package) {}

  ccs::Ref<Terrain> add(Terrain terrain) {
    ccs::Ref<Terrain> added = package_.make<Terrain>(std::move(terrain));
    if (added->tide > 0) rising_.emplace_back(added);
    return added;
  }

  void flood(const ccs::Ref<Terrain>& terrain, int steps) {
    if (terrain->tide == 0 && steps > 0) rising_.emplace_back(terrain);
    terrain->tide += std::clamp(steps, 0, kHighest - terrain->sea_level - terrain->tide);
  }

  void advance_tides() {
    for (const ccs::WeakRef<Terrain>& weak : std::exchange(rising_, {})) {
      const ccs::Ref<Terrain> terrain = weak.lock();
      if (!terrain || terrain->tide == 0) continue;
      ++terrain->sea_level;
      if (--terrain->tide > 0) {
        rising_.push_back(weak);
      } else {
        package_.fire({"TerrainFlooded", {{"WaterTiles", terrain->count(Tile::Water)}}});
      }
    }
  }

  ccs::Object restore(std::string_view bytes) {
    std::istringstream stream{std::string(bytes)};
    int width = 0;
    int height = 0;
    int sea_level = 0;
    int tide = 0;
    stream >> width >> height >> sea_level >> tide;
    std::optional<Terrain> terrain = read_heights(stream, width, height);
    if (!terrain || !is_level(sea_level) || tide < 0 || tide > kHighest - sea_level) return {};
    terrain->sea_level = sea_level;
    terrain->tide = tide;
    return add(*terrain);
  }

  ccs::Object load_picture(std::string_view bytes) {
    std::istringstream stream{std::string(bytes)};
    std::string format;
    int width = 0;
    int height = 0;
    int white = 0;
    stream >> format >> width >> height >> white;
    const std::optional<Terrain> terrain = read_heights(stream, width, height);
    if (format != "P5" || white != kHighest || !terrain) {
      throw std::runtime_error("a terrain is a binary PGM picture of 8 bits, without comments");
    }
    return add(*terrain);
  }

 private:
  ccs::Package& package_;
  // Weak, as a package cannot be unloaded while it holds objects of its own.
  std::vector<ccs::WeakRef<Terrain>> rising_;
};

}  // namespace

CCS_PACKAGE(package) {
  auto& world = package.keep<World>(package);

  package.use_type<Noise>("Noise");
  package.bind_enum<Tile>("TerrainTile", {{"eTileWater", Tile::Water},
                                          {"eTileSand", Tile::Sand},
                                          {"eTileGrass", Tile::Grass},
                                          {"eTileRock", Tile::Rock}});
  package.bind_type<Terrain>("Terrain")
      .static_method("Generate(noise, width, height)", generate)
      .attribute("Width", &Terrain::width, ccs::Access::ReadOnly)
      .attribute("Height", &Terrain::height)
      .attribute("SeaLevel", &Terrain::sea_level, ccs::Access::ReadOnly)
      .method("TileAt(x, y)", &Terrain::tile_at)
      .method("Count(tile)", &Terrain::count)
      .method("DrawRow(y)", &Terrain::draw_row)
      .method("Flood(steps)",
              [&](const ccs::Ref<Terrain>& terrain, int steps) { world.flood(terrain, steps); });
  package.set_restorer("Terrain", {[&](std::string_view bytes) { return world.restore(bytes); }});

  package.declare_event({"TerrainFlooded", {{"WaterTiles", 0}}});
  package.add_system("terrain.tides", -10, [&] { world.advance_tides(); });
  package.add_asset_loader(
      ".pgm", [&](std::string_view, std::string_view bytes) { return world.load_picture(bytes); });

  const auto create = [&](const ccs::GameObject&, std::span<const ccs::EventValue> arguments) {
    const int side = std::get<int>(arguments[0]);
    return world.add(generate(Noise(std::get<int>(arguments[1]), 3), side, side));
  };
  package.add_factory({"Island", {/* side */ 16, /* seed */ 0}, create});
}
