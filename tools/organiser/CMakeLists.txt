darkforest_library(organiser client ctfd look_alikes season_rules tomlplusplus::tomlplusplus
  tool_messages)
