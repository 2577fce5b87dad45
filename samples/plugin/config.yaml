# pip install samples/plugin
# moorage simulate --config samples/plugin/config.yaml -f samples/plugin/objects.yaml
apiVersion: moorage.dev/v1alpha1
kind: SchedulerConfiguration
profiles:
  - plugins:
      multiPoint:
        enabled: [{name: Seats}]
    pluginConfig:
      - name: Seats
        args: {folder: licences}
