darkforest_library(load client rpc tool_messages)
