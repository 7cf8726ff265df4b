darkforest_library(cli_analysis cli_frame conduct maps organiser sim trial)
