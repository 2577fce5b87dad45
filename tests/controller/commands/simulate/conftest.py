import itertools
import json

import pytest

from moorage.controller.cli import main
from tests.controller.commands.simulate.support import NOW, Run


@pytest.fixture
def simulate(tmp_path, monkeypatch, capsys):
    """Runs `moorage simulate` in an empty folder. A list among the arguments is written to a file and given to -f."""
    monkeypatch.chdir(tmp_path)
    numbers = itertools.count()

    def as_arguments(argument):
        if not isinstance(argument, list):
            return [str(argument)]
        file = tmp_path / f"input-{next(numbers)}.json"
        file.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": argument}))
        return ["-f", file.name]

    def run(*arguments):
        words = [word for argument in arguments for word in as_arguments(argument)]
        monkeypatch.setattr("sys.argv", ["moorage", "simulate", "--now", NOW, *words])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return Run(ended.value.code, *capsys.readouterr())

    return run
