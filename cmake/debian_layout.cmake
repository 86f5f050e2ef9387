# CPack runs this on the files that it is about to pack. Debian's zsh looks in another folder.
set(zsh "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share/zsh")
if(CPACK_GENERATOR STREQUAL "DEB" AND EXISTS "${zsh}")
  file(RENAME "${zsh}/site-functions" "${zsh}/vendor-completions")
endif()
