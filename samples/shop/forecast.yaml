# Of a kind that no member of the demo serves, so every cluster is refused.
apiVersion: serving.example.com/v1
kind: Model
metadata: {name: forecast}
spec: {source: "models/forecast:3"}
