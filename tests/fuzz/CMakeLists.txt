# libFuzzer comes with Clang. Only the sanitize preset lets it see into the libraries.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

add_executable(fuzzer main.cc targets.cc)
target_link_libraries(fuzzer PRIVATE audit bot_files bots organiser)
target_compile_options(fuzzer PRIVATE -fsanitize=fuzzer)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(target chain map replay replay_contents season_file team_list export bot_archive)
  add_test(NAME fuzz/${target} COMMAND fuzzer ${target} corpus/${target} -seed=1 -max_total_time=2)
endforeach()
