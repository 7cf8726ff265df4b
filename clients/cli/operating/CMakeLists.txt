darkforest_library(cli_operating cli_frame ledger store load local organiser)
