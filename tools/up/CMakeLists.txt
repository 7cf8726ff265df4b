darkforest_library(up bots client match_server registry_server web tool_messages)
