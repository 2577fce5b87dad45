"""A single-node cluster in a sandbox: a control plane, containerd and a kubelet."""

import json
import resource
import secrets
from types import SimpleNamespace

import yaml

from tests.e2e.harness import host
from tests.e2e.harness.images import PAUSE_IMAGE
from tests.e2e.harness.packages import KUBERNETES_VERSION
from tests.live.server import Server
from tests.live.waiting import wait_for

NODE_NAME = "node"
# These addresses exist only in the sandbox's network namespace.
NODE_ADDRESS = "10.200.0.1"
_POD_SUBNET = "10.244.0.0/24"
_SERVICE_SUBNET = "10.96.0.0/24"
_API_SERVICE_ADDRESS = "10.96.0.1"
_CONTAINERD_SOCKET = "/run/containerd/containerd.sock"
TIMEOUT = 300


class SandboxClient(Server):
    """A Server whose connections are opened in the sandbox's network namespace."""

    def __init__(self, sandbox, token):
        super().__init__(SimpleNamespace(token=token, port=443, ca_file=sandbox.directory / "pki/ca.crt"))
        self._sandbox = sandbox

    def request(self, *arguments, **options):
        with self._sandbox.enter_network():
            return super().request(*arguments, **options)


class Node:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.kubeconfig = sandbox.directory / "admin.conf"
        self._token = secrets.token_hex()
        self._audit_log = sandbox.directory / "audit.log"
        self.client = SandboxClient(sandbox, self._token)
        sandbox.environment |= {"KUBECONFIG": str(self.kubeconfig), "KUBERC": "off"}
        # The sandbox has no route to a proxy, and Helm's state must stay under HOME.
        for name in list(sandbox.environment):
            if name.upper().endswith("_PROXY") or name.startswith(("XDG_", "HELM_")):
                del sandbox.environment[name]

    def start(self, image_archives):
        self._configure_network()
        self._start_containerd()
        self._create_credentials()
        self._start_control_plane()
        for archive in image_archives:
            self.run_ctr("images", "import", archive)
        self._start_kubelet()

    def wait_until(self, condition, description):
        """Like `wait_for`, but fails immediately if one of the node's daemons has exited."""
        __tracebackhide__ = True

        def check_condition():
            self.sandbox.check_daemons()
            return condition()

        return wait_for(check_condition, description, TIMEOUT)

    def run_kubectl(self, *arguments, **options):
        return self.sandbox.run("kubectl", *arguments, **options)

    def run_ctr(self, *arguments, **options):
        return self.sandbox.run("ctr", "--namespace=k8s.io", *arguments, **options)

    def read_audit_events(self):
        """Returns the completed requests of service accounts outside kube-system, oldest first."""
        *lines, _incomplete_line = self._audit_log.read_text().split("\n")
        return [json.loads(line) for line in lines]

    def _write_file(self, name, content):
        path = self.sandbox.directory / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def _configure_network(self):
        """Without kube-proxy, the API server's Service works because its address is local. No other Service does."""
        self.sandbox.run_script(
            "busybox ip link set lo up",
            f"busybox ip address add {_API_SERVICE_ADDRESS}/32 dev lo",
            "busybox ip link add node0 type bridge",
            f"busybox ip address add {NODE_ADDRESS}/24 dev node0",
            "busybox ip link set node0 up",
        )

    def _start_containerd(self):
        ipam = {"type": "host-local", "subnet": _POD_SUBNET}
        bridge = {"type": "bridge", "bridge": "pods0", "isDefaultGateway": True, "ipMasq": False, "ipam": ipam}
        cni_config = self._write_file("cni/pods.conflist", {"cniVersion": "1.0.0", "name": "pods", "plugins": [bridge]})
        config = f"""
            version = 2
            # This plugin writes to the host's /opt.
            disabled_plugins = ["io.containerd.internal.v1.opt"]
            [plugins."io.containerd.grpc.v1.cri"]
            sandbox_image = "{PAUSE_IMAGE}"
            # Lowering an OOM score requires CAP_SYS_RESOURCE.
            restrict_oom_score_adj = true
            disable_apparmor = true
            [plugins."io.containerd.grpc.v1.cri".cni]
            bin_dir = "{self.sandbox.tools.debian_root}/usr/lib/cni"
            conf_dir = "{cni_config.parent}"
        """
        self.sandbox.start_daemon("containerd", f"--config={self._write_file('containerd.toml', config)}")
        self.wait_until(lambda: self.run_ctr("version", check=False).returncode == 0, "containerd to listen")

    def _create_credentials(self):
        api_version = {"apiVersion": "kubeadm.k8s.io/v1beta4"}
        init = {
            "kind": "InitConfiguration",
            "localAPIEndpoint": {"advertiseAddress": NODE_ADDRESS, "bindPort": 443},
            "nodeRegistration": {"name": NODE_NAME, "criSocket": f"unix://{_CONTAINERD_SOCKET}"},
        }
        cluster = {
            "kind": "ClusterConfiguration",
            "kubernetesVersion": KUBERNETES_VERSION,
            "certificatesDir": str(self.sandbox.directory / "pki"),
            "encryptionAlgorithm": "ECDSA-P256",
            "networking": {"serviceSubnet": _SERVICE_SUBNET},
            "apiServer": {"certSANs": ["127.0.0.1"]},
        }
        config = self._write_file("kubeadm.yaml", yaml.safe_dump_all([api_version | init, api_version | cluster]))
        kubeadm = ("kubeadm", "init", "phase")
        self.sandbox.run(*kubeadm, "certs", "all", f"--config={config}")
        self.sandbox.run(
            *kubeadm, "kubeconfig", "all", f"--config={config}", f"--kubeconfig-dir={self.sandbox.directory}"
        )
        # admin.conf's group has no role until `kubeadm init` binds one.
        (self.sandbox.directory / "super-admin.conf").replace(self.kubeconfig)

    def _start_control_plane(self):
        audit_rules = [
            {"level": "None", "userGroups": ["system:serviceaccounts:kube-system"]},
            {"level": "Metadata", "userGroups": ["system:serviceaccounts"], "omitStages": ["RequestReceived"]},
        ]
        self._write_file("audit.json", {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": audit_rules})
        self._write_file("tokens.csv", f"{self._token},tests,tests,system:masters\n")
        self.sandbox.start_daemon("etcd", "--data-dir=etcd", "--unsafe-no-fsync")
        self.sandbox.start_daemon(
            "kube-apiserver",
            "--etcd-servers=http://127.0.0.1:2379",
            f"--advertise-address={NODE_ADDRESS}",
            "--secure-port=443",
            f"--service-cluster-ip-range={_SERVICE_SUBNET}",
            "--authorization-mode=Node,RBAC",
            "--token-auth-file=tokens.csv",
            "--client-ca-file=pki/ca.crt",
            "--tls-cert-file=pki/apiserver.crt",
            "--tls-private-key-file=pki/apiserver.key",
            "--kubelet-client-certificate=pki/apiserver-kubelet-client.crt",
            "--kubelet-client-key=pki/apiserver-kubelet-client.key",
            "--kubelet-preferred-address-types=InternalIP",
            "--service-account-issuer=moorage-e2e",
            "--service-account-key-file=pki/sa.pub",
            "--service-account-signing-key-file=pki/sa.key",
            "--audit-policy-file=audit.json",
            f"--audit-log-path={self._audit_log}",
        )
        self.wait_until(
            lambda: self.run_kubectl("get", "--raw=/readyz", check=False).returncode == 0, "kube-apiserver to be ready"
        )
        # `kubectl logs` and `kubectl exec` reach the kubelet as this user.
        role_flags = ("--clusterrole=system:kubelet-api-admin", "--user=kube-apiserver-kubelet-client")
        self.run_kubectl("create", "clusterrolebinding", "kubelet-client", *role_flags)
        common_flags = ("--leader-elect=false", "--secure-port=0")
        self.sandbox.start_daemon("kube-scheduler", "--kubeconfig=scheduler.conf", *common_flags)
        self.sandbox.start_daemon(
            "kube-controller-manager",
            "--kubeconfig=admin.conf",
            *common_flags,
            "--root-ca-file=pki/ca.crt",
            "--service-account-private-key-file=pki/sa.key",
            "--flex-volume-plugin-dir=/var/lib/volume-plugins",
        )

    def _start_kubelet(self):
        for name in host.KUBELET_SYSCTLS:
            file_system = self.sandbox.run("stat", "--file-system", "--format=%T", f"/proc/sys/{name}").stdout.strip()
            assert file_system != "proc", f"the kubelet would write the host's sysctl {name}"
        config = {
            "apiVersion": "kubelet.config.k8s.io/v1beta1",
            "kind": "KubeletConfiguration",
            "authentication": {"x509": {"clientCAFile": str(self.sandbox.directory / "pki/ca.crt")}},
            "containerRuntimeEndpoint": f"unix://{_CONTAINERD_SOCKET}",
            "cgroupDriver": "cgroupfs",
            "failSwapOn": False,
            # The defaults of these two require CAP_SYS_RESOURCE.
            "oomScoreAdj": 0,
            "maxOpenFiles": resource.getrlimit(resource.RLIMIT_NOFILE)[1],
            "makeIPTablesUtilChains": False,
            "hairpinMode": "none",
            "resolvConf": "",
            # Low disk space must not remove images, which cannot be pulled again.
            "imageGCHighThresholdPercent": 100,
            "evictionHard": {"memory.available": "100Mi"},
            "volumePluginDir": "/var/lib/volume-plugins",
        }
        self.sandbox.start_daemon(
            "kubelet",
            f"--config={self._write_file('kubelet.json', config)}",
            "--kubeconfig=kubelet.conf",
            f"--hostname-override={NODE_NAME}",
            f"--node-ip={NODE_ADDRESS}",
        )

        def is_schedulable():
            nodes = self.client.request("GET", "/api/v1/nodes")["items"]
            return nodes and not nodes[0]["spec"].get("taints")

        self.wait_until(is_schedulable, "the node to be schedulable")
