darkforest_library(test_cluster registry_calls store GTest::gmock)
target_compile_options(test_cluster PRIVATE -O0)
