find_package(OpenSSL REQUIRED)
darkforest_library(http system Boost::headers Boost::url OpenSSL::SSL)
