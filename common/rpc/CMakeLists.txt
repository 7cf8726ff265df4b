darkforest_library(rpc
  channel http absl::any_invocable CLI11::CLI11 PkgConfig::prometheus spdlog::spdlog)

# Nothing else here needs CLI11 or spdlog, whose headers are slow. Options are parsed only once.
set_source_files_properties(command_line.cc log.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(command_line.cc PROPERTIES
  COMPILE_OPTIONS ${OPTIMISE_LITTLE} COMPILE_DEFINITIONS DARKFOREST_VERSION="${PROJECT_VERSION}")

set(out ${CMAKE_CURRENT_BINARY_DIR})
configure_file(health.proto health.proto COPYONLY)
foreach(version v1 v1alpha)
  configure_file(reflection.proto.in reflection_${version}.proto @ONLY)
endforeach()
foreach(name health reflection_v1 reflection_v1alpha)
  add_custom_command(
    OUTPUT ${out}/${name}.pb.cc ${out}/${name}.pb.h
    COMMAND protobuf::protoc --cpp_out=. ${name}.proto
    DEPENDS ${out}/${name}.proto)
  set_source_files_properties(${out}/${name}.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(rpc PRIVATE ${out}/${name}.pb.cc)
endforeach()
target_include_directories(rpc SYSTEM PRIVATE ${out})
