darkforest_library(host bots replay)
