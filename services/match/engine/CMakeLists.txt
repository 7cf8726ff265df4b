darkforest_library(engine core absl::inlined_vector)
