// The companion of `terrain`: how `ccs repl` and `ccs inspect` show its objects.
#include "ccscript/package.h"
#include "terrain.h"

CCS_PACKAGE(package) {
  package.add_inspector<Terrain>("Terrain", [](const Terrain& terrain) {
    return std::to_string(terrain.width) + " by " + std::to_string(terrain.height()) + " tiles, " +
           std::to_string(terrain.count(Tile::Water)) + " under water, sea level " +
           std::to_string(terrain.sea_level);
  });
}
