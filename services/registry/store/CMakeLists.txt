find_package(OpenSSL REQUIRED)
darkforest_library(store system OpenSSL::SSL PkgConfig::pq PkgConfig::sqlite)
