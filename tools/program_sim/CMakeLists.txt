darkforest_library(program_sim up sim)
