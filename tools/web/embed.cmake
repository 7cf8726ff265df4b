# Writes OUTPUT, which defines EmbeddedFiles(): the files of PAGE, those of DOWNLOADS, and a zip of
# the latter. They are string literals, which cost a compiler next to nothing.
set(web ${CMAKE_CURRENT_LIST_DIR})
cmake_path(SET root NORMALIZE ${web}/../..)
cmake_path(REPLACE_FILENAME OUTPUT darkforest-starter.zip OUTPUT_VARIABLE zip)
cmake_path(GET OUTPUT PARENT_PATH generated)

# Adds each remaining argument to `entries`, to be served at `prefix` and its path below `base`.
function(embed prefix base)
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH path ${base} ${file})
    file(SIZE ${file} size)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND entries "  {\"${prefix}${path}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  set(entries "${entries}" PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY ${generated})
execute_process(
  COMMAND ${CMAKE_COMMAND} -E tar cf ${zip} --format=zip ${DOWNLOADS}
  WORKING_DIRECTORY ${root}
  COMMAND_ERROR_IS_FATAL ANY)

embed(/ ${web}/page ${PAGE})
embed(/downloads/ ${root} ${DOWNLOADS})
embed(/downloads/ ${generated} ${zip})

file(WRITE ${OUTPUT} "#include \"tools/web/embedded_files.h\"
namespace darkforest::web {
constexpr EmbeddedFile kFiles[] = {
${entries}};
absl::Span<const EmbeddedFile> EmbeddedFiles() { return kFiles; }
}
")
