darkforest_library(wording PURE game)
