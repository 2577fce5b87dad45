apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/member-account: kube-system/moorage-alder-a2b084e7, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:28:17Z'
  generation: 1
  name: alder
  resourceVersion: '281'
  uid: dbd970c4-d22c-4da6-bca9-dbfb40dbfe76
spec:
  apiEndpoint: https://127.0.0.1:27024
  id: dd56ab13-e8b3-47c3-ac5f-1c151df3b000
  secretRef: {name: moorage-member-alder, namespace: moorage-system}
status:
  apiEnablements:
  - groupVersion: admissionregistration.k8s.io/v1
    resources:
    - {kind: MutatingWebhookConfiguration, name: mutatingwebhookconfigurations}
    - {kind: ValidatingAdmissionPolicy, name: validatingadmissionpolicies}
    - {kind: ValidatingAdmissionPolicyBinding, name: validatingadmissionpolicybindings}
    - {kind: ValidatingWebhookConfiguration, name: validatingwebhookconfigurations}
  - groupVersion: apiextensions.k8s.io/v1
    resources:
    - {kind: CustomResourceDefinition, name: customresourcedefinitions}
  - groupVersion: apiregistration.k8s.io/v1
    resources:
    - {kind: APIService, name: apiservices}
  - groupVersion: apps/v1
    resources:
    - {kind: ControllerRevision, name: controllerrevisions}
    - {kind: DaemonSet, name: daemonsets}
    - {kind: Deployment, name: deployments}
    - {kind: ReplicaSet, name: replicasets}
    - {kind: StatefulSet, name: statefulsets}
  - groupVersion: authentication.k8s.io/v1
    resources:
    - {kind: SelfSubjectReview, name: selfsubjectreviews}
    - {kind: TokenReview, name: tokenreviews}
  - groupVersion: authorization.k8s.io/v1
    resources:
    - {kind: LocalSubjectAccessReview, name: localsubjectaccessreviews}
    - {kind: SelfSubjectAccessReview, name: selfsubjectaccessreviews}
    - {kind: SelfSubjectRulesReview, name: selfsubjectrulesreviews}
    - {kind: SubjectAccessReview, name: subjectaccessreviews}
  - groupVersion: autoscaling/v1
    resources:
    - {kind: HorizontalPodAutoscaler, name: horizontalpodautoscalers}
  - groupVersion: autoscaling/v2
    resources:
    - {kind: HorizontalPodAutoscaler, name: horizontalpodautoscalers}
  - groupVersion: batch/v1
    resources:
    - {kind: CronJob, name: cronjobs}
    - {kind: Job, name: jobs}
  - groupVersion: certificates.k8s.io/v1
    resources:
    - {kind: CertificateSigningRequest, name: certificatesigningrequests}
  - groupVersion: coordination.k8s.io/v1
    resources:
    - {kind: Lease, name: leases}
  - groupVersion: discovery.k8s.io/v1
    resources:
    - {kind: EndpointSlice, name: endpointslices}
  - groupVersion: events.k8s.io/v1
    resources:
    - {kind: Event, name: events}
  - groupVersion: flowcontrol.apiserver.k8s.io/v1
    resources:
    - {kind: FlowSchema, name: flowschemas}
    - {kind: PriorityLevelConfiguration, name: prioritylevelconfigurations}
  - groupVersion: networking.k8s.io/v1
    resources:
    - {kind: IngressClass, name: ingressclasses}
    - {kind: Ingress, name: ingresses}
    - {kind: IPAddress, name: ipaddresses}
    - {kind: NetworkPolicy, name: networkpolicies}
    - {kind: ServiceCIDR, name: servicecidrs}
  - groupVersion: node.k8s.io/v1
    resources:
    - {kind: RuntimeClass, name: runtimeclasses}
  - groupVersion: policy/v1
    resources:
    - {kind: PodDisruptionBudget, name: poddisruptionbudgets}
  - groupVersion: rbac.authorization.k8s.io/v1
    resources:
    - {kind: ClusterRoleBinding, name: clusterrolebindings}
    - {kind: ClusterRole, name: clusterroles}
    - {kind: RoleBinding, name: rolebindings}
    - {kind: Role, name: roles}
  - groupVersion: resource.k8s.io/v1
    resources:
    - {kind: DeviceClass, name: deviceclasses}
    - {kind: ResourceClaim, name: resourceclaims}
    - {kind: ResourceClaimTemplate, name: resourceclaimtemplates}
    - {kind: ResourceSlice, name: resourceslices}
  - groupVersion: scheduling.k8s.io/v1
    resources:
    - {kind: PriorityClass, name: priorityclasses}
  - groupVersion: storage.k8s.io/v1
    resources:
    - {kind: CSIDriver, name: csidrivers}
    - {kind: CSINode, name: csinodes}
    - {kind: CSIStorageCapacity, name: csistoragecapacities}
    - {kind: StorageClass, name: storageclasses}
    - {kind: VolumeAttachment, name: volumeattachments}
    - {kind: VolumeAttributesClass, name: volumeattributesclasses}
  - groupVersion: v1
    resources:
    - {kind: Binding, name: bindings}
    - {kind: ComponentStatus, name: componentstatuses}
    - {kind: ConfigMap, name: configmaps}
    - {kind: Endpoints, name: endpoints}
    - {kind: Event, name: events}
    - {kind: LimitRange, name: limitranges}
    - {kind: Namespace, name: namespaces}
    - {kind: Node, name: nodes}
    - {kind: PersistentVolumeClaim, name: persistentvolumeclaims}
    - {kind: PersistentVolume, name: persistentvolumes}
    - {kind: Pod, name: pods}
    - {kind: PodTemplate, name: podtemplates}
    - {kind: ReplicationController, name: replicationcontrollers}
    - {kind: ResourceQuota, name: resourcequotas}
    - {kind: Secret, name: secrets}
    - {kind: ServiceAccount, name: serviceaccounts}
    - {kind: Service, name: services}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:28:40Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:28:40Z', message: its workloads are reported on, reason: Reported, status: 'True',
    type: WorkloadsReported}
  kubernetesVersion: v1.34.3
  nodeRoom:
    allocatable: [64000, 137438953472, 220, 214748364800]
    groups:
    - allocatable: [32000, 68719476736, 110, 107374182400]
      nodes:
      - free: [24000, 68719476736, 102, 107374182400]
        labels: {kubernetes.io/hostname: large-1}
        name: large-1
      - free: [24000, 68719476736, 102, 107374182400]
        labels: {kubernetes.io/hostname: large-2}
        name: large-2
    labels: {kubernetes.io/arch: amd64, kubernetes.io/os: linux}
    resources: [cpu, memory, pods, ephemeral-storage]
    used: [16000, 0, 16, 0]
  nodeSummary: {readyNum: 2, totalNum: 2}
  podSummary: {nominated: 0, terminating: 0}
  resourceSummary:
    allocatable: {cpu: '64', ephemeral-storage: 200Gi, memory: 128Gi, pods: '220'}
    allocated: {cpu: '16', pods: '16'}
    allocating: {}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/member-account: kube-system/moorage-birch-a2b084e7, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:28:18Z'
  generation: 1
  name: birch
  resourceVersion: '313'
  uid: 996194ed-4c1a-4b6f-ae59-894ef97e305a
