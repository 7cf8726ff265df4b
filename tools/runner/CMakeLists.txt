darkforest_library(runner client rpc sandbox sim)
