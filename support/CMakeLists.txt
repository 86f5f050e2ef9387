ccs_add_library(support diagnostic_text.cpp nearest_name.cpp)