spec:
  apiEndpoint: https://127.0.0.1:28516
  id: 7e3cc040-d0c1-49f3-87e0-440442acb037
  secretRef: {name: moorage-member-birch, namespace: moorage-system}
status:
  apiEnablements:
  - groupVersion: admissionregistration.k8s.io/v1
    resources:
    - {kind: MutatingWebhookConfiguration, name: mutatingwebhookconfigurations}
    - {kind: ValidatingAdmissionPolicy, name: validatingadmissionpolicies}
    - {kind: ValidatingAdmissionPolicyBinding, name: validatingadmissionpolicybindings}
    - {kind: ValidatingWebhookConfiguration, name: validatingwebhookconfigurations}
  - groupVersion: apiextensions.k8s.io/v1
    resources:
    - {kind: CustomResourceDefinition, name: customresourcedefinitions}
  - groupVersion: apiregistration.k8s.io/v1
    resources:
    - {kind: APIService, name: apiservices}
  - groupVersion: apps/v1
    resources:
    - {kind: ControllerRevision, name: controllerrevisions}
    - {kind: DaemonSet, name: daemonsets}
    - {kind: Deployment, name: deployments}
    - {kind: ReplicaSet, name: replicasets}
    - {kind: StatefulSet, name: statefulsets}
  - groupVersion: authentication.k8s.io/v1
    resources:
    - {kind: SelfSubjectReview, name: selfsubjectreviews}
    - {kind: TokenReview, name: tokenreviews}
  - groupVersion: authorization.k8s.io/v1
    resources:
    - {kind: LocalSubjectAccessReview, name: localsubjectaccessreviews}
    - {kind: SelfSubjectAccessReview, name: selfsubjectaccessreviews}
    - {kind: SelfSubjectRulesReview, name: selfsubjectrulesreviews}
    - {kind: SubjectAccessReview, name: subjectaccessreviews}
  - groupVersion: autoscaling/v1
    resources:
    - {kind: HorizontalPodAutoscaler, name: horizontalpodautoscalers}
  - groupVersion: autoscaling/v2
    resources:
    - {kind: HorizontalPodAutoscaler, name: horizontalpodautoscalers}
  - groupVersion: batch/v1
    resources:
    - {kind: CronJob, name: cronjobs}
    - {kind: Job, name: jobs}
  - groupVersion: certificates.k8s.io/v1
    resources:
    - {kind: CertificateSigningRequest, name: certificatesigningrequests}
  - groupVersion: coordination.k8s.io/v1
    resources:
    - {kind: Lease, name: leases}
  - groupVersion: discovery.k8s.io/v1
    resources:
    - {kind: EndpointSlice, name: endpointslices}
  - groupVersion: events.k8s.io/v1
    resources:
    - {kind: Event, name: events}
  - groupVersion: flowcontrol.apiserver.k8s.io/v1
    resources:
    - {kind: FlowSchema, name: flowschemas}
    - {kind: PriorityLevelConfiguration, name: prioritylevelconfigurations}
  - groupVersion: networking.k8s.io/v1
    resources:
    - {kind: IngressClass, name: ingressclasses}
    - {kind: Ingress, name: ingresses}
    - {kind: IPAddress, name: ipaddresses}
    - {kind: NetworkPolicy, name: networkpolicies}
    - {kind: ServiceCIDR, name: servicecidrs}
  - groupVersion: node.k8s.io/v1
    resources:
    - {kind: RuntimeClass, name: runtimeclasses}
  - groupVersion: policy/v1
    resources:
    - {kind: PodDisruptionBudget, name: poddisruptionbudgets}
  - groupVersion: rbac.authorization.k8s.io/v1
    resources:
    - {kind: ClusterRoleBinding, name: clusterrolebindings}
    - {kind: ClusterRole, name: clusterroles}
    - {kind: RoleBinding, name: rolebindings}
    - {kind: Role, name: roles}
  - groupVersion: resource.k8s.io/v1
    resources:
    - {kind: DeviceClass, name: deviceclasses}
    - {kind: ResourceClaim, name: resourceclaims}
    - {kind: ResourceClaimTemplate, name: resourceclaimtemplates}
    - {kind: ResourceSlice, name: resourceslices}
  - groupVersion: scheduling.k8s.io/v1
    resources:
    - {kind: PriorityClass, name: priorityclasses}
  - groupVersion: storage.k8s.io/v1
    resources:
    - {kind: CSIDriver, name: csidrivers}
    - {kind: CSINode, name: csinodes}
    - {kind: CSIStorageCapacity, name: csistoragecapacities}
    - {kind: StorageClass, name: storageclasses}
    - {kind: VolumeAttachment, name: volumeattachments}
    - {kind: VolumeAttributesClass, name: volumeattributesclasses}
  - groupVersion: v1
    resources:
    - {kind: Binding, name: bindings}
    - {kind: ComponentStatus, name: componentstatuses}
    - {kind: ConfigMap, name: configmaps}
    - {kind: Endpoints, name: endpoints}
    - {kind: Event, name: events}
    - {kind: LimitRange, name: limitranges}
    - {kind: Namespace, name: namespaces}
    - {kind: Node, name: nodes}
    - {kind: PersistentVolumeClaim, name: persistentvolumeclaims}
    - {kind: PersistentVolume, name: persistentvolumes}
    - {kind: Pod, name: pods}
    - {kind: PodTemplate, name: podtemplates}
    - {kind: ReplicationController, name: replicationcontrollers}
    - {kind: ResourceQuota, name: resourcequotas}
    - {kind: Secret, name: secrets}
    - {kind: ServiceAccount, name: serviceaccounts}
    - {kind: Service, name: services}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:28:40Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:28:40Z', message: its workloads are reported on, reason: Reported, status: 'True',
    type: WorkloadsReported}
  kubernetesVersion: v1.34.3
  nodeRoom:
    allocatable: [16000, 274877906944, 440, 429496729600]
    groups:
    - allocatable: [4000, 68719476736, 110, 107374182400]
      nodes:
      - free: [4000, 68719476736, 110, 107374182400]
        labels: {kubernetes.io/hostname: small-1}
        name: small-1
      - free: [2000, 68719476736, 108, 107374182400]
        labels: {kubernetes.io/hostname: small-2}
        name: small-2
      - free: [3000, 68719476736, 109, 107374182400]
        labels: {kubernetes.io/hostname: small-3}
        name: small-3
      - free: [3000, 68719476736, 109, 107374182400]
        labels: {kubernetes.io/hostname: small-4}
        name: small-4
    labels: {disk: ssd, kubernetes.io/arch: amd64, kubernetes.io/os: linux}
    resources: [cpu, memory, pods, ephemeral-storage]
    used: [4000, 0, 4, 0]
  nodeSummary: {readyNum: 4, totalNum: 4}
  podSummary: {nominated: 0, terminating: 0}
  resourceSummary:
    allocatable: {cpu: '16', ephemeral-storage: 400Gi, memory: 256Gi, pods: '440'}
    allocated: {cpu: '4', pods: '4'}
    allocating: {}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/member-account: kube-system/moorage-cedar-a2b084e7, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:28:18Z'
  generation: 1
  name: cedar
  resourceVersion: '363'
  uid: d743d987-931f-4704-97b1-4e208692345b
