darkforest_library(match_server host practice serving system)
darkforest_program(darkforest-match match_server)
