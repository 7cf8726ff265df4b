set(folder ${PROJECT_SOURCE_DIR}/clients/starters)
# Only sources: playing a starter where it lies leaves a build beside them.
file(GLOB files CONFIGURE_DEPENDS ${folder}/README.md ${folder}/*/bot.* ${folder}/*/*.java)

darkforest_library(starters system)
include(../embed.cmake)
embed_files("" ${folder} ${files})
define_embedded_files(starters StarterFiles tools/starters/starters.h)
