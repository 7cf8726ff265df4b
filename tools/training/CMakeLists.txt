darkforest_library(training PURE practice_plan replay)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # To look up sixteen letters at once. Such processors have had it since 2011.
  target_compile_options(training PRIVATE -mssse3)
endif()
