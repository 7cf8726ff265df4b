darkforest_library(bot_files pipes starters PkgConfig::archive)
