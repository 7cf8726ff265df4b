darkforest_library(registry_server ctfd ledger serving store)
darkforest_program(darkforest-registry registry_server)
