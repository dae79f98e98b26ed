import itertools
from typing import Any

import pytest
from click.testing import CliRunner
from walking import WALK, Walk, Walked, make_walk

from switch_flows.cli import main, program
from switch_tasks import Choice, InputError, picking
from switch_tasks.checking import check


class Loose(Walked):
    extra: Any = None
    _hidden: int = 0


def keeping(extra):
    class Keeping(Walk):
        state_type = Loose

        def start(self, case):
            return Loose()

        def advance(self, case, state, answers):
            following = Loose(path=[*state.path, "left"], extra=extra)
            following._hidden = int(extra == "private")
            return following

    return Keeping


class Mutates(Walk):
    name = "mutates"

    def advance(self, case, state, answers):
        state.path.append("left")
        return state


class MutatesInView(Walk):
    def view(self, case, state, asked, budget):
        state.path.append("left")


class Duplicates(Walk):
    def questions(self, case, state):
        return {"way": picking("Which way?", [Choice("left"), Choice("left")])}


class Wordy(Walk):
    def view(self, case, state, asked, budget):
        return "word " * 4000


class Endless(Walk):
    def advance(self, case, state, answers):
        return Walked()


class EndlessWithNet(Endless):
    max_steps = 5


class Forgetful(Walk):
    def advance(self, case, state, answers):
        case["steps"] = 1
        return super().advance(case, state, answers)


class Fickle(Walk):
    numbers = itertools.count()

    def questions(self, case, state):
        return super().questions(case, state) and {"way": picking(f"{next(self.numbers)}?", map(Choice, "ab"))}


class BadSummary(Walk):
    def summary(self, results):
        return {"Rights": str(sum(result.outcome["rights"] for result in results))}


class GoesBack(Walk):
    def advance(self, case, state, answers):
        return Walked(path=[*state.path, "left"] if answers.choice("way") == "left" else [])


@pytest.fixture
def case(tmp_path):
    return make_walk(tmp_path / "walk", steps=2)


@pytest.mark.parametrize(
    ("domain", "rule", "detail"),
    [
        (keeping((1, 2)), "state is not JSON", "extra reads back differently"),
        (keeping({1: "one"}), "state is not JSON", "extra"),
        (keeping("private"), "state is not JSON", "_hidden"),
        (keeping(object()), "state is not JSON", "Unable to serialize"),
        (Mutates, "mutates its state", "advance changed path"),
        (MutatesInView, "mutates its state", "view changed path"),
        (Duplicates, "fails", "the key 'left' twice"),
        (Wordy, "view over budget", "Step 1: 6,668 tokens"),
        (Endless, "never ends", "after 30 steps"),
        (EndlessWithNet, "never ends", "after 5 steps"),
        (Forgetful, "replay differs", "the case was over"),
        (Fickle, "replay differs", "text or options"),
        (BadSummary, "fails", "In summary: KeyError"),
    ],
)
def test_each_broken_rule_is_found_once(case, domain, rule, detail):
    [finding] = check(domain, case, plays=2, max_steps=30).findings
    assert (finding.case, finding.rule) == ("walk", rule) and detail in finding.detail


@pytest.mark.parametrize("domain", [Walk, GoesBack, keeping([1, 2])])
def test_a_sound_domain_has_no_findings(case, domain):
    checked = check(domain, case)
    assert (checked.plays, checked.findings) == (6, []) and checked == check(domain, case)


def test_a_bad_case_is_not_the_domains_fault(case):
    (case / "walk.json").write_text("{")
    with pytest.raises(InputError, match="is not JSON"):
        check(Walk, case)


def test_the_command(case):
    sound = CliRunner().invoke(main, ["check", WALK, str(case), "--option", "question=Where to?"])
    assert (sound.exit_code, sound.output) == (0, "0 findings in 6 plays of 12 steps in all.\n")
    broken = CliRunner().invoke(program("mine", [Mutates]), ["check", "mutates", str(case)])
    assert broken.exit_code == 1 and "walk: mutates its state (seed 0, a large model)" in broken.output
    assert CliRunner().invoke(main, ["check", "nothing", str(case)]).exit_code == 2
