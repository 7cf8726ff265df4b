darkforest_library(pipes engine system toml_text)
