# What `cmake --install` gives: the commands with their man pages and completions, the libraries with
# their headers, the manual, and the CMake package `ccscript`, whose targets and functions have the
# names that they have in this project.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ccscript)

# Builds all that is installed, and no test or example.
add_custom_target(ccs_installable)

# The static libraries need each other, so the internal ones are installed as well.
foreach(name headers support compiler input linker vm jit runtime modules script_tree packages
             game_files bundle project ags_frame ags_compat manifest_main messages debugger)
  set_target_properties(ccscript_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ccscript_${name} EXPORT ccscript INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  add_dependencies(ccs_installable ccscript_${name})
endforeach()
install(DIRECTORY headers/ccscript TYPE INCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(commands ccs agscc ccs-player)
install(TARGETS ${commands} EXPORT ccscript)
set_target_properties(ccs-manifest PROPERTIES EXPORT_NAME manifest)
install(TARGETS ccs-manifest EXPORT ccscript DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ccscript)
add_dependencies(ccs_installable ${commands} ccs-manifest)

# The plugins for AGS's engines: this build's, and those that `./dev cross` has put beside it. ccs looks
# in lib/, whatever the system calls its folder of libraries.
set(plugins lib/ccscript)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${plugins})
set(without_own "")
if(TARGET agsccscript)
  get_target_property(platform agsccscript CCS_PLATFORM)
  install(TARGETS agsccscript DESTINATION ${plugins}/${platform})
  install(TARGETS agsccscript_debug DESTINATION ${plugins}/${platform}/debug)
  add_dependencies(ccs_installable agsccscript agsccscript_debug)
  set(without_own PATTERN ${platform} EXCLUDE)
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/${plugins}/ DESTINATION ${plugins} ${without_own})

if(TARGET ccs_descriptions)
  add_dependencies(ccs_installable ccs_descriptions)
  set(share ${CMAKE_INSTALL_DATADIR})
  foreach(command IN LISTS commands)
    set(made ${PROJECT_BINARY_DIR}/tools/describe/${command})
    install(FILES ${made}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${made}.bash DESTINATION ${share}/bash-completion/completions RENAME ${command})
    install(FILES ${made}.zsh DESTINATION ${share}/zsh/site-functions RENAME _${command})
    install(FILES ${made}.fish DESTINATION ${share}/fish/vendor_completions.d)
  endforeach()
endif()

install(EXPORT ccscript NAMESPACE ccscript:: FILE ccscriptTargets.cmake DESTINATION ${config_folder})
get_target_property(jit_libraries ccscript_jit LINK_LIBRARIES)
set(needs_asmjit OFF)
if(asmjit::asmjit IN_LIST jit_libraries)
  set(needs_asmjit ON)
endif()
configure_package_config_file(cmake/ccscriptConfig.cmake.in ccscriptConfig.cmake
  INSTALL_DESTINATION ${config_folder})
# What was written for one release works with every later one.
write_basic_package_version_file(ccscriptConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/ccscriptConfig.cmake
  ${PROJECT_BINARY_DIR}/ccscriptConfigVersion.cmake
  cmake/FindMbedCrypto.cmake
  cmake/Findutf8proc.cmake
  cmake/ccscript_packages.cmake
  cmake/ccscript_scripts.cmake
  cmake/embed_bytes.cmake
  cmake/embedded_scripts.cpp.in
  cmake/embedded_scripts.h.in
  cmake/package_exports.map
  DESTINATION ${config_folder})

# A build has one CPack configuration, which is the outermost project's.
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/cpack.cmake)
endif()
