darkforest_library(channel system absl::synchronization gRPC::grpc++)
