add_executable(example_bot bot.cc)
target_link_libraries(example_bot PRIVATE project_options stubs)
set_target_properties(example_bot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
