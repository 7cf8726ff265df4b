darkforest_library(local bots client match_server registry_server web)
