"""The command line of `moorage run`, spelt as Go programs spell it, so that karmada-scheduler's runs unchanged."""

import argparse
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from moorage.controller.errors import UserError
from moorage.controller.estimator import options as estimator
from moorage.controller.manifests.sections import GO_BOOLEANS, parse_duration
from moorage.controller.observability.endpoints import parse_address
from moorage.framework.host import suggest


def _boolean(text: str) -> bool:
    if text not in GO_BOOLEANS:
        raise argparse.ArgumentTypeError(f"must be true or false, found {text!r}")
    return GO_BOOLEANS[text]


def _reader[Value](
    read: Callable[[str], Value], allowed: Callable[[Value], bool], wanted: str
) -> Callable[[str], Value]:
    def checked(text: str) -> Value:
        try:
            if allowed(value := read(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"must be {wanted}, found {text!r}")

    return checked


_duration = _reader(parse_duration, lambda seconds: seconds >= 0, "a duration such as 500ms, 15s or 1m30s")
_count = _reader(int, lambda number: number >= 0, "a whole number, 0 or more")
_number = _reader(float, math.isfinite, "a number")

# Accepted so that karmada-scheduler's command line runs. docs/operations.md says why each has no effect.
_WITHOUT_EFFECT: dict[Callable[[str], object], str] = {
    _boolean: """enable-pprof add-dir-header alsologtostderr legacy-stderr-threshold-behavior logtostderr one-output
        skip-headers skip-log-headers log-json-split-stream log-text-split-stream""",
    _duration: "log-flush-frequency",
    _count: "rate-limiter-bucket-size log-file-max-size",
    _number: "rate-limiter-qps",
    str: """profiling-bind-address alsologtostderrthreshold log-backtrace-at log-dir log-file stderrthreshold vmodule
        log-json-info-buffer-size log-text-info-buffer-size""",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(
            prog="moorage run",
            usage="moorage run [FLAGS]",
            description="Place bindings on clusters, until stopped. A flag outweighs the configuration file.",
            epilog="karmada-scheduler's other flags (klog, pprof, the rate limiter) are accepted.",
            allow_abbrev=False,
        )
        self.names: list[str] = []
        self._with_value: set[str] = set()

    def flag(self, name: str, read: Callable[[str], object], metavar: str, text: str, default: object = None) -> None:
        self.names.append(f"--{name}")
        spellings = ["-v", "--v"] if name == "v" else [f"--{name}"]
        if read is _boolean:
            self.add_argument(*spellings, type=read, metavar=metavar, help=text, default=default, nargs="?", const=True)
        else:
            self._with_value.update(spellings)
            self.add_argument(*spellings, type=read, metavar=metavar, help=text, default=default)

    def list_flag(self, name: str, metavar: str, text: str) -> None:
        self.names.append(f"--{name}")
        self._with_value.add(f"--{name}")
        self.add_argument(f"--{name}", action="append", metavar=metavar, help=text, default=[])

    def with_values_attached(self, words: Sequence[str]) -> list[str]:
        """As in Go, a value may start with a dash. Unlike there, a forgotten value does not swallow the next flag."""
        joined: list[str] = []
        for word in words:
            is_flag = _with_dashes(word).partition("=")[0] in (*self.names, "-v", "-h", "--help")
            if joined and joined[-1] in self._with_value and not is_flag:
                joined[-1] += f"={word}"
            else:
                joined.append(_with_dashes(word))
        return joined

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message.removeprefix('argument ')}. See `moorage run --help`.")


def parse_flags(words: Sequence[str]) -> argparse.Namespace:
    """A flag that the file or the mode can stand in for is None unless it was given."""
    parser = _parser()
    flags, unknown = parser.parse_known_args(parser.with_values_attached(words))
    if unknown:
        name = unknown[0].partition("=")[0]
        raise UserError(f"{name}: `moorage run` has no such flag. {suggest(name, parser.names)}")
    parse_address(flags.health_probe_bind_address, "--health-probe-bind-address")
    parse_address(flags.metrics_bind_address, "--metrics-bind-address")
    return flags


def _with_dashes(word: str) -> str:
    """klog's flags are also spelt with underscores."""
    return re.sub(r"^--[\w-]+", lambda name: name[0].replace("_", "-"), word)


def _one_of(*choices: str) -> Callable[[str], str]:
    return _reader(str, choices.__contains__, " or ".join(choices))


def _parser() -> _Parser:
    parser = _Parser()
    flag = parser.flag
    flag("kubeconfig", str, "FILE", "Else the file's clientConnection, else KUBECONFIG, else the pod's account.")
    flag("master", str, "URL", "Replaces the server's address.")
    flag("config", Path, "FILE", "A SchedulerConfiguration or KubeSchedulerConfiguration file.")
    flag("mode", _one_of("auto", "standalone", "karmada"), "MODE", "auto (default), standalone or karmada.", "auto")
    flag("preset", str, "default|karmada", "For each profile that names none. By default it follows the mode.")
    flag("shadow", _boolean, "BOOL", "Write nothing, and report where it would decide otherwise.", False)
    flag("scheduler-name", str, "NAME", "The spec.schedulerName to serve (default-scheduler).")
    flag("kube-api-qps", _number, "N", "Requests a second. By default there is no limit.")
    flag("kube-api-burst", _count, "N", "Requests at once, under that limit (60).")
    flag("metrics-bind-address", str, "HOST:PORT", "For /metrics (:8080); 0 is off.", ":8080")
    flag("health-probe-bind-address", str, "HOST:PORT", "For /healthz and /readyz (:10351); 0 is off.", ":10351")
    flag("leader-elect", _boolean, "BOOL", "Decide only while holding the Lease (true).")
    flag("leader-elect-resource-name", str, "NAME", "The Lease: moorage, or on Karmada karmada-scheduler.")
    flag("leader-elect-resource-namespace", str, "NAME", "The pod's or the context's, or on Karmada karmada-system.")
    flag("leader-elect-lease-duration", _duration, "TIME", "How long a standby waits for a silent leader (15s).")
    flag("leader-elect-renew-deadline", _duration, "TIME", "How long a leader writes without renewing (10s).")
    flag("leader-elect-retry-period", _duration, "TIME", "Between attempts to take or renew the Lease (2s).")
    parser.list_flag("plugins", "LIST", "Karmada's plugins to run: *, Name or -Name.")
    parser.list_flag("feature-gates", "LIST", "Karmada's gates: Name=true or Name=false.")
    flag("enable-empty-workload-propagation", _boolean, "BOOL", "List clusters that get no replicas too.", False)
    readers: dict[str, Callable[[str], object]] = {"BOOL": _boolean, "TIME": _duration, "N": _count}
    for name, default, metavar, text in estimator.FLAGS:
        flag(name, readers.get(metavar, str), metavar, f"{text[:-1]} ({default})." if default else text, default)
    flag("rate-limiter-base-delay", _duration, "TIME", "The first backoff after a failure (1s).")
    flag("rate-limiter-max-delay", _duration, "TIME", "The longest backoff (10s).")
    flag("logging-format", _one_of("text", "json"), "text|json", "Of the lines on stderr (text).", "text")
    flag("v", _count, "LEVEL", "From 4 up, also log decisions that change nothing.", 0)
    for read, names in _WITHOUT_EFFECT.items():
        for name in names.split():
            flag(name, read, "VALUE", argparse.SUPPRESS)
    return parser
