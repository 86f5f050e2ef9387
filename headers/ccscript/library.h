// What the standard library may do for the scripts of one engine. docs/library.md describes it.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ccs {

// The most severe first, with the values that scripts know them by.
enum class LogLevel { Alert = 1, Fatal, Error, Warning, Info, Debug };

struct LibraryOptions {
  // Strings, arrays, Display and AbortGame are always there. A script that uses a part that is
  // turned off does not link.
  bool maths = true;
  bool collections = true;  // Dictionary, Set and Utils.
  bool date_time = true;
  bool system = true;
  bool file = true;

  // Gets the text of each System.Log call, without a newline. If unset, the text is dropped.
  std::function<void(LogLevel, std::string_view)> log{};
  // What System.LocaleName returns. It has no effect on how text is compared.
  std::string locale_name{};

  // The script type File can access only the three folders below, and follows no symbolic link in
  // them. Each is the UTF-8 path of a folder that exists, or empty for none. Several may be the
  // same.
  std::string save_game_folder{};  // $SAVEGAMEDIR$ and $CONFIGFILE$.
  std::string app_data_folder{};   // $APPDATADIR$.
  std::string install_folder{};    // $INSTALLDIR$ and $DATA$, which are read-only.
};

}  // namespace ccs
