# For CMAKE_PROJECT_INCLUDE. Games ship with the plugin, so its parts are optimised as in a release.
function(ccs_optimise_plugin)
  if(TARGET agsccscript)
    set_property(TARGET agsccscript ccscript_bundle ccscript_jit ccscript_linker ccscript_profiling
                        ccscript_runtime ccscript_saved_game ccscript_support ccscript_vm
                 APPEND PROPERTY COMPILE_OPTIONS -O2)
  endif()
endfunction()
cmake_language(DEFER CALL ccs_optimise_plugin)
