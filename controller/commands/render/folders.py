"""`--out`: a folder for each cluster, in which only our own files are ever replaced or removed."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from moorage.controller.commands.render.objects import Key
from moorage.controller.commands.render.plan import BOUND_LABEL, DELIVERY_LABEL, OBJECT_LABEL, Plan
from moorage.controller.errors import UserError
from moorage.controller.kube.resources import Json
from moorage.controller.manifests.writing import write_objects

_FOLDER_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")


def write_folders(out: Path, plan: Plan, delivery: str, clusters: Iterable[str]) -> None:
    try:
        changes: dict[Path, bytes | None] = {}
        for cluster in clusters:
            if not _FOLDER_NAME.fullmatch(cluster):
                raise UserError(f"--out: the cluster {cluster!r} cannot be the name of a folder")
            changes |= _changes(out / cluster, plan, delivery)
        # Removals come last, so that an interrupted run leaves too much rather than too little.
        for path, content in sorted(changes.items(), key=lambda change: change[1] is None):
            _store(path, content)
    except OSError as error:
        raise UserError(f"--out: {error.filename}: {error.strerror}") from None


def written_earlier(out: Path, delivery: str) -> set[str]:
    """The clusters that have a folder. One that has since been deleted from the hub must be emptied too."""
    return {path.parent.name for path in out.glob(f"*/{_selector_file(delivery)}")}


def _changes(folder: Path, plan: Plan, delivery: str) -> dict[Path, bytes | None]:
    """None for a file to be removed."""
    header = f"# Written by moorage render, which will replace or remove it. Delivery: {delivery}\n".encode()
    objects = plan.objects[folder.name]
    wanted = {folder / _file_name(key, plan): header + _as_yaml(obj) for key, obj in objects.items()}
    own = {path for path in folder.glob("*.yaml") if _starts_with(path, header)}
    for path in wanted.keys() - own:
        if path.exists():
            raise UserError(f"--out: {path} was not written for the delivery {delivery}. Move it away.")
    finished = plan.finished[folder.name]
    held = {folder / _file_name(key, plan) for key in plan.held - finished}
    selector = f"{DELIVERY_LABEL}={delivery}"
    if spared := sorted(key.digest for key in {*objects, *plan.held, *finished}):
        selector += f",{OBJECT_LABEL} notin ({','.join(spared)})"
    if unbound := sorted(key.digest for key in plan.unbound):
        selector += f",{BOUND_LABEL} notin ({','.join(unbound)})"
    # This file also keeps an empty folder in Git. Flux prunes nothing for a path that is missing.
    return {**dict.fromkeys(own - held), **wanted, folder / _selector_file(delivery): f"{selector}\n".encode()}


def _as_yaml(obj: Json) -> bytes:
    text = io.BytesIO()
    write_objects(text, "yaml", [obj])
    return text.getvalue().removeprefix(b"---\n")


def _selector_file(delivery: str) -> str:
    return f".{delivery}.prune"


def _file_name(key: Key, plan: Plan) -> str:
    """kubectl applies a folder in the order of names."""
    words = re.sub(r"[^a-z0-9.]+", "-", f"{key.kind} {key.namespace} {key.name}".lower())
    return f"{plan.stages[key]}-{words[:150]}-{key.digest}.yaml"


def _starts_with(path: Path, header: bytes) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        # Git may have changed the line ends.
        return file.readline(len(header) + 1).rstrip() == header.rstrip()


def _store(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
    elif not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.new")
        draft.write_bytes(content)
        draft.replace(path)
