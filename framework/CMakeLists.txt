# Runs entries, and needs no compiler.
ccs_add_library(modules events entries)
target_link_libraries(ccscript_modules PUBLIC ccscript::runtime)

# Finds entries in folders, and compiles them.
ccs_add_library(script_tree entries/tree)
target_link_libraries(ccscript_script_tree
  PUBLIC ccscript::compiler ccscript::modules
  PRIVATE ccscript::input)

find_package(MbedCrypto REQUIRED)
ccs_add_library(packages packages)
# Apart, as only these two need the entries.
ccs_add_folders(ccscript_packages packages/search export)
target_link_libraries(ccscript_packages
  PUBLIC ccscript::modules ccscript::runtime
  PRIVATE MbedCrypto::MbedCrypto $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The commands and the plugin for AGS's engine share this.
ccs_add_library(profiling profiling)
target_link_libraries(ccscript_profiling PUBLIC ccscript::runtime)
