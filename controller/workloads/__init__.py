"""Ordinary Kubernetes objects, and the bindings that policies make of them."""
