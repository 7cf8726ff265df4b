# The Python stubs, in python/darkforest/v1/ of the build folder. The tests run on the system's
# Python, so its protoc makes them, whichever gRPC the programs are built on.
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/darkforest/v1/*.proto)
set(out ${PROJECT_BINARY_DIR}/python)
add_custom_command(
  OUTPUT ${out}/darkforest/v1/game_pb2.py
  COMMAND ${CMAKE_COMMAND} -E make_directory ${out}
  COMMAND /usr/bin/protoc -I${PROJECT_SOURCE_DIR}/proto --python_out=${out} --grpc_out=${out}
          --plugin=protoc-gen-grpc=/usr/bin/grpc_python_plugin ${protos}
  DEPENDS ${protos})
add_custom_target(python_stubs ALL DEPENDS ${out}/darkforest/v1/game_pb2.py)

# Each test_<name>.py is the test e2e/<name>.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "e2e/\\1" name ${file})
  add_test(NAME ${name} COMMAND /usr/bin/python3 -m pytest ${file})
  set_tests_properties(${name} PROPERTIES
    LABELS e2e TIMEOUT 900 ENVIRONMENT DARKFOREST_BUILD=${PROJECT_BINARY_DIR})
endforeach()
