# `messages` is the generated Protobuf code, and `stubs` the gRPC code on top of it.
file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} darkforest/v1/*.proto)
set(out ${CMAKE_CURRENT_BINARY_DIR})

foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem ${out}/${proto})
  set(outputs ${stem}.pb.cc ${stem}.pb.h)
  set(flags --cpp_out=${out})
  list(APPEND message_sources ${stem}.pb.cc)
  if(proto MATCHES "_service\\.proto$")
    list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
    list(APPEND flags --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    list(APPEND stub_sources ${stem}.grpc.pb.cc)
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc ${flags} ${proto}
    DEPENDS ${proto}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

add_library(messages STATIC ${message_sources})
target_include_directories(messages SYSTEM PUBLIC ${out})
target_link_libraries(messages PUBLIC protobuf::libprotobuf)
# Generated files repeat their private names.
set_target_properties(messages PROPERTIES UNITY_BUILD OFF)

add_library(stubs STATIC ${stub_sources})
target_link_libraries(stubs PUBLIC messages gRPC::grpc++)
# Nearly all of this is glue that never runs hot, and -O2 would double its compile time.
target_compile_options(stubs PRIVATE $<$<CONFIG:Release>:-O1>)

install(DIRECTORY darkforest DESTINATION share/darkforest/proto)
