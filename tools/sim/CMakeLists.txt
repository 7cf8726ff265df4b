darkforest_library(sim bots pipes replay system Threads::Threads tool_messages)
