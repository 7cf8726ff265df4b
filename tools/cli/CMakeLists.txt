# The commands are in several libraries, so that an edit to one recompiles little.

darkforest_program(darkforest cli_analysis cli_operating cli_organiser cli_player cli_spectator)
