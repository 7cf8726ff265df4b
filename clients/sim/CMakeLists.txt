darkforest_library(sim bots replay system Threads::Threads)
