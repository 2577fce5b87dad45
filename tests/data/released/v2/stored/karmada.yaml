apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/member-account: kube-system/moorage-alder-498c4080, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:20:00Z'
  generation: 1
  name: alder
  resourceVersion: '240'
  uid: ced446d0-2c10-4ac3-b154-c83cd2c91c97
spec:
  apiEndpoint: https://127.0.0.1:23954
  id: 63da9db3-694e-43ee-9583-a103bbbb4fe4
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
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: its workloads are reported on, reason: Reported, status: 'True',
    type: WorkloadsReported}
  kubernetesVersion: v1.34.3
  nodeRoom:
    allocatable: [64000, 137438953472, 220, 214748364800]
    groups:
    - allocatable: [32000, 68719476736, 110, 107374182400]
      nodes:
      - free: [28000, 68719476736, 106, 107374182400]
        labels: {kubernetes.io/hostname: large-1}
        name: large-1
      - free: [28000, 68719476736, 106, 107374182400]
        labels: {kubernetes.io/hostname: large-2}
        name: large-2
    labels: {kubernetes.io/arch: amd64, kubernetes.io/os: linux}
    resources: [cpu, memory, pods, ephemeral-storage]
    used: [8000, 0, 8, 0]
  nodeSummary: {readyNum: 2, totalNum: 2}
  podSummary: {nominated: 0, terminating: 0}
  resourceSummary:
    allocatable: {cpu: '64', ephemeral-storage: 200Gi, memory: 128Gi, pods: '220'}
    allocated: {cpu: '8', pods: '8'}
    allocating: {}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/member-account: kube-system/moorage-birch-498c4080, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:20:00Z'
  generation: 1
  name: birch
  resourceVersion: '241'
  uid: 2f728645-622f-4cc3-8a69-3bef6b2442bf
spec:
  apiEndpoint: https://127.0.0.1:27115
  id: 821164d7-0f69-49f8-b27a-a4b1061bde79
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
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: its workloads are reported on, reason: Reported, status: 'True',
    type: WorkloadsReported}
  kubernetesVersion: v1.34.3
  nodeRoom:
    allocatable: [16000, 274877906944, 440, 429496729600]
    groups:
    - allocatable: [4000, 68719476736, 110, 107374182400]
      nodes:
      - free: [3000, 68719476736, 109, 107374182400]
        labels: {kubernetes.io/hostname: small-1}
        name: small-1
      - free: [4000, 68719476736, 110, 107374182400]
        labels: {kubernetes.io/hostname: small-2}
        name: small-2
      - free: [4000, 68719476736, 110, 107374182400]
        labels: {kubernetes.io/hostname: small-3}
        name: small-3
      - free: [3000, 68719476736, 109, 107374182400]
        labels: {kubernetes.io/hostname: small-4}
        name: small-4
    labels: {disk: ssd, kubernetes.io/arch: amd64, kubernetes.io/os: linux}
    resources: [cpu, memory, pods, ephemeral-storage]
    used: [2000, 0, 2, 0]
  nodeSummary: {readyNum: 4, totalNum: 4}
  podSummary: {nominated: 0, terminating: 0}
  resourceSummary:
    allocatable: {cpu: '16', ephemeral-storage: 400Gi, memory: 256Gi, pods: '440'}
    allocated: {cpu: '2', pods: '2'}
    allocating: {}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/member-account: kube-system/moorage-cedar-498c4080, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:20:01Z'
  generation: 1
  name: cedar
  resourceVersion: '222'
  uid: 196f73ca-5f17-427f-a291-3c36a5eb8686
spec:
  apiEndpoint: https://127.0.0.1:24364
  id: 9d3b0d29-fa12-467b-b2d0-2c860708111e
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
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: its workloads are reported on, reason: Reported, status: 'True',
    type: WorkloadsReported}
  kubernetesVersion: v1.34.3
  nodeRoom:
    allocatable: [24000, 137438953472, 220, 214748364800, 2]
    groups:
    - allocatable: [16000, 68719476736, 110, 107374182400, 0]
      labels: {kubernetes.io/hostname: general}
      nodes:
      - free: [16000, 68719476736, 110, 107374182400, 0]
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
    used: [0, 0, 0, 0, 0]
  nodeSummary: {readyNum: 2, totalNum: 2}
  podSummary: {nominated: 0, terminating: 0}
  resourceSummary:
    allocatable: {cpu: '16', ephemeral-storage: 100Gi, memory: 64Gi, nvidia.com/gpu: '0', pods: '110'}
    allocated: {}
    allocating: {}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/member-account: kube-system/moorage-dogwood-498c4080, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:20:02Z'
  generation: 1
  name: dogwood
  resourceVersion: '225'
  uid: fa638b3c-ca14-4ad6-9b03-77dfbcb41dd2
spec:
  apiEndpoint: https://127.0.0.1:22079
  id: 15e552dc-a576-4ad1-923e-931915e64585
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
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: its workloads are reported on, reason: Reported, status: 'True',
    type: WorkloadsReported}
  kubernetesVersion: v1.34.3
  nodeRoom:
    allocatable: [8000, 68719476736, 110, 107374182400]
    groups:
    - allocatable: [8000, 68719476736, 110, 107374182400]
      nodes:
      - free: [8000, 68719476736, 110, 107374182400]
        name: only
    labels: {kubernetes.io/arch: amd64, kubernetes.io/hostname: only, kubernetes.io/os: linux}
    resources: [cpu, memory, pods, ephemeral-storage]
    used: [0, 0, 0, 0]
  nodeSummary: {readyNum: 1, totalNum: 1}
  podSummary: {nominated: 0, terminating: 0}
  resourceSummary:
    allocatable: {cpu: '8', ephemeral-storage: 100Gi, memory: 64Gi, pods: '110'}
    allocated: {}
    allocating: {}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'}
  creationTimestamp: '2027-01-08T14:20:15Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: divided
  namespace: default
  resourceVersion: '242'
  uid: 92cab273-46c0-44d9-9083-8193795d3a18
spec:
  clusters:
  - {name: alder, replicas: 5}
  - {name: birch, replicas: 1}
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
  replicas: 6
  resource: {apiVersion: apps/v1, kind: Deployment, name: divided, namespace: default}
status:
  aggregatedStatus:
  - applied: true
    clusterName: alder
    health: Healthy
    status: {availableReplicas: 5, generation: 1, observedGeneration: 1, readyReplicas: 5, replicas: 5, updatedReplicas: 5}
  - applied: true
    clusterName: birch
    health: Healthy
    status: {availableReplicas: 1, generation: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:20:15Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["alder"]},"weight":3},{"targetCluster":{"clusterNames":["birch"]},"weight":1}]}}}'}
  creationTimestamp: '2027-01-08T14:20:15Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: steady
  namespace: default
  resourceVersion: '239'
  uid: ef840e23-c3f9-45ab-ab6d-a54145a8e34a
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
  - {lastTransitionTime: '2027-01-08T14:20:15Z', message: Binding has been scheduled successfully., reason: Success, status: 'True',
    type: Scheduled}
  lastScheduledTime: '2027-01-08T14:20:15Z'
  schedulerObservedGeneration: 2
