darkforest_library(game PURE base messages)
