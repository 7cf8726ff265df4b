darkforest_library(cli_player cli_frame up organiser piped_player play sim starters)
