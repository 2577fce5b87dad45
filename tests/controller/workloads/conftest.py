import itertools
import json

import pytest

from moorage.controller.cli import main
from tests.controller.commands.simulate.support import Run


@pytest.fixture
def moorage(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder. A list of objects, or text with a line break, goes to -f as a file."""
    monkeypatch.chdir(tmp_path)
    numbers = itertools.count()

    def as_arguments(argument):
        if isinstance(argument, list):
            argument = "".join(f"---\n{json.dumps(obj)}\n" for obj in argument)
        if "\n" not in argument:
            return [argument]
        file = tmp_path / f"f{next(numbers)}"
        file.write_text(argument)
        return ["-f", file.name]

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["moorage", *(word for each in arguments for word in as_arguments(each))])
        with pytest.raises(SystemExit) as ended:
            main()
        return Run(ended.value.code, *capsys.readouterr())

    return run
