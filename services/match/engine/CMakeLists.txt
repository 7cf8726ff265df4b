darkforest_library(engine game absl::inlined_vector)
