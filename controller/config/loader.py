"""Reads the configuration, and builds every plugin once so that any mistake shows before a server is contacted."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from moorage.controller.config import kube
from moorage.controller.config.catalog import Catalog
from moorage.controller.config.extending import build_extenders, with_extenders
from moorage.controller.config.profiles import Note, ProfileReader, located
from moorage.controller.config.schema import (
    OWN_HEADER,
    ClientConnection,
    ConfigFile,
    LeaderElection,
    ProfileConfig,
    check_header,
)
from moorage.controller.errors import UserError
from moorage.controller.extenders.extender import Extender
from moorage.controller.manifests.document import Document
from moorage.controller.manifests.sources import load_documents
from moorage.framework import ConfigError, Profile, api
from moorage.framework.host import DEFAULT_SCHEDULER, Settings, Simulation, suggest
from moorage.plugins.presets import PRESETS

log = logging.getLogger(__name__)

_PREEMPTORS = ("DefaultPreemption", "QueueReclaim", "KarmadaPreemption")


@dataclass(frozen=True, kw_only=True)
class Configuration:
    profiles: list[Profile]
    settings: Settings
    leader_election: LeaderElection
    client_connection: ClientConnection
    extenders: Sequence[Extender] = ()

    async def aclose(self) -> None:
        """Closes the connections to extenders. Call it in the event loop that used them."""
        for extender in self.extenders:
            await extender.aclose()


def load_configuration(
    path: Path | None,
    *,
    preset: str | None = None,
    default_preset: str = "default",
    scheduler_name: str | None = None,
    adjust_preset: Callable[[Profile], Profile] = lambda preset: preset,
) -> Configuration:
    """`preset` and `scheduler_name` are the flags: each applies to the profiles that name none.

    `adjust_preset` changes defaults: the file is laid over what it returns.
    """
    if preset is not None and preset not in PRESETS:
        raise UserError(f"--preset: {_no_such_preset(preset)}")
    document = _only_document(path) if path else Document("the default configuration", dict(OWN_HEADER), lambda _: 1)
    try:
        check_header(document.value)
        configuration = _configuration(
            api.parse(ConfigFile, document.value),
            {name: adjust_preset(profile) for name, profile in PRESETS.items()},
            preset or default_preset,
            scheduler_name or DEFAULT_SCHEDULER,
            lambda location, text: log.warning("%s", document.error(location, text)),
        )
    except api.InvalidObject as error:
        raise document.error(error.location, error.problem) from error
    except ConfigError as error:
        raise UserError(f"{path}: {error}" if path else str(error)) from error
    names = [profile.scheduler_name for profile in configuration.profiles]
    if scheduler_name and scheduler_name not in names:
        raise UserError(f"--scheduler-name is {scheduler_name}, but {path} names {', '.join(names)}. Drop the flag.")
    return configuration


def _only_document(path: Path) -> Document:
    documents = load_documents(path)
    if len(documents) != 1:
        raise UserError(f"{path}: a configuration file must hold one document, found {len(documents)}")
    return documents[0]


def _configuration(
    file: ConfigFile, presets: Mapping[str, Profile], default_preset: str, default_name: str, note: Note
) -> Configuration:
    for location, text in kube.ignored_fields(file):
        note(location, text)
    catalog, extenders = Catalog(), build_extenders(file.extenders)
    profiles: list[Profile] = []
    for index, config in enumerate(file.profiles or [ProfileConfig()]):
        at = ("profiles", index)
        preset, name = config.preset or default_preset, config.scheduler_name or default_name
        if preset not in PRESETS:
            raise api.InvalidObject((*at, "preset"), _no_such_preset(preset))
        if any(profile.scheduler_name == name for profile in profiles):
            raise api.InvalidObject((*at, "schedulerName"), f"an earlier profile is named {name}. Each needs its own.")
        profile = ProfileReader(config, at, file.api_version, catalog, note).over(presets[preset])
        # To kube-scheduler, 0 asks for the default.
        percentage = (file.percentage if config.percentage is None else config.percentage) or 100
        profile = replace(profile, scheduler_name=name, percentage_to_score=percentage)
        for preemptor in _PREEMPTORS if file.disable_preemption else ():
            profile = profile.without_plugin(preemptor)
        with located(*at):
            profiles.append(with_extenders(profile, extenders, note))
            _try_building(profiles)
    return Configuration(
        profiles=profiles,
        settings=Settings(
            initial_backoff=file.initial_backoff,
            max_backoff=file.max_backoff,
            bind_timeout=file.bind_timeout_seconds,
            # However patient the file is with an extender, the decision is no less so.
            decision_timeout=Settings.decision_timeout + sum(config.http_timeout or 0 for config in file.extenders),
        ),
        leader_election=file.leader_election,
        client_connection=file.client_connection,
        extenders=extenders,
    )


def _try_building(profiles: Sequence[Profile]) -> None:
    """The last profile, beside the first, whose queue it has to share."""
    Simulation([*profiles[:-1][:1], profiles[-1]], now=0)


def _no_such_preset(name: str) -> str:
    return f"no preset is named {name!r}. {suggest(name, PRESETS)}"
