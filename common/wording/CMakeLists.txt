darkforest_library(wording game)
