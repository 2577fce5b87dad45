apiVersion: v2
name: moorage
description: Decides which Kubernetes clusters each workload runs on, and says why
type: application
version: 0.2.0
appVersion: "0.2.0"
kubeVersion: ">=1.27.0-0"
keywords: [scheduler, multi-cluster, karmada]
