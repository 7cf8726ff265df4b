darkforest_library(organiser client ctfd season_rules tomlplusplus::tomlplusplus tool_messages)
