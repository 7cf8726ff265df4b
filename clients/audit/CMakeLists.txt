darkforest_library(audit client replay season_rules text)
