cmake_minimum_required(VERSION 3.25)
project(darkforest VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# For code that never runs hot. With -O0, the linker would give the whole program that code's slow
# copies of inline functions, such as std::string's.
set(OPTIMISE_LITTLE $<$<CONFIG:Release>:-O1>)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

# gRPC's and Protobuf's headers take longer to compile than our code, so a folder's files are
# compiled 16 at a time. `./dev lint-includes` checks that each also compiles alone.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each folder's files together")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(absl CONFIG REQUIRED)
# Debian's Protobuf has no CMake config.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(gRPC CONFIG REQUIRED)
# So that the programs need no Boost where they run.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CLI11 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_library(CRYPTOPP_LIBRARY cryptopp REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-i18n icu-uc)
pkg_check_modules(pq REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

add_library(project_options INTERFACE)
target_include_directories(project_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(project_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers)

# A library of every .cc file in the calling folder but main.cc, linked to the remaining arguments.
# PURE marks one that has no gRPC, thread, clock or I/O. tests/layout checks both.
function(darkforest_library name)
  list(REMOVE_ITEM ARGN PURE)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC project_options ${ARGN})
endfunction()

# A program in bin/, from the calling folder's main.cc.
add_custom_target(programs)
function(darkforest_program name)
  add_executable(${name} main.cc)
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(programs ${name})
  install(TARGETS ${name})
endfunction()

# Adds every folder, up to four levels below these, that has a CMakeLists.txt.
function(darkforest_folders)
  foreach(depth "*" "*/*" "*/*/*" "*/*/*/*")
    list(TRANSFORM ARGN APPEND "/${depth}/CMakeLists.txt" OUTPUT_VARIABLE patterns)
    file(GLOB lists CONFIGURE_DEPENDS ${patterns})
    list(FILTER lists EXCLUDE REGEX "/node_modules/")
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

option(BUILD_PYTHON_EXTENSION "Build darkforest_engine, which needs everything compiled with -fPIC")

add_subdirectory(proto)
darkforest_folders(common services clients tools)

install(DIRECTORY deploy/systemd/ DESTINATION lib/systemd/system)
install(DIRECTORY docs/ DESTINATION share/doc/darkforest)
install(FILES CHANGELOG.md DESTINATION share/doc/darkforest)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
