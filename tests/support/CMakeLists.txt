darkforest_library(test_main GTest::gmock absl::symbolize Threads::Threads)
