darkforest_library(sim bot_files bots pipes replay sandbox system Threads::Threads tool_messages)
