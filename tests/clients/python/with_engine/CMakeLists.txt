if(BUILD_PYTHON_EXTENSION)
  darkforest_pytests(python)
endif()
