"""From the Nodes and Pods of a member to the status of its Cluster."""
