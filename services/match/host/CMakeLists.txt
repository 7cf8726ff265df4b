darkforest_library(host PURE bots replay)
