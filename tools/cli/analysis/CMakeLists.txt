darkforest_library(cli_analysis cli_frame compare report replay_fetcher maps organiser retelling sandbox sim program_sim)
