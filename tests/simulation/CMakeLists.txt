add_subdirectory(world)
darkforest_test(simulation simulated_world)
