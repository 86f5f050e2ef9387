ccs_add_library(describe
  completion.cpp
  description.cpp
  man_page.cpp)
target_compile_definitions(ccscript_describe PRIVATE CCS_VERSION="${PROJECT_VERSION}")
target_link_libraries(ccscript_describe PUBLIC ccscript::console)

add_library(ccscript_write_descriptions OBJECT write_files.cpp)
ccs_configure_source(ccscript_write_descriptions)
target_link_libraries(ccscript_write_descriptions PUBLIC ccscript::describe)

# Each command is linked again, as a program that writes its man page and its completions.
foreach(command ccs agscc ccs-player)
  ccs_link_variant(${command} describe ccscript_write_descriptions)
  set_target_properties(${command}_describe PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_custom_command(OUTPUT ${command}.1 ${command}.bash ${command}.zsh ${command}.fish
    COMMAND ${command}_describe
    DEPENDS ${command}_describe
    VERBATIM)
  list(APPEND man_pages ${command}.1)
endforeach()
add_custom_target(ccs_descriptions ALL DEPENDS ${man_pages})
