apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/member-account: kube-system/moorage-alder-fd8a3d01, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:12:27Z'
  generation: 1
  name: alder
  resourceVersion: '389'
  uid: 49df57fb-bc48-4faa-97c6-c19d19934b8a
spec:
  apiEndpoint: https://127.0.0.1:23075
  id: 76af0b93-6539-4fb2-9945-cc1286d37c22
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
  - {lastTransitionTime: '2027-01-08T14:13:05Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:13:05Z', message: its workloads are reported on, reason: Reported, status: 'True',
    type: WorkloadsReported}
  kubernetesVersion: v1.34.3
  nodeRoom:
    allocatable: [64000, 137438953472, 220, 214748364800]
    groups:
    - allocatable: [32000, 68719476736, 110, 107374182400]
      nodes:
      - free: [26000, 68719476736, 104, 107374182400]
        labels: {kubernetes.io/hostname: large-1}
        name: large-1
      - free: [24000, 68719476736, 102, 107374182400]
        labels: {kubernetes.io/hostname: large-2}
        name: large-2
    labels: {kubernetes.io/arch: amd64, kubernetes.io/os: linux}
    resources: [cpu, memory, pods, ephemeral-storage]
    used: [14000, 0, 14, 0]
  nodeSummary: {readyNum: 2, totalNum: 2}
  podSummary: {nominated: 0, terminating: 0}
  resourceSummary:
    allocatable: {cpu: '64', ephemeral-storage: 200Gi, memory: 128Gi, pods: '220'}
    allocated: {cpu: '14', pods: '14'}
    allocating: {}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/member-account: kube-system/moorage-birch-fd8a3d01, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:12:28Z'
  generation: 1
  name: birch
  resourceVersion: '331'
  uid: 94b65361-bcbc-4c5a-acea-c52a1ddcd62f
