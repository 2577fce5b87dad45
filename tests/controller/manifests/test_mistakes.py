"""A mistake gets a message with the file, the line and the cause."""

import json
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from moorage.controller.errors import UserError
from moorage.controller.manifests.objects import Manifests, read_manifests
from moorage.controller.manifests.sources import load_documents
from tests.controller.manifests.support import ALDER, CLUSTER, WEB


def as_json_list(*texts):
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": list(map(yaml.safe_load, texts))}, indent=1)


WIDE = "".join(chr(ord(letter) + 0xFEE0) for letter in "Cluster")
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))

MISTAKES = {
    "a no-break space, as pasted from a web page": (
        ALDER.replace("apiVersion: ", "apiVersion:\xa0"),
        "f:2: not valid YAML: mapping values are not allowed in this context. Line 1 has a no-break space",
    ),
    "a kind in full-width letters": (
        ALDER.replace("Cluster", WIDE),
        f"f:2: {WIDE} 'alder': kind: unknown kind '{WIDE}'. Did you mean 'Cluster'?",
    ),
    "a Markdown fence": (
        f"```yaml\n{ALDER}```\n",
        "f:1: not valid YAML: found character that cannot start any token (while scanning for the next token from "
        "line 1). Remove the Markdown fence.",
    ),
    "a misspelt field": (
        f"{ALDER}---\n{WEB}  placement:\n    spreadConstraints:\n    - {{}}\n    - minGroup: 2\n",
        "f:15: ResourceBinding 'web': spec.placement.spreadConstraints[1].minGroup: unknown field. "
        "Did you mean 'minGroups'?",
    ),
    "a misspelt field in JSON": (
        as_json_list(ALDER, WEB + "  replica: 2"),
        "f:24: ResourceBinding 'web': spec.replica: unknown field. Did you mean 'replicas'?",
    ),
    "a misspelt field with no value": (
        ALDER + "  lables:",
        "f:5: Cluster 'alder': metadata.lables: unknown field. Did",
    ),
    "a misspelt required field": (
        WEB.replace("resource:", "resorce:"),
        "f:6: ResourceBinding 'web': spec.resorce: unk",
    ),
    "a field at the wrong level": (ALDER + "zones: []", "f:5: Cluster 'alder': zones: unknown field. Check its indent"),
    "a misspelt items": ("apiVersion: v1\nkind: List\nitem: []", "f:3: item: unknown field. Did you mean 'items'?"),
    "a misspelt header": (ALDER.replace("kind", "Kind"), "f:2: Kind: unknown field. Did you mean 'kind'?"),
    "a misspelt kind": (
        WEB.replace("ResourceBinding", "ResourceBindings"),
        "f:2: ResourceBindings 'web': kind: unknown kind 'ResourceBindings'. Did you mean 'ResourceBinding'?",
    ),
    "a misspelt group": (ALDER.replace("karmada", "karmda"), "f:1: Cluster 'alder': apiVersion: must be cluster.karm"),
    "a wrong version": (WEB.replace("v1alpha2", "v1"), "f:1: ResourceBinding 'web': apiVersion: must be work.karmada"),
    "a misspelt choice": (
        WEB + "  conflictResolution: abort",
        "f:7: ResourceBinding 'web': spec.conflictResolution: must be one of Abort, Overwrite, found 'abort'. "
        "Did you mean 'Abort'?",
    ),
    "no name": (CLUSTER + "metadata: {}", "f:3: metadata.name: is required"),
    "no kind": ("apiVersion: v1", "f:1: kind: is required"),
    "a label that is a boolean": (
        ALDER + "  labels:\n    pci: no",
        "f:6: Cluster 'alder': metadata.labels.pci: must be a string, found false. Put it in quotes",
    ),
    "a label that is a number": (
        ALDER + "  labels:\n    version: 1.10",
        "f:6: Cluster 'alder': metadata.labels.version: must be a string, found 1.1. Put it in quotes",
    ),
    "a duplicate object": (
        f"{WEB}---\n" + WEB.replace("metadata:", "metadata:\n  namespace: default"),
        "f:8: ResourceBinding 'web': duplicate object, first defined at f:1.",
    ),
    "a duplicate key": (WEB + "  replicas: 1\n  replicas: 2", "f:8: duplicate key 'replicas'. Keep one of them."),
    "a missing separator": (ALDER + WEB, "f:5: duplicate key 'apiVersion'. Is a `---` missing between two objects?"),
    "a duplicate key in JSON": ('{"a": [{"b": ":",\n"b": 2}]}', "f:2: duplicate key 'b'."),
    "a tab": ("a:\n\tb: 1", "f:2: not valid YAML: found character that cannot start any token"),
    "a template": (
        CLUSTER + "metadata:\n  name: {{ .Values.name }}",
        "f:4: a key must be a string. If this is a templ",
    ),
    "cut-off JSON": ('{"a": 1,\n"b": [', "f:2: not valid JSON at column 7: expecting value"),
    "a bare array": ("[]", "f:1: expected an object with apiVersion and kind, found a list. Put several objects in"),
    "prose": ("hello", "f:1: expected an object with apiVersion and kind, found 'hello'"),
    "Latin-1": ("a: 1\nb: é".encode("latin-1"), "f:2: not valid UTF-8 text."),
    "a control character": ("a: 1\nb: \x01", "f:2: not valid YAML: control characters are not allowed"),
    "an alias inside its own anchor": ("a: &a [*a]", "f:1: the alias *a needs a complete anchor &a before it"),
    "an alias bomb": (BOMB, "f:7: aliases expand this object past the API server's limit of 1.5 MiB"),
    "aliases of a long text": (
        f"a: &a {'x' * 2**20}\nb: [{'*a, ' * 64}]",
        "f:2: aliases expand to more than the limit",
    ),
    "endless YAML nesting": ("a: " + "[" * 10**6, "f:1: "),  # Some versions of libyaml stop it in their own words.
    "endless JSON nesting": ('{"a":' * 10**6, "f:1: nesting is deeper than the limit of 100 levels"),
    "nesting by way of aliases": (
        "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200)),
        "f:100: nesting is deeper than the limit of 100 levels",
    ),
    "an object too large to store": (ALDER + f"spec: {{id: {'x' * 2**21}}}", "f:1: Cluster 'alder': is 2097"),
}


