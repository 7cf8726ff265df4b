darkforest_library(match_server host practice rpc system)
darkforest_program(darkforest-match match_server)
