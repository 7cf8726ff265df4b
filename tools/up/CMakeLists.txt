darkforest_library(up bots client match_server registry_server runner web tool_messages)