spec:
  apiEndpoint: https://127.0.0.1:22774
  id: fa6a0ed8-d289-4e22-87d4-a27f2e7577d0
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
  - {lastTransitionTime: '2027-01-08T14:13:05Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:13:05Z', message: its workloads are reported on, reason: Reported, status: 'True',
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
      - free: [3000, 68719476736, 109, 107374182400]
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
  annotations: {moorage.dev/member-account: kube-system/moorage-cedar-fd8a3d01, moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:12:30Z'
  generation: 1
  name: cedar
  resourceVersion: '373'
  uid: 73b9fe38-26a8-411a-8273-329f3d5ae5e2
spec:
  apiEndpoint: https://127.0.0.1:23218
  id: 067cb97e-f897-4909-98be-28e4bb71d07f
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
  - {lastTransitionTime: '2027-01-08T14:13:05Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:13:05Z', message: its workloads are reported on, reason: Reported, status: 'True',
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
  annotations: {moorage.dev/cordoned: '2027-01-08T14:14:44Z/d87a01a6', moorage.dev/member-account: kube-system/moorage-dogwood-fd8a3d01,
    moorage.dev/usage: Reported}
  creationTimestamp: '2027-01-08T14:12:31Z'
  generation: 1
  name: dogwood
  resourceVersion: '359'
  uid: 11d00214-91b4-47db-92d8-4ae45751b630
spec:
  apiEndpoint: https://127.0.0.1:23887
  id: cca2cf07-43b7-4934-969e-a9bd951ed585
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
  - {lastTransitionTime: '2027-01-08T14:13:05Z', message: 'the member answers, and its figures are current', reason: ClusterReady,
    status: 'True', type: Ready}
  - {lastTransitionTime: '2027-01-08T14:13:05Z', message: its workloads are reported on, reason: Reported, status: 'True',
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
  annotations: {moorage.dev/drain: 'dogwood=2027-01-08T14:14:44Z/d87a01a6'}
  creationTimestamp: '2027-01-08T14:13:17Z'
  generation: 1
  name: drained
  namespace: default
  resourceVersion: '382'
  uid: ded889d1-0de6-4ea8-8118-fe82ced877c9
spec:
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
  resource: {apiVersion: apps/v1, kind: Deployment, name: drained, namespace: default}
status:
  aggregatedStatus:
  - applied: true
    clusterName: dogwood
    health: Healthy
    status:
      availableReplicas: 2
      clusterVersion: '284'
      generation: 1
      nodes: {only: 2}
      observedGeneration: 1
      readyReplicas: 2
      replicas: 2
      unschedulable: []
      updatedReplicas: 2
  - applied: true
    clusterName: cedar
    health: Unhealthy
    status:
      clusterVersion: '373'
      generation: 1
      nodes: {general: 2}
      observedGeneration: 1
      replicas: 2
      unavailableReplicas: 2
      unschedulable: []
      updatedReplicas: 2
  appliedPlacement:
    move: {reason: Drain, replicas: 2}
    placement: '{"clusterAffinity":{"clusterNames":["dogwood","cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    promises:
    - cluster: cedar
      replicas: 2
      since: '2027-01-08T14:14:45Z'
      used: {cpu: 9000, pods: 9}
    requests: {cpu: 1000, pods: 1}
  clusters:
  - {name: cedar, replicas: 2}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:14:45Z', message: '0/2 ready; cedar: 0 of 2 ready; kept running meanwhile: 2 on dogwood',
    observedGeneration: 1, reason: NotReady, status: 'False', type: Running}
  - {lastTransitionTime: '2027-01-08T14:13:19Z', message: Binding has been scheduled successfully., observedGeneration: 1,
    reason: Success, status: 'True', type: Scheduled}
  decision:
    move: from dogwood (2) to cedar (2), for a drain
    rejections:
    - clusters: [alder, birch]
      count: 2
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    - clusters: [dogwood]
      count: 1
      detail: 'dogwood: it is being drained'
      plugin: Drain
      reason: cluster(s) were being drained
    scores:
    - cluster: cedar
      plugins: {ClusterLocality: 0, FreeRoom: 44}
      room: 7
      total: 44
    summary: cedar=2
    unplacedReplicas: 0
  lastScheduledTime: '2027-01-08T14:14:45Z'
  leaving:
  - {name: dogwood, replicas: 2, since: '2027-01-08T14:14:45Z'}
  observedGeneration: 1
  ready: 0/2
  replicas: 2
  schedulerObservedGeneration: 1
  selector: moorage.dev/pods=elsewhere
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {creationTimestamp: '2027-01-08T14:13:15Z', generation: 1, name: finished, namespace: default, resourceVersion: '321',
  uid: c023e4ae-80a5-4dc7-952e-422bc80436b3}
spec:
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
      clusterVersion: '318'
      completionTime: '2027-01-08T14:13:56Z'
      conditions:
      - {lastProbeTime: '2027-01-08T14:13:56Z', lastTransitionTime: '2027-01-08T14:13:56Z', message: Reached expected number
          of succeeded pods, reason: CompletionsReached, status: 'True', type: SuccessCriteriaMet}
      - {lastProbeTime: '2027-01-08T14:13:56Z', lastTransitionTime: '2027-01-08T14:13:56Z', message: Reached expected number
          of succeeded pods, reason: CompletionsReached, status: 'True', type: Complete}
      finishedRun: {name: default/finished, resourceUID: '', uid: d6303393-8aa7-4169-83f3-2ebe656dfa72}
      ready: 0
      startTime: '2027-01-08T14:13:20Z'
      succeeded: 2
      unschedulable: []
  appliedPlacement:
    notes: {finished: dogwood=2}
    placement: '{"clusterAffinity":{"clusterNames":["dogwood","cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    requests: {cpu: 1000, pods: 1}
  clusters:
  - {name: dogwood, replicas: 2}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:13:57Z', message: 0/2 ready; it has completed, observedGeneration: 1, reason: Completed,
    status: 'False', type: Running}
  - {lastTransitionTime: '2027-01-08T14:13:15Z', message: Binding has been scheduled successfully., observedGeneration: 1,
    reason: Success, status: 'True', type: Scheduled}
  decision:
    rejections:
    - clusters: [alder, birch]
      count: 2
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    - clusters: [cedar]
      count: 1
      detail: 'cedar: it is cordoned'
      plugin: Cordon
      reason: cluster(s) were cordoned
    scores:
    - cluster: dogwood
      plugins: {ClusterLocality: 0, FreeRoom: 100}
      room: 8
      total: 100
    summary: dogwood=2
    unplacedReplicas: 0
  lastScheduledTime: '2027-01-08T14:13:15Z'
  observedGeneration: 1
  ready: Completed
  replicas: 2
  schedulerObservedGeneration: 1
  selector: moorage.dev/pods=elsewhere
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {creationTimestamp: '2027-01-08T14:13:15Z', generation: 1, name: half-finished, namespace: default, resourceVersion: '330',
  uid: 04bb7c9e-0826-4ccd-9a23-55f5fee852e5}
spec:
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
    status:
      active: 1
      clusterVersion: '296'
      nodes: {large-1: 1}
      ready: 1
      startTime: '2027-01-08T14:13:27Z'
      unschedulable: []
  - applied: true
    clusterName: birch
    health: Healthy
    status:
      clusterVersion: '311'
      completionTime: '2027-01-08T14:14:06Z'
      conditions:
      - {lastProbeTime: '2027-01-08T14:14:06Z', lastTransitionTime: '2027-01-08T14:14:06Z', message: Reached expected number
          of succeeded pods, reason: CompletionsReached, status: 'True', type: SuccessCriteriaMet}
      - {lastProbeTime: '2027-01-08T14:14:06Z', lastTransitionTime: '2027-01-08T14:14:06Z', message: Reached expected number
          of succeeded pods, reason: CompletionsReached, status: 'True', type: Complete}
      finishedRun: {name: default/half-finished, resourceUID: '', uid: e168e07f-e30b-4b28-b2fa-5205f93d25b6}
      ready: 0
      startTime: '2027-01-08T14:13:28Z'
      succeeded: 1
      unschedulable: []
  appliedPlacement:
    notes: {finished: birch=1}
    placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["alder"]},"weight":1},{"targetCluster":{"clusterNames":["birch"]},"weight":1}]}}}'
    requests: {cpu: 1000, pods: 1}
  clusters:
  - {name: alder, replicas: 1}
  - {name: birch, replicas: 1}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:13:46Z', message: 1/1 ready, observedGeneration: 1, reason: AllReady, status: 'True',
    type: Running}
  - {lastTransitionTime: '2027-01-08T14:13:16Z', message: Binding has been scheduled successfully., observedGeneration: 1,
    reason: Success, status: 'True', type: Scheduled}
  decision:
    rejections:
    - clusters: [birch]
      count: 1
      plugin: its finished part
      reason: cluster(s) were not among those that its finished part allows
    - clusters: [cedar, dogwood]
      count: 2
      detail: 'cedar: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores:
    - cluster: alder
      plugins: {ClusterLocality: 10000, FreeRoom: 77}
      room: 48
      total: 10077
    summary: alder=1,birch=1
    unplacedReplicas: 0
  lastScheduledTime: '2027-01-08T14:14:08Z'
  observedGeneration: 1
  ready: 1/1
  replicas: 2
  schedulerObservedGeneration: 1
  selector: moorage.dev/pods=elsewhere
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {creationTimestamp: '2027-01-08T14:13:16Z', generation: 2, name: moving, namespace: default, resourceVersion: '390',
  uid: 45edc526-28a8-4b4b-a850-a77e1c82afec}
