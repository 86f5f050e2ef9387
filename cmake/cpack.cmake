# What `cpack` makes of an installation: an archive and, where Debian's tools are, a .deb.
set(CPACK_GENERATOR TGZ)
find_program(CCS_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(CCS_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The ccscript maintainers")
set(CPACK_PACKAGE_DESCRIPTION "\
ccscript builds, tests and runs the scripts of Adventure Game Studio without
its Editor. This package has the commands, and the C++ libraries and headers
that embed the virtual machine in a game.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# To what the commands load comes what the CMake package looks for.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libfmt-dev, libmbedtls-dev, libpugixml-dev, libutf8proc-dev")
if(needs_asmjit)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libasmjit-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.22)")

include(CPack)
