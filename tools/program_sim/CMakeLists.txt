darkforest_library(program_sim client host registry_server sim)
