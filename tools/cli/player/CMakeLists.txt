darkforest_library(cli_player cli_frame up organiser play sim)