spec:
  conflictResolution: Abort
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
    status:
      availableReplicas: 4
      clusterVersion: '389'
      generation: 2
      nodes: {large-1: 1, large-2: 3}
      observedGeneration: 2
      readyReplicas: 4
      replicas: 4
      unschedulable: []
      updatedReplicas: 4
  - applied: true
    clusterName: cedar
    health: Unhealthy
    status:
      availableReplicas: 2
      clusterVersion: '373'
      generation: 1
      nodes: {general: 6}
      observedGeneration: 1
      readyReplicas: 2
      replicas: 6
      unavailableReplicas: 4
      unschedulable: []
      updatedReplicas: 6
  appliedPlacement:
    move: {reason: RulesChanged, replicas: 6}
    placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    requests: {cpu: 1000, pods: 1}
  clusters:
  - {name: cedar, replicas: 6}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:14:43Z', message: '2/6 ready; cedar: 2 of 6 ready; kept running meanwhile: 4 on alder',
    observedGeneration: 2, reason: NotReady, status: 'False', type: Running}
  - {lastTransitionTime: '2027-01-08T14:13:17Z', message: Binding has been scheduled successfully., observedGeneration: 2,
    reason: Success, status: 'True', type: Scheduled}
  decision:
    move: from alder (6) to cedar (6), for its rules
    rejections:
    - clusters: [alder, birch, dogwood]
      count: 3
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores:
    - cluster: cedar
      plugins: {ClusterLocality: 0, FreeRoom: 100}
      room: 16
      total: 100
    summary: cedar=6
    unplacedReplicas: 0
  lastScheduledTime: '2027-01-08T14:14:43Z'
  leaving:
  - {name: alder, replicas: 4, since: '2027-01-08T14:14:43Z'}
  observedGeneration: 2
  ready: 2/6
  replicas: 6
  schedulerObservedGeneration: 2
  selector: moorage.dev/pods=elsewhere
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {creationTimestamp: '2027-01-08T14:13:16Z', generation: 2, name: shifting, namespace: default, resourceVersion: '372',
  uid: 6aba1bc3-4654-43b3-8a2b-867cc51306a5}