spec:
  apiEndpoint: https://127.0.0.1:22318
  id: 2611fcd2-86e2-413c-91df-ddc81d521a18
  secretRef: {name: moorage-member-cedar, namespace: moorage-system}
status:
  apiEnablements:
  - groupVersion: admissionregistration.k8s.io/v1
    resources:
    - {kind: MutatingWebhookConfiguration, name: mutatingwebhookconfigurations}
    - {kind: ValidatingAdmissionPolicy, name: validatingadmissionpolicies}
    - {kind: ValidatingAdmissionPolicyBinding, name: validatingadmissionpolicybindings}
    - {kind: ValidatingWebhookConfiguration, name: validatingwebhookconfigurations}
  - groupVersion: apiextensions.k8s.io/v1
    resources:
    - {kind: CustomResourceDefinition, name: customresourcedefinitions}
  - groupVersion: apiregistration.k8s.io/v1
    resources:
    - {kind: APIService, name: apiservices}
  - groupVersion: apps/v1
    resources:
    - {kind: ControllerRevision, name: controllerrevisions}
    - {kind: DaemonSet, name: daemonsets}
    - {kind: Deployment, name: deployments}
    - {kind: ReplicaSet, name: replicasets}
    - {kind: StatefulSet, name: statefulsets}
  - groupVersion: authentication.k8s.io/v1
    resources:
    - {kind: SelfSubjectReview, name: selfsubjectreviews}
    - {kind: TokenReview, name: tokenreviews}
  - groupVersion: authorization.k8s.io/v1
    resources:
    - {kind: LocalSubjectAccessReview, name: localsubjectaccessreviews}
    - {kind: SelfSubjectAccessReview, name: selfsubjectaccessreviews}
    - {kind: SelfSubjectRulesReview, name: selfsubjectrulesreviews}
    - {kind: SubjectAccessReview, name: subjectaccessreviews}
  - groupVersion: autoscaling/v1
    resources:
    - {kind: HorizontalPodAutoscaler, name: horizontalpodautoscalers}
  - groupVersion: autoscaling/v2
    resources:
    - {kind: HorizontalPodAutoscaler, name: horizontalpodautoscalers}
  - groupVersion: batch/v1
    resources:
    - {kind: CronJob, name: cronjobs}
    - {kind: Job, name: jobs}
  - groupVersion: certificates.k8s.io/v1
    resources:
    - {kind: CertificateSigningRequest, name: certificatesigningrequests}
  - groupVersion: coordination.k8s.io/v1
    resources:
    - {kind: Lease, name: leases}
  - groupVersion: discovery.k8s.io/v1
    resources:
    - {kind: EndpointSlice, name: endpointslices}
  - groupVersion: events.k8s.io/v1
    resources:
    - {kind: Event, name: events}
  - groupVersion: flowcontrol.apiserver.k8s.io/v1
    resources:
    - {kind: FlowSchema, name: flowschemas}
    - {kind: PriorityLevelConfiguration, name: prioritylevelconfigurations}
  - groupVersion: networking.k8s.io/v1
    resources:
    - {kind: IngressClass, name: ingressclasses}
    - {kind: Ingress, name: ingresses}
    - {kind: IPAddress, name: ipaddresses}
    - {kind: NetworkPolicy, name: networkpolicies}
    - {kind: ServiceCIDR, name: servicecidrs}
  - groupVersion: node.k8s.io/v1
    resources:
    - {kind: RuntimeClass, name: runtimeclasses}
  - groupVersion: policy/v1
    resources:
    - {kind: PodDisruptionBudget, name: poddisruptionbudgets}
  - groupVersion: rbac.authorization.k8s.io/v1
    resources:
    - {kind: ClusterRoleBinding, name: clusterrolebindings}
    - {kind: ClusterRole, name: clusterroles}
    - {kind: RoleBinding, name: rolebindings}
    - {kind: Role, name: roles}
  - groupVersion: resource.k8s.io/v1
    resources:
    - {kind: DeviceClass, name: deviceclasses}
    - {kind: ResourceClaim, name: resourceclaims}
    - {kind: ResourceClaimTemplate, name: resourceclaimtemplates}
    - {kind: ResourceSlice, name: resourceslices}
  - groupVersion: scheduling.k8s.io/v1
    resources:
    - {kind: PriorityClass, name: priorityclasses}
  - groupVersion: storage.k8s.io/v1
    resources:
    - {kind: CSIDriver, name: csidrivers}
    - {kind: CSINode, name: csinodes}
    - {kind: CSIStorageCapacity, name: csistoragecapacities}
    - {kind: StorageClass, name: storageclasses}
    - {kind: VolumeAttachment, name: volumeattachments}
    - {kind: VolumeAttributesClass, name: volumeattributesclasses}
  - groupVersion: v1
    resources:
    - {kind: Binding, name: bindings}
    - {kind: ComponentStatus, name: componentstatuses}
    - {kind: ConfigMap, name: configmaps}
    - {kind: Endpoints, name: endpoints}
    - {kind: Event, name: events}
    - {kind: LimitRange, name: limitranges}
    - {kind: Namespace, name: namespaces}
    - {kind: Node, name: nodes}
    - {kind: PersistentVolumeClaim, name: persistentvolumeclaims}
    - {kind: PersistentVolume, name: persistentvolumes}
    - {kind: Pod, name: pods}
    - {kind: PodTemplate, name: podtemplates}
    - {kind: ReplicationController, name: replicationcontrollers}
    - {kind: ResourceQuota, name: resourcequotas}
    - {kind: Secret, name: secrets}
    - {kind: ServiceAccount, name: serviceaccounts}
    - {kind: Service, name: services}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:28:40Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:28:40Z', message: its workloads are reported on, reason: Reported, status: 'True',
    type: WorkloadsReported}
  kubernetesVersion: v1.34.3
  nodeRoom:
    allocatable: [24000, 137438953472, 220, 214748364800, 2]
    groups:
    - allocatable: [16000, 68719476736, 110, 107374182400, 0]
      labels: {kubernetes.io/hostname: general}
      nodes:
      - free: [5000, 68719476736, 99, 107374182400, 0]
        name: general
    - allocatable: [8000, 68719476736, 110, 107374182400, 2]
      labels: {kubernetes.io/hostname: gpu}
      nodes:
      - free: [8000, 68719476736, 110, 107374182400, 2]
        name: gpu
      taints:
      - {effect: NoSchedule, key: gpu, value: 'yes'}
    labels: {kubernetes.io/arch: amd64, kubernetes.io/os: linux}
    resources: [cpu, memory, pods, ephemeral-storage, nvidia.com/gpu]
    used: [11000, 0, 11, 0, 0]
  nodeSummary: {readyNum: 2, totalNum: 2}
  podSummary: {nominated: 0, terminating: 0}
  resourceSummary:
    allocatable: {cpu: '16', ephemeral-storage: 100Gi, memory: 64Gi, nvidia.com/gpu: '0', pods: '110'}
    allocated: {cpu: '11', pods: '11'}
    allocating: {}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/cordoned: '2027-01-08T14:29:32Z/9dd4d100', moorage.dev/member-account: kube-system/moorage-dogwood-a2b084e7,
    moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:28:18Z'
  generation: 1
  name: dogwood
  resourceVersion: '344'
  uid: 1b933fd4-214a-4f6c-99fc-680bc02c4705
