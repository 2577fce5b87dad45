# The database's volume exists in one place, and everything else follows from that.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: booking-data}
spec:
  resource: {apiVersion: v1, kind: PersistentVolumeClaim, name: booking-data}
  placement:
    clusterTolerations: [{key: tenant, value: booking}]
    clusterAffinity: {clusterNames: [paris-a]}
---
# The database runs where its volume is.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: booking-db}
spec:
  resource: {apiVersion: apps/v1, kind: StatefulSet, name: booking-db}
  replicas: 1
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 4Gi}
  scheduling:
    dependsOn: [{name: booking-data, sameCluster: true}]
  placement:
    clusterTolerations: [{key: tenant, value: booking}]
    clusterAffinity:
      labelSelector: {matchLabels: {tenant: booking}}
---
# The API makes many queries for each request, so it stays in the database's region.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: booking-api}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: booking-api}
  replicas: 3
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 4Gi}
  scheduling:
    dependsOn: [{name: booking-db, maxNetworkCost: 5}]
  placement:
    clusterTolerations: [{key: tenant, value: booking}]
    clusterAffinity:
      labelSelector: {matchLabels: {tenant: booking}}
---
# The front end wants two regions, and gets the two that are nearest to the API.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: booking-web}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: booking-web}
  replicas: 2
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 4Gi}
  scheduling:
    dependsOn: [{name: booking-api}]
  placement:
    clusterTolerations: [{key: tenant, value: booking}]
    clusterAffinity:
      labelSelector: {matchLabels: {tenant: booking}}
    spreadConstraints:
      - {spreadByField: region, minGroups: 2, maxGroups: 2}
      - {spreadByField: cluster, minGroups: 2, maxGroups: 2}
