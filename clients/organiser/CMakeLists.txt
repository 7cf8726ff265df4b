darkforest_library(organiser client ctfd tomlplusplus::tomlplusplus)
