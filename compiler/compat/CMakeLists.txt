ccs_add_library(ags_compat ags_compat.cpp)
target_link_libraries(ccscript_ags_compat PUBLIC ccscript::compiler ccscript::input)
