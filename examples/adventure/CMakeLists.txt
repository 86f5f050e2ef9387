# The game links no compiler. The build asks it for its script header, and compiles against that.
add_executable(adventure game.cpp main.cpp saving.cpp)
ccs_configure_source(adventure)
target_compile_definitions(adventure PRIVATE OBJECTS_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/scripts")
target_link_libraries(adventure PRIVATE ccscript::runtime)

add_custom_command(OUTPUT Game.ash COMMAND adventure --header > Game.ash DEPENDS adventure)

ccs_add_scripts(adventure_scripts
  scripts/Things.asc scripts/GlobalScript.asc scripts/Beach.asc scripts/Cottage.asc scripts/Tower.asc
  HEADERS ${CMAKE_CURRENT_BINARY_DIR}/Game.ash scripts/Things.ash
  OPTIONS -Werror
  OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
