darkforest_library(serving
  channel http absl::any_invocable CLI11::CLI11 gRPC::grpc++_reflection PkgConfig::prometheus
  spdlog::spdlog)

# Nothing else here needs CLI11 or spdlog, whose headers are slow.
set_source_files_properties(program.cc log.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(program.cc PROPERTIES
  COMPILE_DEFINITIONS DARKFOREST_VERSION="${PROJECT_VERSION}")

set(out ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT ${out}/health.pb.cc ${out}/health.pb.h
  COMMAND protobuf::protoc --cpp_out=${out} health.proto
  DEPENDS health.proto
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
target_sources(serving PRIVATE ${out}/health.pb.cc)
target_include_directories(serving SYSTEM PRIVATE ${out})
