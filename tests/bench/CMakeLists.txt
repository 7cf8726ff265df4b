find_package(benchmark CONFIG REQUIRED)

add_executable(engine_bench engine_bench.cc)
target_link_libraries(engine_bench PRIVATE maps benchmark::benchmark_main)
set_target_properties(engine_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
