darkforest_library(cli_operating cli_frame registry_calls runner store load up organiser)
