darkforest_library(cli_frame client rpc wording)
target_compile_definitions(cli_frame PRIVATE DARKFOREST_VERSION="${PROJECT_VERSION}")
# Parsing runs once, and CLI11 is slow to optimise.
target_compile_options(cli_frame PRIVATE ${OPTIMISE_LITTLE})
