darkforest_library(replay PURE engine)
