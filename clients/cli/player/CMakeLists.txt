darkforest_library(cli_player cli_frame local organiser play sim)
