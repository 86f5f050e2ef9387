// What the standard library may do for the scripts of one engine. docs/library.md describes it.
#pragma once

namespace ccs {

struct LibraryOptions {
  // Strings, arrays, Display and AbortGame are always there. A script that uses a part that is
  // turned off does not link.
  bool maths = true;
  bool collections = true;  // Dictionary, Set and Utils.
};

}  // namespace ccs
