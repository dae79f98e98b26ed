"""Which candidates and tasks of two runs belong together."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Set

from ..runs.folder import Run
from .digests import candidate_of

BETWEEN_FOLDERS = "__"


def moved_ids(before: Set[str], after: Set[str]) -> dict[str, str]:
    """The earlier id of each that is new: the only one that is gone and ends in the same folders."""
    matches: dict[str, str] = {}
    gone, new = {id for id in before if id not in after}, {id for id in after if id not in before}
    for depth in range(max((id.count(BETWEEN_FOLDERS) + 1 for id in new), default=0), 0, -1):
        earlier = _by_ending(gone, depth)
        for ending, id in _by_ending(new, depth).items():
            if ending in earlier:
                matches[id] = earlier[ending]
                gone.remove(earlier[ending])
                new.remove(id)
    return matches


def match_candidates(before: Collection[str], after: Collection[str]) -> dict[str, str]:
    """Each later candidate's earlier one: that of the same name, or else the only one that is no longer there."""
    matches = {name: name for name in after if name in before}
    gone = [name for name in before if name not in matches]
    return dict.fromkeys(after, gone[0]) | matches if len(gone) == 1 else matches


def cases_by_candidate(run: Run) -> dict[str, dict[str, tuple[str, ...]]]:
    """The ids of a run's cases, by candidate and task. A task has several if it was repeated."""
    cases: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for id in run.info.cases:
        tasks, task = cases[candidate_of(run, id)], run.entry(id).task
        tasks[task] = (*tasks.get(task, ()), id)
    return dict(cases)


def _by_ending(ids: Iterable[str], depth: int) -> dict[str, str]:
    """Those ids that their last `depth` parts tell apart."""
    alike = defaultdict(list)
    for id in ids:
        alike[BETWEEN_FOLDERS.join(id.split(BETWEEN_FOLDERS)[-depth:])].append(id)
    return {ending: each[0] for ending, each in alike.items() if len(each) == 1}