@pytest.mark.parametrize(("content", "message"), MISTAKES.values(), ids=MISTAKES.keys())
def test_message(read, content, message):
    with pytest.raises(UserError) as raised:
        read(content)

    assert str(raised.value)[: len(message)] == message


@pytest.mark.parametrize("start", ["", "---\n"], ids=["JSON", "YAML"])
def test_nesting_is_allowed_up_to_the_limit(tmp_path, start):
    def load(depth):
        (tmp_path / "f").write_text(start + "[" * depth + "1" + "]" * depth)
        return load_documents(tmp_path / "f")

    assert len(load(100)) == 1
    with pytest.raises(UserError, match="deeper than the limit"):
        load(101)


def test_paths_that_give_nothing_to_read(tmp_path):
    (tmp_path / "empty").mkdir()
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**28 + 1)

    for name, problem in {"absent": "No such file", "empty": "holds no file", "huge": "limit of 256 MiB"}.items():
        with pytest.raises(UserError, match=f"{name}: .*{problem}"):
            read_manifests([str(tmp_path / name)], pytest.fail)


def test_a_duplicate_in_another_file_names_both(read):
    read(ALDER)
    Path("g").write_text("\n" + ALDER)

    with pytest.raises(UserError, match=r"^g:2: .* first defined at f:1\."):
        read_manifests(["f", "g"], pytest.fail)


DAMAGE = [
    *"{}[]:,\"'\n\t-#|\\\0é",
    "",
    "? ",
    ": ",
    "&a ",
    "*a ",
    "<<: ",
    "!!int ",
    "!!binary ",
    "null",
    "1e999",
    "---\n",
]


@settings(
    derandomize=True, deadline=None, max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.sampled_from([f"{ALDER}---\n{WEB}", as_json_list(ALDER, WEB)]),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 9), st.sampled_from(DAMAGE)), min_size=1, max_size=3),
)
def test_a_damaged_file_is_read_or_refused_with_a_line(read, text, edits):
    for offset, length, damage in edits:
        text = text[:offset] + damage + text[offset + length :]

    try:
        outcome = read(text)
    except UserError as error:
        outcome = str(error)

    assert isinstance(outcome, Manifests) or re.match(r"f:\d+: \S", outcome)
