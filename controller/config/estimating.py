"""Adds Karmada's estimator to the profiles, as a plugin. It loads gRPC, so import it only if the estimator is on."""

from dataclasses import replace
from functools import partial
from typing import Any

from moorage.controller.estimator.default_room import DefaultEstimator
from moorage.controller.estimator.estimators import Estimators
from moorage.controller.estimator.karmada_room import KarmadaEstimator
from moorage.framework import Profile
from moorage.framework.host import validated_args
from moorage.plugins.default.node_fit import NodeFit
from moorage.plugins.karmada.room import KarmadaRoom
from moorage.plugins.preemption.karmada_preemption import KarmadaPreemption


def with_estimator(profile: Profile, estimators: Estimators) -> Profile:
    room, name = list(profile.points.get("room", ())), DefaultEstimator.name
    plugin: type = DefaultEstimator
    args: dict[str, Any] = {"estimators": estimators}
    if KarmadaRoom.name in room:
        general = validated_args(KarmadaRoom.name, KarmadaRoom, profile.args.get(KarmadaRoom.name, {}))
        assert general is not None
        plugin, args = KarmadaEstimator, args | general.model_dump(include={"component_sets", "ignored_resources"})
        if KarmadaPreemption.name in profile.points.get("postFilter", ()):
            select_victims = partial(estimators.select_victims, ignored=args["ignored_resources"])
            profile = profile.with_args(KarmadaPreemption.name, {"selectVictims": select_victims})
    # NodeFit has to know which clusters it has answered for, and a nomination ends PostFilter.
    room.insert(room.index(NodeFit.name) if NodeFit.name in room else len(room), name)
    points = {**profile.points, "room": room, "postFilter": [name, *profile.points.get("postFilter", ())]}
    return replace(profile, points=points).with_plugin(plugin, args=args)
