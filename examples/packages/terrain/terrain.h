// A map of heights with a sea in it. The package and its companion share this class.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

enum class Tile { Water, Sand, Grass, Rock };

struct Terrain {
  int width;
  std::string heights;  // A byte for each tile, row by row.
  int sea_level = 110;
  int tide = 0;  // How far the sea has still to rise, at one step a frame.

  int height() const { return static_cast<int>(heights.size()) / width; }

  Tile tile_at(int x, int y) const {
    if (x < 0 || x >= width || y < 0 || y >= height()) {
      throw std::out_of_range("that place is not on the terrain");
    }
    const int index = y * width + x;
    const int ground = static_cast<unsigned char>(heights[static_cast<std::size_t>(index)]);
    if (ground < sea_level) return Tile::Water;
    if (ground < sea_level + 12) return Tile::Sand;
    return ground < 180 ? Tile::Grass : Tile::Rock;
  }

  int count(Tile tile) const {
    int found = 0;
    for (int y = 0; y < height(); ++y) {
      for (int x = 0; x < width; ++x) found += tile_at(x, y) == tile ? 1 : 0;
    }
    return found;
  }

  std::string draw_row(int y) const {
    std::string row;
    for (int x = 0; x < width; ++x) row += "~.\"^"[static_cast<int>(tile_at(x, y))];
    return row;
  }

  std::string serialise() const {
    return std::to_string(width) + ' ' + std::to_string(height()) + ' ' +
           std::to_string(sea_level) + ' ' + std::to_string(tide) + '\n' + heights;
  }
};
