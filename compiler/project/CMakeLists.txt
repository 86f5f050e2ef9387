find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)

ccs_add_library(project
  build.cpp
  build_plan.cpp
  dialog_script.cpp
  engine_names.cpp
  file_finder.cpp
  fingerprint.cpp
  game_reader.cpp
  generated_code.cpp
  import_check.cpp
  project.cpp
  project_diagnostic.cpp
  room_names.cpp
  xml_file.cpp)
target_link_libraries(ccscript_project
  PUBLIC ccscript::compiler ccscript::input
  PRIVATE pugixml::pugixml Threads::Threads utf8proc::utf8proc)
