# The commands are in several libraries, so that an edit to one recompiles little.
add_subdirectory(frame)
add_subdirectory(analysis)
add_subdirectory(operating)
add_subdirectory(organiser)
add_subdirectory(player)
add_subdirectory(spectator)

darkforest_program(darkforest cli_analysis cli_operating cli_organiser cli_player cli_spectator)
