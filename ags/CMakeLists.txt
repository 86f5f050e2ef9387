ccs_add_library(game_files game_files)
target_link_libraries(ccscript_game_files PRIVATE ccscript::input ccscript::linker)

ccs_add_library(bundle bundle)
target_link_libraries(ccscript_bundle PRIVATE ccscript::linker)

ccs_add_library(project project)
ccs_add_folders(ccscript_project project/checks)
ccs_add_folders(ccscript_project project/vm project/building)
# Every command reads the settings, and not all of them need the rest.
ccs_add_folders(ccscript_project project/settings)
target_link_libraries(ccscript_project
  PUBLIC ccscript::compiler ccscript::game_files ccscript::input
  PRIVATE ccscript::bundle ccscript::linker pugixml::pugixml Threads::Threads utf8proc::utf8proc)

ccs_add_library(ags_frame frame)
target_link_libraries(ccscript_ags_frame PUBLIC ccscript::runtime)

ccs_add_library(stand_in stand_in/store stand_in/setup)
ccs_add_folders(ccscript_stand_in stand_in/model)
ccs_add_folders(ccscript_stand_in stand_in/play)
target_link_libraries(ccscript_stand_in
  PUBLIC ccscript::ags_frame ccscript::bundle ccscript::project PRIVATE pugixml::pugixml)

ccs_add_library(ags_compat compat)
target_link_libraries(ccscript_ags_compat PUBLIC ccscript::compiler ccscript::input)

# These need so little that they join a static library which their users link anyway.
ccs_add_folders(ccscript_input project/script_module)
ccs_add_folders(ccscript_runtime compat/objects)

add_subdirectory(plugin)
