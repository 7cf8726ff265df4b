darkforest_library(cli_spectator audit cli_frame organiser web)
