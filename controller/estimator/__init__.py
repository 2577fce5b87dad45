"""Room by karmada-scheduler-estimator, a gRPC server that counts one member's nodes."""
