find_package(nlohmann_json REQUIRED)

ccs_add_library(packages
  activation.cpp
  catalogue.cpp
  description.cpp
  export_manifest.cpp
  function_table.cpp
  game_export.cpp
  json.cpp
  library.cpp
  manifest.cpp
  package_manager.cpp
  search.cpp
  shared_library.cpp)
ccs_add_system_sources(ccscript_packages loaded_library)
ccs_keep_small(ccscript_packages BUT function_table.cpp)
target_link_libraries(ccscript_packages
  PUBLIC ccscript::modules ccscript::runtime
  PRIVATE ccscript::linker ccscript::vm $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${CMAKE_DL_LIBS})

ccs_add_library(manifest_main manifest_main.cpp)
target_link_libraries(ccscript_manifest_main PUBLIC ccscript::packages)

add_executable(ccs-manifest)
add_executable(ccscript::manifest ALIAS ccs-manifest)
ccs_configure_source(ccs-manifest)
target_link_libraries(ccs-manifest PRIVATE ccscript::manifest_main)
_ccs_define_services(ccs-manifest)
