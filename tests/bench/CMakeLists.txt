find_package(benchmark CONFIG REQUIRED)

add_executable(engine_bench engine_bench.cc)
target_link_libraries(engine_bench PRIVATE maps benchmark::benchmark_main)
set_target_properties(engine_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(check_in_bench check_in_bench.cc)
target_link_libraries(check_in_bench PRIVATE registry_server stubs)
set_target_properties(check_in_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
