// Turns the elements of the Editor's XML files into parts. Most properties have the name of their
// attribute, and so need no mention here.
#pragma once

#include <pugixml.hpp>

#include "ags/stand_in/setup/setup.h"

namespace ccs::stand_in {

// What AGS's engine starts things with where a project says nothing.
ByName<Part> engine_defaults();

// The numbers in text such as "320,200" or "R320x200".
Point pair_in(std::string_view text);

class PartReader {
 public:
  PartReader(const ByName<Part>& defaults, TextEncoder encode)
      : defaults_(defaults), encode_(std::move(encode)) {}

  Part blank(const std::string& type, int id) const;
  Part read(pugi::xml_node node, const std::string& type, int id) const;
  // A child's text, as the game has it.
  std::string text(pugi::xml_node node, const char* name) const;

 private:
  const ByName<Part>& defaults_;
  TextEncoder encode_;
};

void take_events(const GameElement& element, Part& part);

}  // namespace ccs::stand_in
