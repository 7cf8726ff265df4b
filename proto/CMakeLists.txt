# `messages` is the generated Protobuf code of the API and the stored formats, and `stubs` the gRPC
# code on top of it. `tool_messages` is that of tools/, which only a command prints.
file(GLOB protos CONFIGURE_DEPENDS darkforest/v1/*.proto tools/darkforest/v1/*.proto)
set(out ${CMAKE_CURRENT_BINARY_DIR})

foreach(proto IN LISTS protos)
  cmake_path(GET proto STEM name)
  set(stem ${out}/darkforest/v1/${name})
  set(outputs ${stem}.pb.cc ${stem}.pb.h)
  set(flags --cpp_out=${out})
  if(proto MATCHES "/tools/darkforest/v1/[^/]*$")
    list(APPEND tool_sources ${stem}.pb.cc)
  else()
    list(APPEND message_sources ${stem}.pb.cc)
  endif()
  if(name MATCHES "_service$")
    list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
    list(APPEND flags --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    list(APPEND stub_sources ${stem}.grpc.pb.cc)
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I. -Itools ${flags} darkforest/v1/${name}.proto
    DEPENDS ${proto}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

add_library(messages STATIC ${message_sources})
target_include_directories(messages SYSTEM PUBLIC ${out})
target_link_libraries(messages PUBLIC protobuf::libprotobuf)
add_library(tool_messages STATIC ${tool_sources})
target_link_libraries(tool_messages PUBLIC messages)
# Generated files repeat their private names.
set_target_properties(messages tool_messages PROPERTIES UNITY_BUILD OFF)

add_library(stubs STATIC ${stub_sources})
target_link_libraries(stubs PUBLIC messages gRPC::grpc++)
# Nearly all of this is glue that never runs hot, and -O2 would double its compile time.
target_compile_options(stubs PRIVATE ${OPTIMISE_LITTLE})

install(DIRECTORY darkforest tools DESTINATION share/darkforest/proto)
