darkforest_library(engine PURE game absl::inlined_vector)
