darkforest_library(sim bots replay system Threads::Threads tool_messages)
