find_package(OpenSSL REQUIRED)
darkforest_library(store registry_log system OpenSSL::SSL PkgConfig::pq PkgConfig::sqlite)
