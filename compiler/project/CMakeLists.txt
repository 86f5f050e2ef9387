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
ccs_keep_small(ccscript_project BUT fingerprint.cpp)

# The static pugixml comes first, as each shared library adds to the time that `ccs` takes to start.
target_link_libraries(ccscript_project
  PUBLIC ccscript::compiler ccscript::input
  PRIVATE $<IF:$<TARGET_EXISTS:pugixml::static>,pugixml::static,pugixml::pugixml>
          Threads::Threads utf8proc::utf8proc)
