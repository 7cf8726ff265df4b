darkforest_library(maps sim tool_messages)
