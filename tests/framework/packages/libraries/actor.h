// A class of the host's, which the package `kit` uses.
#pragma once

#include <string>

struct Actor {
  std::string name;
};
