darkforest_library(practice_plan PURE bots)
