darkforest_library(cli_spectator cli_frame organiser web)
