darkforest_library(toml_text PURE base tomlplusplus::tomlplusplus)
