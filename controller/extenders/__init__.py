"""HTTP services that take part in decisions, as kube-scheduler's extenders do. docs/extenders.md has the protocol."""
