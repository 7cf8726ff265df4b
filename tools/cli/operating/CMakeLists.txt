darkforest_library(cli_operating cli_frame registry_calls store load up organiser)
