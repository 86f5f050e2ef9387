ccs_add_package(terrain
  VERSION 1.0.0
  DEPENDS noise>=1.0.0
  SOURCES terrain.cpp
  COMPANION inspector.cpp)
