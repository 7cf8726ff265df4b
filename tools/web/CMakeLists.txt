# The page, and the files that it offers to bots' authors, are compiled into the program.
file(GLOB_RECURSE page CONFIGURE_DEPENDS page/*)
# The two services that a bot calls, and what they import.
set(protos match_service registry_service events game practice settings)
list(TRANSFORM protos REPLACE ".+" "${PROJECT_SOURCE_DIR}/proto/darkforest/v1/\\0.proto")
file(GLOB examples CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/clients/examples/*.md ${PROJECT_SOURCE_DIR}/clients/examples/*/*)
# Only sources: an author may have left a token or a build beside them.
list(FILTER examples INCLUDE REGEX "\\.(cc|go|m?js|md|mod|py)$|/(go/build|package\\.json)$")

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded_files.cc)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DPAGE=${page}" "-DDOWNLOADS=${protos};${examples}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${page} ${protos} ${examples}
  VERBATIM)

darkforest_library(web client replay rpc wording tool_messages)
target_sources(web PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
