"""`moorage render`: manifests as each cluster should have them."""
