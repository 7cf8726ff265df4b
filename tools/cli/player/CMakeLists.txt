darkforest_library(cli_player bot_files cli_frame up organiser piped_player play sim starters)
