darkforest_library(audit client organiser replay replay_fetcher season_rules wording)
