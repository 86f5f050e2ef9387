# What `cmake --install` gives: the commands, the libraries with their headers, and the CMake
# package `ccscript`, whose targets and functions have the names that they have in this project.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ccscript)

# The static libraries need each other, so the internal ones are installed as well.
foreach(name headers support compiler input ags_compat project linker vm jit runtime modules
             script_tree packages manifest_main)
  set_target_properties(ccscript_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ccscript_${name} EXPORT ccscript INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
install(DIRECTORY headers/ccscript TYPE INCLUDE)

install(TARGETS ccs agscc ccs-player EXPORT ccscript)
set_target_properties(ccs-manifest PROPERTIES EXPORT_NAME manifest)
install(TARGETS ccs-manifest EXPORT ccscript DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ccscript)

install(EXPORT ccscript NAMESPACE ccscript:: FILE ccscriptTargets.cmake DESTINATION ${config_folder})
get_target_property(jit_libraries ccscript_jit LINK_LIBRARIES)
set(needs_asmjit OFF)
if(asmjit::asmjit IN_LIST jit_libraries)
  set(needs_asmjit ON)
endif()
configure_package_config_file(cmake/ccscriptConfig.cmake.in ccscriptConfig.cmake
  INSTALL_DESTINATION ${config_folder})
write_basic_package_version_file(ccscriptConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/ccscriptConfig.cmake
  ${PROJECT_BINARY_DIR}/ccscriptConfigVersion.cmake
  cmake/Findutf8proc.cmake
  cmake/ccscript_packages.cmake
  cmake/package_exports.map
  DESTINATION ${config_folder})