spec:
  apiEndpoint: https://127.0.0.1:26729
  id: da1124c0-47b6-4458-8e0d-ce7b635fa5fe
  secretRef: {name: moorage-member-dogwood, namespace: moorage-system}
status:
  apiEnablements:
  - groupVersion: admissionregistration.k8s.io/v1
    resources:
    - {kind: MutatingWebhookConfiguration, name: mutatingwebhookconfigurations}
    - {kind: ValidatingAdmissionPolicy, name: validatingadmissionpolicies}
    - {kind: ValidatingAdmissionPolicyBinding, name: validatingadmissionpolicybindings}
    - {kind: ValidatingWebhookConfiguration, name: validatingwebhookconfigurations}
  - groupVersion: apiextensions.k8s.io/v1
    resources:
    - {kind: CustomResourceDefinition, name: customresourcedefinitions}
  - groupVersion: apiregistration.k8s.io/v1
    resources:
    - {kind: APIService, name: apiservices}
  - groupVersion: apps/v1
    resources:
    - {kind: ControllerRevision, name: controllerrevisions}
    - {kind: DaemonSet, name: daemonsets}
    - {kind: Deployment, name: deployments}
    - {kind: ReplicaSet, name: replicasets}
    - {kind: StatefulSet, name: statefulsets}
  - groupVersion: authentication.k8s.io/v1
    resources:
    - {kind: SelfSubjectReview, name: selfsubjectreviews}
    - {kind: TokenReview, name: tokenreviews}
  - groupVersion: authorization.k8s.io/v1
    resources:
    - {kind: LocalSubjectAccessReview, name: localsubjectaccessreviews}
    - {kind: SelfSubjectAccessReview, name: selfsubjectaccessreviews}
    - {kind: SelfSubjectRulesReview, name: selfsubjectrulesreviews}
    - {kind: SubjectAccessReview, name: subjectaccessreviews}
  - groupVersion: autoscaling/v1
    resources:
    - {kind: HorizontalPodAutoscaler, name: horizontalpodautoscalers}
  - groupVersion: autoscaling/v2
    resources:
    - {kind: HorizontalPodAutoscaler, name: horizontalpodautoscalers}
  - groupVersion: batch/v1
    resources:
    - {kind: CronJob, name: cronjobs}
    - {kind: Job, name: jobs}
  - groupVersion: certificates.k8s.io/v1
    resources:
    - {kind: CertificateSigningRequest, name: certificatesigningrequests}
  - groupVersion: coordination.k8s.io/v1
    resources:
    - {kind: Lease, name: leases}
  - groupVersion: discovery.k8s.io/v1
    resources:
    - {kind: EndpointSlice, name: endpointslices}
  - groupVersion: events.k8s.io/v1
    resources:
    - {kind: Event, name: events}
  - groupVersion: flowcontrol.apiserver.k8s.io/v1
    resources:
    - {kind: FlowSchema, name: flowschemas}
    - {kind: PriorityLevelConfiguration, name: prioritylevelconfigurations}
  - groupVersion: networking.k8s.io/v1
    resources:
    - {kind: IngressClass, name: ingressclasses}
    - {kind: Ingress, name: ingresses}
    - {kind: IPAddress, name: ipaddresses}
    - {kind: NetworkPolicy, name: networkpolicies}
    - {kind: ServiceCIDR, name: servicecidrs}
  - groupVersion: node.k8s.io/v1
    resources:
    - {kind: RuntimeClass, name: runtimeclasses}
  - groupVersion: policy/v1
    resources:
    - {kind: PodDisruptionBudget, name: poddisruptionbudgets}
  - groupVersion: rbac.authorization.k8s.io/v1
    resources:
    - {kind: ClusterRoleBinding, name: clusterrolebindings}
    - {kind: ClusterRole, name: clusterroles}
    - {kind: RoleBinding, name: rolebindings}
    - {kind: Role, name: roles}
  - groupVersion: resource.k8s.io/v1
    resources:
    - {kind: DeviceClass, name: deviceclasses}
    - {kind: ResourceClaim, name: resourceclaims}
    - {kind: ResourceClaimTemplate, name: resourceclaimtemplates}
    - {kind: ResourceSlice, name: resourceslices}
  - groupVersion: scheduling.k8s.io/v1
    resources:
    - {kind: PriorityClass, name: priorityclasses}
  - groupVersion: storage.k8s.io/v1
    resources:
    - {kind: CSIDriver, name: csidrivers}
    - {kind: CSINode, name: csinodes}
    - {kind: CSIStorageCapacity, name: csistoragecapacities}
    - {kind: StorageClass, name: storageclasses}
    - {kind: VolumeAttachment, name: volumeattachments}
    - {kind: VolumeAttributesClass, name: volumeattributesclasses}
  - groupVersion: v1
    resources:
    - {kind: Binding, name: bindings}
    - {kind: ComponentStatus, name: componentstatuses}
    - {kind: ConfigMap, name: configmaps}
    - {kind: Endpoints, name: endpoints}
    - {kind: Event, name: events}
    - {kind: LimitRange, name: limitranges}
    - {kind: Namespace, name: namespaces}
    - {kind: Node, name: nodes}
    - {kind: PersistentVolumeClaim, name: persistentvolumeclaims}
    - {kind: PersistentVolume, name: persistentvolumes}
    - {kind: Pod, name: pods}
    - {kind: PodTemplate, name: podtemplates}
    - {kind: ReplicationController, name: replicationcontrollers}
    - {kind: ResourceQuota, name: resourcequotas}
    - {kind: Secret, name: secrets}
    - {kind: ServiceAccount, name: serviceaccounts}
    - {kind: Service, name: services}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:28:40Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:28:40Z', message: its workloads are reported on, reason: Reported, status: 'True',
    type: WorkloadsReported}
  kubernetesVersion: v1.34.3
  nodeRoom:
    allocatable: [8000, 68719476736, 110, 107374182400]
    groups:
    - allocatable: [8000, 68719476736, 110, 107374182400]
      nodes:
      - free: [6000, 68719476736, 108, 107374182400]
        name: only
    labels: {kubernetes.io/arch: amd64, kubernetes.io/hostname: only, kubernetes.io/os: linux}
    resources: [cpu, memory, pods, ephemeral-storage]
    used: [2000, 0, 2, 0]
  nodeSummary: {readyNum: 1, totalNum: 1}
  podSummary: {nominated: 0, terminating: 0}
  resourceSummary:
    allocatable: {cpu: '8', ephemeral-storage: 100Gi, memory: 64Gi, pods: '110'}
    allocated: {cpu: '2', pods: '2'}
    allocating: {}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/drain: 'dogwood=2027-01-08T14:29:32Z/9dd4d100', moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"promises":[{"cluster":"cedar","replicas":2,"since":"2027-01-08T14:29:32Z","used":{"cpu":9000,"pods":9}}],"move":{"reason":"Drain","replicas":2}},"leaving":[{"name":"dogwood","replicas":2,"since":"2027-01-08T14:29:32Z"}],"clusters":[],"lastScheduledTime":"2027-01-08T14:29:32Z"}',
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["dogwood","cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'}
  creationTimestamp: '2027-01-08T14:28:45Z'
  generation: 3
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: drained
  namespace: default
  resourceVersion: '362'
  uid: 35ab8d44-bade-4078-852c-ce000d8af07e
spec:
  clusters:
  - {name: cedar, replicas: 2}
  conflictResolution: Abort
  gracefulEvictionTasks:
  - {creationTimestamp: '2027-01-08T14:29:32Z', fromCluster: dogwood, producer: moorage, reason: Drain, replicas: 2, suppressDeletion: true}
  placement:
    clusterAffinity:
      clusterNames: [dogwood, cedar]
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements:
    resourceRequest: {cpu: '1'}
  replicas: 2
  resource: {apiVersion: apps/v1, kind: Deployment, name: drained, namespace: default}
status:
  aggregatedStatus:
  - applied: true
    clusterName: cedar
    health: Unhealthy
    status: {generation: 1, observedGeneration: 1, replicas: 2, unavailableReplicas: 2, updatedReplicas: 2}
  - applied: true
    clusterName: dogwood
    health: Healthy
    status: {availableReplicas: 2, generation: 1, observedGeneration: 1, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:29:32Z', message: '0/2 ready; cedar: 0 of 2 ready; kept running meanwhile: 2 on dogwood',
    observedGeneration: 3, reason: NotReady, status: 'False', type: Running}
  - {lastTransitionTime: '2027-01-08T14:28:46Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:29:32Z'
  schedulerObservedGeneration: 3
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"notes":{"finished":"dogwood=2"}}}',
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["dogwood","cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'}
  creationTimestamp: '2027-01-08T14:28:45Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: finished
  namespace: default
  resourceVersion: '308'
  uid: f3c9d226-390e-4fd7-b411-623b5b0eaef3
spec:
  clusters:
  - {name: dogwood, replicas: 2}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [dogwood, cedar]
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements:
    resourceRequest: {cpu: '1'}
  replicas: 2
  resource: {apiVersion: batch/v1, kind: Job, name: finished, namespace: default}
status:
  aggregatedStatus:
  - applied: true
    clusterName: dogwood
    health: Healthy
    status:
      completionTime: '2027-01-08T14:28:58Z'
      conditions:
      - {lastProbeTime: '2027-01-08T14:28:58Z', lastTransitionTime: '2027-01-08T14:28:58Z', message: Reached expected number
          of succeeded pods, reason: CompletionsReached, status: 'True', type: SuccessCriteriaMet}
      - {lastProbeTime: '2027-01-08T14:28:58Z', lastTransitionTime: '2027-01-08T14:28:58Z', message: Reached expected number
          of succeeded pods, reason: CompletionsReached, status: 'True', type: Complete}
      startTime: '2027-01-08T14:28:46Z'
      succeeded: 2
  conditions:
  - {lastTransitionTime: '2027-01-08T14:28:58Z', message: 0/2 ready; it has completed, observedGeneration: 2, reason: Completed,
    status: 'False', type: Running}
  - {lastTransitionTime: '2027-01-08T14:28:45Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:28:45Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"notes":{"finished":"birch=1"}}}',
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["alder"]},"weight":1},{"targetCluster":{"clusterNames":["birch"]},"weight":1}]}}}'}
  creationTimestamp: '2027-01-08T14:28:45Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: half-finished
  namespace: default
  resourceVersion: '314'
  uid: b876d07a-66ba-4a3d-8160-b4366240d258