spec:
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
    status:
      availableReplicas: 4
      clusterVersion: '296'
      generation: 1
      nodes: {large-1: 2, large-2: 2}
      observedGeneration: 1
      readyReplicas: 4
      replicas: 4
      unschedulable: []
      updatedReplicas: 4
  - applied: true
    clusterName: cedar
    health: Unhealthy
    status:
      clusterVersion: '368'
      generation: 1
      nodes: {general: 3}
      observedGeneration: 1
      replicas: 3
      unavailableReplicas: 3
      unschedulable: []
      updatedReplicas: 3
  appliedPlacement:
    move: {reason: DivisionChanged, replicas: 4}
    placement: '{"clusterAffinity":{"clusterNames":["alder","cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["alder"]},"weight":1},{"targetCluster":{"clusterNames":["cedar"]},"weight":3}]}}}'
    promises:
    - cluster: cedar
      replicas: 3
      since: '2027-01-08T14:14:43Z'
      used: {cpu: 6000, pods: 6}
    requests: {cpu: 1000, pods: 1}
  clusters:
  - {name: alder, replicas: 1}
  - {name: cedar, replicas: 3}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:14:43Z', message: '1/4 ready; cedar: 0 of 3 ready; kept running meanwhile: 3 on alder',
    observedGeneration: 2, reason: NotReady, status: 'False', type: Running}
  - {lastTransitionTime: '2027-01-08T14:13:17Z', message: Binding has been scheduled successfully., observedGeneration: 2,
    reason: Success, status: 'True', type: Scheduled}
  decision:
    move: from alder (3) to cedar (3), for a new division
    rejections:
    - clusters: [birch, dogwood]
      count: 2
      detail: 'birch: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores:
    - cluster: cedar
      plugins: {ClusterLocality: 0, FreeRoom: 62}
      room: 10
      total: 62
    - cluster: alder
      plugins: {ClusterLocality: 10000, FreeRoom: 81}
      room: 48
      total: 10081
    summary: alder=1,cedar=3
    unplacedReplicas: 0
  lastScheduledTime: '2027-01-08T14:14:43Z'
  leaving:
  - {name: alder, replicas: 3, since: '2027-01-08T14:14:43Z'}
  observedGeneration: 2
  ready: 1/4
  replicas: 4
  schedulerObservedGeneration: 2
  selector: moorage.dev/pods=elsewhere
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {creationTimestamp: '2027-01-08T14:13:15Z', generation: 1, name: steady, namespace: default, resourceVersion: '293',
  uid: e75dd91a-5b12-417d-842a-08e1fbecef28}
spec:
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
    clusterName: birch
    health: Healthy
    status:
      availableReplicas: 1
      clusterVersion: '258'
      generation: 1
      nodes: {small-3: 1}
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
      unschedulable: []
      updatedReplicas: 1
  - applied: true
    clusterName: alder
    health: Healthy
    status:
      availableReplicas: 3
      clusterVersion: '282'
      generation: 1
      nodes: {large-1: 1, large-2: 2}
      observedGeneration: 1
      readyReplicas: 3
      replicas: 3
      unschedulable: []
      updatedReplicas: 3
  appliedPlacement:
    placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["alder"]},"weight":3},{"targetCluster":{"clusterNames":["birch"]},"weight":1}]}}}'
    promises:
    - cluster: alder
      replicas: 3
      since: '2027-01-08T14:13:16Z'
      used: {cpu: 0, pods: 0}
    - cluster: birch
      replicas: 1
      since: '2027-01-08T14:13:16Z'
      used: {cpu: 0, pods: 0}
    requests: {cpu: 1000, pods: 1}
  clusters:
  - {name: alder, replicas: 3}
  - {name: birch, replicas: 1}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:13:41Z', message: 4/4 ready, observedGeneration: 1, reason: AllReady, status: 'True',
    type: Running}
  - {lastTransitionTime: '2027-01-08T14:13:16Z', message: Binding has been scheduled successfully., observedGeneration: 1,
    reason: Success, status: 'True', type: Scheduled}
  decision:
    rejections:
    - clusters: [cedar, dogwood]
      count: 2
      detail: 'cedar: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores:
    - cluster: alder
      plugins: {ClusterLocality: 0, FreeRoom: 100}
      room: 64
      total: 100
    - cluster: birch
      plugins: {ClusterLocality: 0, FreeRoom: 100}
      room: 16
      total: 100
    summary: alder=3,birch=1
    unplacedReplicas: 0
  lastScheduledTime: '2027-01-08T14:13:16Z'
  observedGeneration: 1
  ready: 4/4
  replicas: 4
  schedulerObservedGeneration: 1
  selector: moorage.dev/pods=elsewhere
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {creationTimestamp: '2027-01-08T14:13:16Z', generation: 1, name: stuck, namespace: default, resourceVersion: '314',
  uid: 3be03ad3-ae3a-4a38-98c2-1a7357293a64}
