# Compiles files into a library, as string literals, which cost a compiler next to nothing.

# Chooses the remaining arguments for embedding, each named by `prefix` and its path below `base`.
function(embed_files prefix base)
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH path ${base} ${file})
    list(APPEND embedded_paths ${prefix}${path})
    list(APPEND embedded_files ${file})
  endforeach()
  return(PROPAGATE embedded_paths embedded_files)
endfunction()

# Gives `library` the definition of `function`, which returns the chosen files as EmbeddedFiles.
function(define_embedded_files library function header)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded_files.cc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DPATHS=${embedded_paths}" "-DFILES=${embedded_files}"
            -DFUNCTION=${function} -DHEADER=${header} -DOUTPUT=${output}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_FILE} ${embedded_files}
    VERBATIM)
  target_sources(${library} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# The build runs this file as a script, to write that definition.
if(CMAKE_SCRIPT_MODE_FILE)
  foreach(path file IN ZIP_LISTS PATHS FILES)
    file(SIZE ${file} size)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND entries "  {\"${path}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include \"${HEADER}\"
namespace darkforest {
constexpr EmbeddedFile kFiles[] = {
${entries}};
absl::Span<const EmbeddedFile> ${FUNCTION}() { return kFiles; }
}
")
endif()