spec:
  clusters:
  - {name: alder, replicas: 1}
  - {name: birch, replicas: 1}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [alder, birch]
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference:
        staticWeightList:
        - targetCluster:
            clusterNames: [alder]
          weight: 1
        - targetCluster:
            clusterNames: [birch]
          weight: 1
  replicaRequirements:
    resourceRequest: {cpu: '1'}
  replicas: 2
  resource: {apiVersion: batch/v1, kind: Job, name: half-finished, namespace: default}
status:
  aggregatedStatus:
  - applied: true
    clusterName: alder
    health: Healthy
    status: {active: 1, startTime: '2027-01-08T14:28:47Z'}
  - applied: true
    clusterName: birch
    health: Healthy
    status:
      completionTime: '2027-01-08T14:29:00Z'
      conditions:
      - {lastProbeTime: '2027-01-08T14:29:00Z', lastTransitionTime: '2027-01-08T14:29:00Z', message: Reached expected number
          of succeeded pods, reason: CompletionsReached, status: 'True', type: SuccessCriteriaMet}
      - {lastProbeTime: '2027-01-08T14:29:00Z', lastTransitionTime: '2027-01-08T14:29:00Z', message: Reached expected number
          of succeeded pods, reason: CompletionsReached, status: 'True', type: Complete}
      startTime: '2027-01-08T14:28:47Z'
      succeeded: 1
  conditions:
  - {lastTransitionTime: '2027-01-08T14:28:48Z', message: 1/1 ready, observedGeneration: 2, reason: AllReady, status: 'True',
    type: Running}
  - {lastTransitionTime: '2027-01-08T14:28:45Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:29:00Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"promises":[{"cluster":"cedar","replicas":6,"since":"2027-01-08T14:29:32Z","used":{"cpu":0,"pods":0}}],"move":{"reason":"RulesChanged","replicas":6}},"leaving":[{"name":"alder","replicas":6,"since":"2027-01-08T14:29:32Z"}],"clusters":[],"lastScheduledTime":"2027-01-08T14:29:32Z"}',
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'}
  creationTimestamp: '2027-01-08T14:28:45Z'
  generation: 4
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: moving
  namespace: default
  resourceVersion: '365'
  uid: f8c82dda-d26e-4dfa-afa7-90710b4a6287
spec:
  clusters:
  - {name: cedar, replicas: 6}
  conflictResolution: Abort
  gracefulEvictionTasks:
  - {creationTimestamp: '2027-01-08T14:29:32Z', fromCluster: alder, producer: moorage, reason: RulesChanged, replicas: 6,
    suppressDeletion: true}
  placement:
    clusterAffinity:
      clusterNames: [cedar]
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements:
    resourceRequest: {cpu: '1'}
  replicas: 6
  resource: {apiVersion: apps/v1, kind: Deployment, name: moving, namespace: default}
status:
  aggregatedStatus:
  - applied: true
    clusterName: alder
    health: Healthy
    status: {availableReplicas: 6, generation: 1, observedGeneration: 1, readyReplicas: 6, replicas: 6, updatedReplicas: 6}
  - applied: true
    clusterName: cedar
    health: Unhealthy
    status: {availableReplicas: 2, generation: 1, observedGeneration: 1, readyReplicas: 2, replicas: 6, unavailableReplicas: 4,
      updatedReplicas: 6}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:29:32Z', message: '2/6 ready; cedar: 2 of 6 ready; kept running meanwhile: 6 on alder',
    observedGeneration: 4, reason: NotReady, status: 'False', type: Running}
  - {lastTransitionTime: '2027-01-08T14:28:45Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:29:32Z'
  schedulerObservedGeneration: 4
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"promises":[{"cluster":"cedar","replicas":3,"since":"2027-01-08T14:29:32Z","used":{"cpu":6000,"pods":6}}],"move":{"reason":"DivisionChanged","replicas":4}},"leaving":[{"name":"alder","replicas":3,"since":"2027-01-08T14:29:32Z"}],"clusters":[{"name":"alder","replicas":1}],"lastScheduledTime":"2027-01-08T14:29:32Z"}',
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder","cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["alder"]},"weight":1},{"targetCluster":{"clusterNames":["cedar"]},"weight":3}]}}}'}
  creationTimestamp: '2027-01-08T14:28:45Z'
  generation: 4
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: shifting
  namespace: default
  resourceVersion: '355'
  uid: adabbd26-7b42-4569-aa33-ff6fd61c23cc
