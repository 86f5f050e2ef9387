ccs_add_package(noise VERSION 1.0.0 SOURCES noise.cpp)
