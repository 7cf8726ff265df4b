darkforest_library(report replay tool_messages)
