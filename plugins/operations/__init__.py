"""What an operator asks for by hand: cordon, drain and rebalance.

Requests are annotations, because applying a manifest again leaves annotations that it does not name alone, while it
replaces a list such as `spec.taints` whole.
"""
