darkforest_library(pipes engine system tomlplusplus::tomlplusplus)
