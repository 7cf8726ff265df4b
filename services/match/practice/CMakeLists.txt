darkforest_library(practice PURE host practice_plan)
