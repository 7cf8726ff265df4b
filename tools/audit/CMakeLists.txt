darkforest_library(audit client organiser replay season_rules wording)