spec:
  clusters:
  - {name: alder, replicas: 4}
  - {name: cedar, replicas: 3}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [alder, cedar]
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference:
        staticWeightList:
        - targetCluster:
            clusterNames: [alder]
          weight: 1
        - targetCluster:
            clusterNames: [cedar]
          weight: 3
  replicaRequirements:
    resourceRequest: {cpu: '1'}
  replicas: 4
  resource: {apiVersion: apps/v1, kind: Deployment, name: shifting, namespace: default}
status:
  aggregatedStatus:
  - applied: true
    clusterName: alder
    health: Healthy
    status: {availableReplicas: 4, generation: 1, observedGeneration: 1, readyReplicas: 4, replicas: 4, updatedReplicas: 4}
  - applied: true
    clusterName: cedar
    health: Unhealthy
    status: {generation: 1, observedGeneration: 1, replicas: 3, unavailableReplicas: 3, updatedReplicas: 3}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:29:32Z', message: '1/4 ready; cedar: 0 of 3 ready; kept running meanwhile: 3 on alder',
    observedGeneration: 4, reason: NotReady, status: 'False', type: Running}
  - {lastTransitionTime: '2027-01-08T14:28:45Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:29:32Z'
  schedulerObservedGeneration: 4
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"promises":[{"cluster":"alder","replicas":3,"since":"2027-01-08T14:28:45Z","used":{"cpu":0,"pods":0}},{"cluster":"birch","replicas":1,"since":"2027-01-08T14:28:45Z","used":{"cpu":0,"pods":0}}]}}',
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["alder"]},"weight":3},{"targetCluster":{"clusterNames":["birch"]},"weight":1}]}}}'}
  creationTimestamp: '2027-01-08T14:28:45Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: steady
  namespace: default
  resourceVersion: '259'
  uid: e921a1ec-6118-41ca-82c5-791b982781ed
