set(sources ${PROJECT_SOURCE_DIR}/clients/python/src)
file(GLOB_RECURSE files CONFIGURE_DEPENDS ${sources}/darkforest/*.py)

darkforest_library(sandbox bot_files bots pipes system PkgConfig::seccomp Threads::Threads)
include(../embed.cmake)
embed_files("" ${sources} ${files})
define_embedded_files(sandbox PythonPackageFiles tools/sandbox/sandbox.h)
