# The extension module, in python/ of the build folder, with the libraries that it loads.
if(NOT BUILD_PYTHON_EXTENSION)
  return()
endif()

set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python that the extension is for")
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
Python_add_library(darkforest_engine MODULE WITH_SOABI ${sources})
target_link_libraries(darkforest_engine PRIVATE pybind11::headers training)
target_link_options(darkforest_engine PRIVATE
  LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:--gc-sections)
set_target_properties(darkforest_engine PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python)
add_custom_command(TARGET darkforest_engine POST_BUILD
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bundle.py $<TARGET_FILE:darkforest_engine>)
