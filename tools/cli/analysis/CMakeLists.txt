darkforest_library(cli_analysis cli_frame report maps organiser retelling sim program_sim)
