find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

# The GoogleTest program <name>_test, of every .cc file in the calling folder, linked to the
# remaining arguments. LABEL gives it a CTest label, and WITH_POSTGRES a server of its own.
function(darkforest_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test WITH_POSTGRES LABEL "")
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test
    PRIVATE project_options test_main ${test_UNPARSED_ARGUMENTS})
  # Optimising the tests' own code would cost more time than it saves.
  target_compile_options(${name}_test PRIVATE -O0)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(test_WITH_POSTGRES)
    set(launcher /usr/bin/python3 tests/support/postgres.py)
  endif()
  add_test(NAME ${name} COMMAND ${launcher} $<TARGET_FILE:${name}_test> --gtest_brief=1
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS "${test_LABEL}" TIMEOUT 900)
endfunction()

# Makes each test_<name>.py in the calling folder the test <prefix>/<name>, labelled e2e.
function(darkforest_pytests prefix)
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file IN LISTS files)
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "${prefix}/\\1" name ${file})
    add_test(NAME ${name} COMMAND /usr/bin/python3 -m pytest ${file})
    set_tests_properties(${name} PROPERTIES
      LABELS e2e TIMEOUT 900 ENVIRONMENT DARKFOREST_BUILD=${PROJECT_BINARY_DIR})
  endforeach()
endfunction()

darkforest_folders(${CMAKE_CURRENT_SOURCE_DIR})
