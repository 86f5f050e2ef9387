// Makes the files of compiled games, for tests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ccs::test {

// An object of version 90 that differs for each `source`, which is its one section unless it is
// empty. One of its literals looks like the start of another object.
std::string sample_object(const std::string& source);

// A room with sample_object("room1.asc"), the hotspot hDoor, the object oKey, and a few handlers.
std::string sample_room(std::uint32_t format = 33);

struct GameDataSample {
  std::uint32_t version = 3060203;
  // Each is the `source` of a sample_object(), and the name that newer data gives it.
  std::vector<std::string> modules = {"Tween.asc", "Menus.asc"};
  bool has_scripts = true;
  std::uint32_t code_page = 1252;
};

// A game28.dta with one or two of everything that its version can have.
std::string game_data_file(const GameDataSample& sample = {});

struct AssetSample {
  std::string name;
  std::string bytes;
  std::uint8_t part = 0;
};

// The files of a package. The index calls the parts "old.ags", and then `part_names`.
std::vector<std::string> package_parts(int version, const std::vector<AssetSample>& assets,
                                       const std::vector<std::string>& part_names);
std::string package_file(const std::vector<AssetSample>& assets, int version = 30);

// A package with a game's data, a room, and sprites that hold an object.
std::string sample_package(int version = 30);

// A Windows program, with the package at its end unless that is empty.
std::string program_with(const std::string& package);

}  // namespace ccs::test
