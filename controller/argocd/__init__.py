"""`moorage argocd`: the plugin generator that tells Argo CD's ApplicationSets where a binding runs."""
