darkforest_library(simulated_world audit host ledger)
