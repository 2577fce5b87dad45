"""From what was asked to the binding, and the world to explain it in."""

import difflib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from moorage.controller.commands.explain.explanation import explain
from moorage.controller.commands.explain.model import Explanation
from moorage.controller.errors import UserError
from moorage.controller.output.progress import progress
from moorage.controller.output.text import note, some_of
from moorage.controller.snapshot.dumps import apply_dumps
from moorage.controller.snapshot.objects import read_files, read_live, suggest_mode
from moorage.controller.snapshot.turn import at_its_turn
from moorage.controller.snapshot.view import Rules, View, require_cluster, viewing

_KINDS = {"rb": True, "resourcebinding": True, "crb": False, "clusterresourcebinding": False}


@dataclass(frozen=True)
class Question:
    name: str
    namespace: str | None
    cluster: str | None
    rules: Rules
    now: float | None
    dumps: Mapping[str, str]


async def from_files(question: Question, paths: Sequence[str]) -> Explanation:
    files = read_files(paths, note, question.rules.mode, question.rules.preset)
    apply_dumps(question.dumps, files)
    suggest_mode(files, question.rules.mode, note)
    async with viewing(files, question.rules, question.now) as view:
        key = _checked(question, view, "default")
        with progress("Placing", lambda done: max(done, len(view.stored))) as step:
            settled = await at_its_turn(view.simulation, key, step)
        return _narrowed(await explain(view.scheduler, key, view.stored[key].record, settled), question.cluster)


async def from_server(question: Question, kubeconfig: Path | None, context: str | None) -> Explanation:
    # Imported here so that work on files does not pay for the HTTP client.
    from moorage.controller.kube.client import connect

    async with connect(kubeconfig, context) as client:
        snapshot = await read_live(client, question.rules.mode)
        apply_dumps(question.dumps, snapshot)
        async with viewing(snapshot, question.rules, question.now) as view:
            key = _checked(question, view, client.namespace)
            view.check_preset()
            await view.simulation.take_in()
            return _narrowed(await explain(view.scheduler, key, view.stored[key].record), question.cluster)


def _checked(question: Question, view: View, usual_namespace: str) -> str:
    key = _find_binding(view.stored, question.name, question.namespace, usual_namespace)
    if question.cluster is not None:
        require_cluster(question.cluster, view.simulation.clusters)
    view.check_estimator()
    return key


def _narrowed(explanation: Explanation, cluster: str | None) -> Explanation:
    if cluster:
        for term in explanation.terms:
            term.clusters = [report for report in term.clusters if report.name == cluster]
    return explanation


def _find_binding(keys: Collection[str], name: str, namespace: str | None, usual_namespace: str) -> str:
    """Takes `NAME`, `NAMESPACE/NAME`, or `KIND/NAME` as kubectl prints it."""
    prefix, _, bare = name.rpartition("/")
    namespaced = _KINDS.get(prefix.partition(".")[0].lower().removesuffix("s"))
    here = f"{namespace or usual_namespace}/{bare}"
    tried = [name] if prefix else [here, bare]
    if namespaced is not None:
        tried.insert(0, here if namespaced else bare)
    if key := next((key for key in tried if key in keys), None):
        return key
    namesakes = sorted(key for key in keys if key.rpartition("/")[2] == bare)
    if len(namesakes) == 1 and not (namespace or prefix):
        return namesakes[0]
    close = difflib.get_close_matches(bare, {key.rpartition("/")[2] for key in keys}, n=3)
    near = namesakes or [key for each in close for key in sorted(keys) if key.rpartition("/")[2] == each]
    advice = f"Did you mean {some_of(near)}?" if near else f"Found: {some_of(sorted(keys)) or 'none at all'}."
    raise UserError(f"there is no binding {tried[0]}. {advice}")
