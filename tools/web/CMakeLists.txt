# The page, and the files that it offers to bots' authors, are compiled into the program.
file(GLOB_RECURSE page CONFIGURE_DEPENDS page/*)
# The two services that a bot calls, and what they import.
set(protos match_service registry_service events game practice settings)
list(TRANSFORM protos REPLACE ".+" "${PROJECT_SOURCE_DIR}/proto/darkforest/v1/\\0.proto")
file(GLOB examples CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/clients/examples/*.md ${PROJECT_SOURCE_DIR}/clients/examples/*/*)
# Only sources: an author may have left a token or a build beside them.
list(FILTER examples INCLUDE REGEX "\\.(cc|go|m?js|md|mod|py)$|/(go/build|package\\.json)$")

set(zip ${CMAKE_CURRENT_BINARY_DIR}/darkforest-starter.zip)
add_custom_command(
  OUTPUT ${zip}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${zip} --format=zip ${protos} ${examples}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${protos} ${examples}
  VERBATIM)

darkforest_library(web client replay retelling rpc season_rules wording tool_messages)
include(../embed.cmake)
embed_files(/ ${CMAKE_CURRENT_SOURCE_DIR}/page ${page})
embed_files(/downloads/ ${PROJECT_SOURCE_DIR} ${protos} ${examples})
embed_files(/downloads/ ${CMAKE_CURRENT_BINARY_DIR} ${zip})
define_embedded_files(web web::EmbeddedFiles tools/web/embedded_files.h)
