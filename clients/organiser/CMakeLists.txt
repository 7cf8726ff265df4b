darkforest_library(organiser ctfd system tomlplusplus::tomlplusplus)