spec:
  clusters:
  - {name: alder, replicas: 3}
  - {name: birch, replicas: 1}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [alder, birch]
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference:
        staticWeightList:
        - targetCluster:
            clusterNames: [alder]
          weight: 3
        - targetCluster:
            clusterNames: [birch]
          weight: 1
  replicaRequirements:
    resourceRequest: {cpu: '1'}
  replicas: 4
  resource: {apiVersion: apps/v1, kind: Deployment, name: steady, namespace: default}
status:
  aggregatedStatus:
  - applied: true
    clusterName: alder
    health: Healthy
    status: {availableReplicas: 3, generation: 1, observedGeneration: 1, readyReplicas: 3, replicas: 3, updatedReplicas: 3}
  - applied: true
    clusterName: birch
    health: Healthy
    status: {availableReplicas: 1, generation: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:28:49Z', message: 4/4 ready, observedGeneration: 2, reason: AllReady, status: 'True',
    type: Running}
  - {lastTransitionTime: '2027-01-08T14:28:45Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:28:45Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"promises":[{"cluster":"birch","replicas":2,"since":"2027-01-08T14:28:56Z","used":{"cpu":3000,"pods":3}}],"notes":{"stuck":"alder=2:77:4050119510"}}}',
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'}
  creationTimestamp: '2027-01-08T14:28:45Z'
  generation: 4
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: stuck
  namespace: default
  resourceVersion: '300'
  uid: ff3d8ea0-d07e-4762-9cd8-09bfa404505b
spec:
  clusters:
  - {name: alder, replicas: 2}
  - {name: birch, replicas: 3}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [alder, birch]
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements:
    resourceRequest: {cpu: '1'}
  replicas: 5
  resource: {apiVersion: apps/v1, kind: Deployment, name: stuck, namespace: default}
status:
  aggregatedStatus:
  - applied: true
    clusterName: alder
    health: Healthy
    status: {availableReplicas: 2, generation: 2, observedGeneration: 2, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
  - applied: true
    clusterName: birch
    health: Healthy
    status: {availableReplicas: 3, generation: 2, observedGeneration: 2, readyReplicas: 3, replicas: 3, updatedReplicas: 3}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:28:57Z', message: 5/5 ready, observedGeneration: 4, reason: AllReady, status: 'True',
    type: Running}
  - {lastTransitionTime: '2027-01-08T14:28:45Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:28:56Z'
  schedulerObservedGeneration: 4
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"promises":[{"cluster":"birch","replicas":2,"since":"2027-01-08T14:29:33Z","used":{"cpu":4000,"pods":4}}]}}',
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'}
  creationTimestamp: '2027-01-08T14:29:33Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: undelivered
  namespace: default
  resourceVersion: '358'
  uid: 095a8659-be2e-4385-9bb6-7ee77d621206
spec:
  clusters:
  - {name: birch, replicas: 2}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [birch]
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements:
    resourceRequest: {cpu: '1'}
  replicas: 2
  resource: {apiVersion: apps/v1, kind: Deployment, name: undelivered, namespace: default}
status:
  conditions:
  - {lastTransitionTime: '2027-01-08T14:29:33Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:29:33Z'
  schedulerObservedGeneration: 2