spec:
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
    clusterName: birch
    health: Healthy
    status:
      availableReplicas: 3
      clusterVersion: '311'
      generation: 2
      nodes: {small-1: 1, small-2: 1, small-4: 1}
      observedGeneration: 2
      readyReplicas: 3
      replicas: 3
      unschedulable: []
      updatedReplicas: 3
  - applied: true
    clusterName: alder
    health: Healthy
    status:
      availableReplicas: 2
      clusterVersion: '296'
      generation: 2
      nodes: {large-1: 1, large-2: 1}
      observedGeneration: 2
      readyReplicas: 2
      replicas: 2
      unschedulable: []
      updatedReplicas: 2
  appliedPlacement:
    notes: {stuck: 'alder=2:74:4050119510'}
    placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    promises:
    - cluster: alder
      replicas: 2
      since: '2027-01-08T14:13:17Z'
      used: {cpu: 4000, pods: 4}
    - cluster: birch
      replicas: 2
      since: '2027-01-08T14:13:40Z'
      used: {cpu: 3000, pods: 3}
    requests: {cpu: 1000, pods: 1}
  clusters:
  - {name: alder, replicas: 2}
  - {name: birch, replicas: 3}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:13:51Z', message: 5/5 ready, observedGeneration: 1, reason: AllReady, status: 'True',
    type: Running}
  - {lastTransitionTime: '2027-01-08T14:13:17Z', message: Binding has been scheduled successfully., observedGeneration: 1,
    reason: Success, status: 'True', type: Scheduled}
  decision:
    move: from alder (2) to birch (2), for replicas that no node takes
    rejections:
    - clusters: [cedar, dogwood]
      count: 2
      detail: 'cedar: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores:
    - cluster: birch
      plugins: {ClusterLocality: 10000, FreeRoom: 88}
      room: 12
      total: 10088
    - cluster: alder
      plugins: {ClusterLocality: 10000, FreeRoom: 78}
      room: -2
      total: 10078
    summary: alder=2,birch=3
    unplacedReplicas: 0
  lastScheduledTime: '2027-01-08T14:13:40Z'
  observedGeneration: 1
  ready: 5/5
  replicas: 5
  schedulerObservedGeneration: 1
  selector: moorage.dev/pods=elsewhere
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {creationTimestamp: '2027-01-08T14:14:47Z', generation: 1, name: undelivered, namespace: default, resourceVersion: '381',
  uid: 73a0e6df-ee9e-48de-9283-34811f992ccd}
spec:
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
  aggregatedStatus:
  - applied: false
    appliedMessage: Deployment default/undelivered was not found
    clusterName: birch
    health: Unknown
    status:
      unschedulable: []
  appliedPlacement:
    placement: '{"clusterAffinity":{"clusterNames":["birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    promises:
    - cluster: birch
      replicas: 2
      since: '2027-01-08T14:14:47Z'
      used: {cpu: 4000, pods: 4}
    requests: {cpu: 1000, pods: 1}
  clusters:
  - {name: birch, replicas: 2}
  conditions:
  - {lastTransitionTime: '2027-01-08T14:14:47Z', message: '0/2 ready; birch: the workload is not there: Deployment default/undelivered
      was not found', observedGeneration: 1, reason: NotApplied, status: 'False', type: Running}
  - {lastTransitionTime: '2027-01-08T14:14:47Z', message: Binding has been scheduled successfully., observedGeneration: 1,
    reason: Success, status: 'True', type: Scheduled}
  decision:
    rejections:
    - clusters: [alder, cedar, dogwood]
      count: 3
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores:
    - cluster: birch
      plugins: {ClusterLocality: 0, FreeRoom: 75}
      room: 12
      total: 75
    summary: birch=2
    unplacedReplicas: 0
  lastScheduledTime: '2027-01-08T14:14:47Z'
  observedGeneration: 1
  ready: 0/2
  replicas: 2
  schedulerObservedGeneration: 1
  selector: moorage.dev/pods=elsewhere
