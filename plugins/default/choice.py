"""Finds the core: the few clusters that meet a binding's rules while disturbing its placement least."""

from collections.abc import Iterator

import numpy as np

from moorage.framework import Binding, Candidates, Ints
from moorage.plugins.default.demand import Demand
from moorage.plugins.default.groups import Problem, spread_problem
from moorage.plugins.default.growth import is_scaling_up
from moorage.plugins.default.solver import Solution, Solver


def problem_of(binding: Binding, candidates: Candidates, demand: Demand) -> Problem:
    total = demand.amount if demand.divided else 0
    constraints = binding.placement.spread_constraints
    problem = spread_problem(candidates, constraints, demand.holds, demand.merit(candidates), total)
    if not demand.divided:
        return problem
    standbys = min(int(np.count_nonzero(demand.holds)), problem.most) if wants_standbys(demand, problem) else 0
    return problem._replace(fewest=max(problem.fewest, standbys), most=min(problem.most, total // demand.floor))


def wants_standbys(demand: Demand, problem: Problem) -> bool:
    """Whoever gives a cluster a weight and asks for a floor means it to have that floor, however light it is."""
    return demand.has_floor and demand.weights is not None and not problem.limits_groups


def in_full(demand: Demand, problem: Problem) -> Problem:
    """Without the copies that fall short."""
    return problem if demand.divided else problem.holding(demand.holds * (demand.holds == demand.amount))


def only_grows(solver: Solver, binding: Binding, demand: Demand, problem: Problem) -> bool:
    """Whether this is a plain scale-up of a placement that obeys its rules."""
    if not is_scaling_up(binding) or demand.kept.sum() != sum(binding.previous.values()):
        return False
    as_it_is = problem.holding(demand.kept).requiring(demand.staying)._replace(total=0)
    return bool((demand.kept[demand.staying] >= demand.floor).all()) and solver.solve(as_it_is) is not None


def find_core(
    solver: Solver, demand: Demand, wanted: Problem, *, growing: bool, soft: bool, partial: bool
) -> Solution | None:
    """Its problem is `wanted`, less whatever of the minimums and the total had to be given up."""
    forms = []
    for form in _gentlest_first(demand, wanted, growing):
        if (options := solver.solve(form)) is not None:
            return Solution(wanted, options)
        forms.append(form)
    best: Solution | None = None
    for form in forms if soft or partial else ():
        found = solver.solve_relaxed(form, soft=soft, partial=partial)
        # A more disturbing form wins only by placing more, or spreading further.
        if found and (best is None or found.problem.ambition > best.problem.ambition):
            best = found
    if best is None:
        return None
    return Solution(best.problem._replace(holds=wanted.holds, most=wanted.most, required=wanted.required), best.options)


def _gentlest_first(demand: Demand, problem: Problem, growing: bool) -> Iterator[Problem]:
    staying = demand.staying
    if np.count_nonzero(staying):
        keeping = problem.requiring(staying)
        if not demand.divided:
            if growing or (demand.holds[staying] == demand.amount).any():
                yield keeping
        elif (spare := demand.spare(staying)) >= 0:
            # Every cluster keeps all that it has, so new ones must find their floors among the spare replicas.
            yield keeping._replace(most=min(problem.most, int(staying.sum()) + spare // demand.floor))
        else:
            yield problem.holding(_no_more_than_now(demand))
        if growing:
            return
        if demand.divided:
            yield keeping
    if not demand.divided and np.count_nonzero(demand.holds % demand.amount):
        yield in_full(demand, problem)
    yield problem


def _no_more_than_now(demand: Demand) -> Ints:
    return np.maximum(demand.kept, demand.floor) * demand.staying
