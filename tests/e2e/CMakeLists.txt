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

darkforest_pytests(e2e)
# The longest start first, so that none is left to run alone at the end.
set_tests_properties(e2e/examples e2e/kills e2e/submitted_ladder e2e/tutorial e2e/web_page
  PROPERTIES COST 1000)
