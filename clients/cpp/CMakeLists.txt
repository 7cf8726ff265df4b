darkforest_library(client channel stubs system wording)
