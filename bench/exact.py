"""Says whether each life can be scheduled at all, with OR-Tools CP-SAT.

Reads a JSON life on each line and prints "possible", "impossible" or "unknown" for each.
Days are numbers from 0, today. The solver may cut any step into pieces of one minute.
"""

import json
import sys

from ortools.sat.python import cp_model

SECONDS = 120


def windows(plan, life):
    """Each step's first day, and whether it is on an event's day whatever is free."""
    found = {}
    for step in plan["steps"]:
        first = max([step["from"], *(found[id][0] + step["wait"] for id in step["after"])])
        if step["daysBefore"] is not None:
            first = max(first, plan["deadline"] - step["daysBefore"])
        if step["isEvent"]:
            found[step["id"]] = (plan["deadline"], True)
            continue
        earlier = range(first, plan["deadline"])
        has_time = any(life["free"][day] and allows(step, life, day) for day in earlier)
        is_held = plan["hasEvent"] and step["daysBefore"] is not None and not has_time
        found[step["id"]] = (plan["deadline"], True) if is_held else (first, False)
    return found


def allows(step, life, day):
    return (life["weekday"] + day) % 7 in step["weekdays"]


def solve(life):
    model = cp_model.CpModel()
    room = [free - taken for free, taken in zip(life["free"], life["routines"], strict=True)]
    work = [[] for _ in room]
    for plan in life["plans"]:
        last, limits = plan["deadline"], windows(plan, life)
        days = range(last + 1)
        finished = {}  # By step and day: whether it is over when that day ends.
        for step in plan["steps"]:
            first, is_fixed = limits[step["id"]]
            over = finished[step["id"]] = [model.new_bool_var("") for _ in days]
            model.add(over[last] == 1)
            so_far = 0
            for day in days:
                earlier = day - step["wait"]
                needs = [finished[id][earlier] if earlier >= 0 else 0 for id in step["after"]]
                for is_met in [*needs, int(day >= first)]:
                    model.add(over[day] <= is_met)
                if day < last:
                    model.add(over[day] <= over[day + 1])
                if is_fixed:
                    continue
                most = min(step["minutes"], life["free"][day])
                if day >= first and most > 0 and allows(step, life, day):
                    piece = model.new_int_var(0, most, "")
                    for is_met in needs:
                        model.add(piece <= most * is_met)
                    work[day].append(piece)
                    so_far += piece
                model.add(so_far >= step["minutes"] * over[day])
            if is_fixed:
                room[last] -= step["minutes"]
            else:
                model.add(so_far <= step["minutes"])
    for pieces, minutes in zip(work, room, strict=True):
        model.add(sum(pieces) <= max(minutes, 0))

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = SECONDS
    solver.parameters.num_workers = 1
    # Several times quicker on these models than the defaults.
    solver.parameters.linearization_level = 2
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    status = solver.solve(model)
    if status == cp_model.INFEASIBLE:
        return "impossible"
    return "possible" if status in (cp_model.OPTIMAL, cp_model.FEASIBLE) else "unknown"


for line in sys.stdin:
    print(solve(json.loads(line)), flush=True)
