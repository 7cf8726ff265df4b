# The page, and the files that it offers to bots' authors, are compiled into the program.
file(GLOB_RECURSE page CONFIGURE_DEPENDS page/*)
# The two services that a bot calls, and what they import.
set(protos match_service registry_service events game practice settings)
list(TRANSFORM protos REPLACE ".+" "${PROJECT_SOURCE_DIR}/proto/darkforest/v1/\\0.proto")
file(GLOB examples CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/clients/examples/*.md ${PROJECT_SOURCE_DIR}/clients/examples/*/*)
# Only sources: an author may have left a token or a build beside them.
list(FILTER examples INCLUDE REGEX "\\.(cc|go|m?js|md|mod|py)$|/(bot\\.toml|go/build|package\\.json)$")

# Each starter as a zip of the folder that `darkforest new` writes.
set(starters ${PROJECT_SOURCE_DIR}/clients/starters)
file(GLOB recipes CONFIGURE_DEPENDS RELATIVE ${starters} ${starters}/*/bot.toml)
foreach(recipe IN LISTS recipes)
  cmake_path(GET recipe PARENT_PATH language)
  file(GLOB sources CONFIGURE_DEPENDS ${starters}/${language}/bot.* ${starters}/${language}/*.java)
  set(starter_zip ${CMAKE_CURRENT_BINARY_DIR}/starters/${language}.zip)
  add_custom_command(
    OUTPUT ${starter_zip}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${language}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${language}
    COMMAND ${CMAKE_COMMAND} -E copy ${starters}/README.md ${sources} ${language}
    COMMAND ${CMAKE_COMMAND} -E tar cf ${starter_zip} --format=zip ${language}
    DEPENDS ${starters}/README.md ${sources}
    VERBATIM)
  list(APPEND starter_zips ${starter_zip})
  list(APPEND examples ${sources})
endforeach()

set(zip ${CMAKE_CURRENT_BINARY_DIR}/darkforest-starter.zip)
add_custom_command(
  OUTPUT ${zip}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${zip} --format=zip ${protos} ${examples}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${protos} ${examples}
  VERBATIM)

darkforest_library(web bot_files client replay retelling rpc season_rules wording tool_messages)
include(../embed.cmake)
embed_files(/ ${CMAKE_CURRENT_SOURCE_DIR}/page ${page})
embed_files(/downloads/ ${PROJECT_SOURCE_DIR} ${protos} ${examples})
embed_files(/downloads/ ${CMAKE_CURRENT_BINARY_DIR} ${zip} ${starter_zips})
define_embedded_files(web web::EmbeddedFiles tools/web/embedded_files.h)
