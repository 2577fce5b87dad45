from tests.controller.commands.simulate.conftest import simulate

__all__ = ["simulate"]
