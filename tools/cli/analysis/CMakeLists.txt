darkforest_library(cli_analysis cli_frame compare report maps organiser retelling sim program_sim)
