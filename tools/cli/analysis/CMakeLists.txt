darkforest_library(cli_analysis cli_frame compare report maps organiser retelling sandbox sim program_sim)
