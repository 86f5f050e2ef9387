ccs_add_library(linker .)
target_link_libraries(ccscript_linker PUBLIC ccscript::support)
