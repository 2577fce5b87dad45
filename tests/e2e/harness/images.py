"""Builds a checkout's Dockerfile with buildah, without a registry.

The official Python base images are replaced by substitutes made of Debian's libraries and conda-forge's Python. They
verify the Dockerfile's own steps, and nothing about the official images.
"""

import json
import re
import resource
import shutil
import ssl
from contextlib import contextmanager
from pathlib import Path

from tests.e2e.harness.cache import CACHE_DIRECTORY, acquire_lock, ensure_directory
from tests.e2e.harness.packages import install_conda_packages, unpack_debian_packages
from tests.e2e.harness.sandbox import Sandbox

PAUSE_IMAGE = "localhost/pause:e2e"

# NumPy's wheel links against the system's libstdc++.
_BASE_PACKAGES = ("base-passwd", "coreutils", "dash", "libstdc++6", "login", "netbase", "passwd")
_BASE_PATH = "/usr/local/bin:/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin"
_CA_BUNDLE = "/run/host-ca-bundle.crt"


@contextmanager
def open_builder(tools):
    with acquire_lock("buildah"), Sandbox(tools, host_network=True) as sandbox:
        yield ImageBuilder(sandbox)


class ImageBuilder:
    """Each `build_*` method returns the path of an image archive. Layers and archives are cached between runs."""

    def __init__(self, sandbox):
        self._sandbox = sandbox
        helpers_directory = sandbox.tools.debian_root / "usr/lib/podman"
        configs = {
            "CONTAINERS_CONF": f"[engine]\nhelper_binaries_dir = [{json.dumps(str(helpers_directory))}]\n",
            "CONTAINERS_REGISTRIES_CONF": "unqualified-search-registries = []\n",
            "CONTAINERS_STORAGE_CONF": (
                f'[storage]\ndriver = "overlay"\ngraphroot = {json.dumps(str(CACHE_DIRECTORY / "layers"))}\n'
                'runroot = "/var/lib/buildah"\n'
            ),
        }
        for variable, text in configs.items():
            (sandbox.directory / variable).write_text(text)
            sandbox.environment[variable] = str(sandbox.directory / variable)
        sandbox.environment |= {"BUILDAH_FORMAT": "docker", "BUILDAH_ISOLATION": "chroot"}
        # buildah requires a signature policy, and finds it only under HOME or /etc. Every image here is built locally.
        policy_file = sandbox.directory / ".config/containers/policy.json"
        policy_file.parent.mkdir(parents=True)
        policy_file.write_text(json.dumps({"default": [{"type": "insecureAcceptAnything"}]}))
        # An interrupted build leaves its working containers in the storage.
        self._run_buildah("rm", "--all")

    def build_pause_image(self):
        def populate(directory):
            container = self._run_buildah("from", "scratch")
            self._run_buildah("copy", container, self._sandbox.tools.debian_root / "usr/bin/catatonit", "/pause")
            self._run_buildah("config", '--entrypoint=["/pause", "-P"]', container)
            self._run_buildah("commit", "--rm", container, f"docker-archive:{directory}/image.tar:{PAUSE_IMAGE}")

        return ensure_directory("pause", PAUSE_IMAGE, populate) / "image.tar"

    def build_dockerfile(self, name, checkout, reference):
        """Builds `checkout`'s Dockerfile as the image `reference`. `name` identifies its entries in the cache."""
        self._ensure_base_images((checkout / "Dockerfile").read_text())
        flags = ["--layers", "--pull=never", "--network=host"]
        if ca_bundle := ssl.get_default_verify_paths().cafile:
            flags.append(f"--volume={ca_bundle}:{_CA_BUNDLE}:ro")
        # buildah's default limits can exceed the hard limits, and raising those requires CAP_SYS_RESOURCE.
        for limit_name, limit in {"nofile": resource.RLIMIT_NOFILE, "nproc": resource.RLIMIT_NPROC}.items():
            hard_limit = resource.getrlimit(limit)[1]
            flags.append(f"--ulimit={limit_name}={hard_limit}:{hard_limit}")
        # The tag on the build stage keeps its layers from being pruned.
        self._run_buildah("build", *flags, "--target=build", f"--tag=localhost/{name}:build", checkout)
        image_id = self._run_buildah("build", *flags, f"--tag=localhost/{name}:final", checkout).splitlines()[-1]
        self._run_buildah("rmi", "--prune")

        def populate(directory):
            self._run_buildah("push", image_id, f"docker-archive:{directory}/image.tar:{reference}")

        return ensure_directory(name, (image_id, reference), populate) / "image.tar"

    def _ensure_base_images(self, dockerfile):
        [version] = re.findall(r"(?m)^ARG PYTHON_VERSION=(\S+)$", dockerfile)
        full, slim = (f"localhost/python:{version}-{variant}" for variant in ("bookworm", "slim-bookworm"))
        base_directory = ensure_directory("base", _BASE_PACKAGES, _populate_base_root)
        # Tagged last, and named after the cache key, so that a change to _BASE_PACKAGES rebuilds both images.
        marker = f"localhost/{base_directory.name}:{version}"
        if self._run_buildah("images", "--quiet", marker, check=False):
            return
        root = self._sandbox.directory / f"python-{version}"
        shutil.copytree(base_directory / "root", root, symlinks=True)
        install_conda_packages([f"python=={version}", "pip"], root / "usr/local", runtime_prefix=Path("/usr/local"))
        container = self._run_buildah("from", "scratch")
        self._run_buildah("copy", container, root, "/")
        self._run_buildah("config", f"--env=PATH={_BASE_PATH}", container)
        self._run_buildah("commit", "--rm", container, slim)
        container = self._run_buildah("from", "--pull=never", slim)
        if ssl.get_default_verify_paths().cafile:
            self._run_buildah("config", f"--env=PIP_CERT={_CA_BUNDLE}", container)
        self._run_buildah("commit", "--rm", container, full)
        self._run_buildah("tag", full, marker)

    def _run_buildah(self, *arguments, **options):
        return self._sandbox.run("buildah", *arguments, **options).stdout.strip()


def _populate_base_root(directory):
    root = directory / "root"
    unpack_debian_packages(_BASE_PACKAGES, root, with_dependencies=True)
    # The packages' maintainer scripts would create these.
    for name in ("passwd", "group"):
        shutil.copy(root / f"usr/share/base-passwd/{name}.master", root / "etc" / name)
    (root / "tmp").mkdir(exist_ok=True)
    (root / "tmp").chmod(0o1777)
