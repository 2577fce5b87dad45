# For --config. Costs are round trips in milliseconds here; any one unit will do.
apiVersion: moorage.dev/v1alpha1
kind: SchedulerConfiguration
profiles:
  - pluginConfig:
      - name: NetworkCost
        args:
          regionLinks:
            - {from: eu-west-3, to: eu-south-1, cost: 20}
            - {from: eu-west-3, to: us-east-2, cost: 90}
          zoneLinks:
            - {from: eu-west-3a, to: eu-west-3b, cost: 2}
