import random
from statistics import fmean

import pytest
from lxml import html
from marking import FAILED, MISSING, UNFINISHED, marked
from walking import WALK, make_walks

import switch_tasks
from switch_tasks import Limits, Run, Stopped, compare, domain_of
from switch_tasks.analysis import criteria
from switch_tasks.analysis.bias import Bias
from switch_tasks.analysis.digests import Digest, digest
from switch_tasks.analysis.page import report_page
from switch_tasks.analysis.report_sections import report_markdown
from switch_tasks.analysis.reporting import figures, report
from switch_tasks.authoring.hooks import GradedItem
from switch_tasks.testing import ScriptedDecider, at_random


def test_a_run_with_no_candidates_has_one_named_all_and_students_interval(tmp_path):
    (name, scores), *others = report(marked(tmp_path, {"a": 0.35, "b": 0.5, "c": 0.65})).json()["candidates"].items()
    assert (name, others, scores["cases"], scores["score"]) == ("all", [], 3, 0.5)
    assert scores["interval"] == pytest.approx([0.1274, 0.8726], abs=1e-4)


@pytest.mark.parametrize(
    ("tasks", "score", "interval"), [(5, 1, [0.566, 1]), (2, 0.5, [0, 1]), (5, 0.5, [0.376, 0.624])]
)
def test_equal_scores_on_few_tasks_are_still_in_doubt(tmp_path, tasks, score, interval):
    scores = report(marked(tmp_path, dict.fromkeys("abcde"[:tasks], score))).json()["candidates"]["all"]
    assert scores["interval"] == pytest.approx(interval, abs=1e-3)


def test_candidates_are_paired_by_task_and_a_gap_is_neither_a_zero_nor_unseen(tmp_path):
    cases = {"x__a": 0.1, "x__b": 0.5, "x__c": 0.8, "x__d": 1, "x__e": FAILED}
    cases |= {"y__a": 0.2, "y__b": 0.6, "y__c": 0.9, "y__d": MISSING, "y__e": UNFINISHED}
    made = report(marked(tmp_path, cases)).json()
    x, y = made["candidates"].values()
    assert (x["score"], y["score"]) == pytest.approx((0.6, 1.7 / 3))
    assert [y[count] for count in ("cases", "scored", "failed", "missing", "unfinished")] == [5, 3, 0, 1, 1]
    (difference,) = made["differences"]
    assert (difference["candidate"], difference["difference"], difference["tasks"]) == ("y", 0.1, 3)
    assert difference["within_noise"]
    assert "The score of y leaves out 2 tasks with no result. With each as 0, it would be 34.0%." in made["notes"]
    assert [each["case"] for each in made["problems"]] == ["x__e", "y__d", "y__e"]


def test_repeats_do_not_narrow_the_interval(tmp_path):
    once = {"a": 0.2, "b": 0.5, "c": 0.6}
    repeated = once | {f"{id}~{n}": score for id, score in once.items() for n in (2, 3)}
    runs = marked(tmp_path / "once", once), marked(tmp_path / "repeated", repeated)
    first, second = (report(run).candidates["all"].score for run in runs)
    assert first == second


def test_categories_and_tags_are_scored_as_rubrics_of_their_own(tmp_path):
    marks = {
        "Facts": {"earned": 1, "weight": 3, "category": "content", "tags": ["core"]},
        "Sums": {"earned": None, "category": "content"},
        "Invents": {"earned": 0, "weight": -2, "category": "content"},
        "Rude": {"earned": 1, "weight": -1, "category": "tone"},
    }
    scores = report(marked(tmp_path, {"a": marks, "b": 1}, tags={"b": ["easy"]})).json()["candidates"]["all"]
    assert {name: each["score"] for name, each in scores["categories"].items()} == {"content": 0.25, "tone": 1}
    assert {name: each["tasks"] for name, each in scores["tags"].items()} == {"core": 1, "easy": 1}
    assert scores["undecided"] == 1


def test_the_criteria_that_fail_most_come_first_and_corrections_count(tmp_path):
    run = marked(tmp_path, {id: {"Never": 1, "Once": id != "b", "Always": 0} for id in "abc"})
    assert [(each.text, each.failed.total(), each.case) for each in report(run).criteria] == [
        ("Always", 3, "a"),
        ("Once", 1, "b"),
    ]
    run.case("b").correct("1", {"met": True})
    made = report(run)
    assert [each.text for each in made.criteria] == ["Always"]
    assert made.notes == ["A person's verdict stands in place of the model's on 1 item."]
    domain = domain_of(run)
    kept = figures(run, domain, lambda id: digest(domain, run.case(id), domain.reviewed(run.case(id))))
    assert kept.json() == made.json() | {"summary": {}}


def test_of_criteria_that_fail_as_often_the_costliest_comes_first(tmp_path):
    run = marked(tmp_path, {"a": {"Light": 0, "Heavy": {"earned": 0, "weight": 5}}})
    assert [each.text for each in report(run).criteria] == ["Heavy", "Light"]


def test_a_common_criterion_is_counted_exactly_among_any_number_of_rare_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(criteria, "MOST_KEPT", 10)
    made = report(marked(tmp_path, {f"t{n}": {f"Rare {n}": 0, "Common": 0} for n in range(50)}))
    assert (made.criteria[0].text, made.criteria[0].failed.total()) == ("Common", 50)
    assert "may be too low" in made.notes[0]


@pytest.mark.parametrize("whole_cases", [True, False])
def test_the_corrected_score_covers_the_truth_of_a_lenient_judge(whole_cases):
    chance, covered, estimates = random.Random(1), 0, []
    for _ in range(150):
        bias = Bias()
        for _ in range(80):
            skill, sampled = chance.uniform(0.2, 0.8), chance.random() < 0.2
            truth = [chance.random() < skill for _ in range(5)]
            items = [GradedItem(str(n), "", "", met or chance.random() < 0.4, 0.2) for n, met in enumerate(truth)]
            labels = {str(n): met for n, met in enumerate(truth) if (sampled if whole_cases else chance.random() < 0.2)}
            score = fmean(item.earned for item in items)
            bias.add(score, [Digest("", "done", score, items, labels=labels)])
        corrected = bias.corrected().score
        covered += corrected.low <= 0.5 <= corrected.high
        estimates.append(corrected.value)
    assert 0.92 <= covered / 150 < 1
    assert fmean(estimates) == pytest.approx(0.5, abs=0.015)  # The judge itself says 0.7.


def test_corrections_are_not_taken_for_a_random_sample(tmp_path):
    run = marked(tmp_path / "corrected", {f"t{n}": 1 for n in range(40)})
    for n in range(20):
        run.case(f"t{n}").correct("0", {"met": False})
    scores = report(run).json()["candidates"]["all"]
    assert (scores["score"], scores["corrected_score"]) == (0.5, None)
    labelled = marked(tmp_path / "labelled", {f"t{n}": {"A": {"earned": 1, "label": n % 4 > 0}} for n in range(40)})
    corrected = report(labelled).json()["candidates"]["all"]["corrected_score"]
    assert (corrected["score"], corrected["labels"]) == (0.75, 40)


def test_users_text_stays_text_and_without_evidence_nothing_is_quoted(tmp_path):
    text = "<script>x</script> \x1b[31m\u202e | **b**"
    cases = {f"{who}__{id}": {text: {"earned": 0, "category": text}} for who in ("<i>", "y") for id in "ab"}
    made = report(marked(tmp_path, cases | {"y__c": FAILED}))
    page, markdown = report_page(made), report_markdown(made)
    assert not html.fromstring(page).xpath("//script | //link | //*[@src] | //blockquote/b")
    assert "<script>x</script>" in html.fromstring(page).text_content()
    assert not {"\x1b", "\u202e"} & set(page + markdown)
    assert "<script>" not in markdown
    for quoted in ("A quote from", "secret"):
        assert quoted in page and quoted in markdown
        assert quoted not in report_markdown(made, evidence=False)


def test_a_run_with_no_outcome_has_no_score(tmp_path):
    made = report(marked(tmp_path, {"a": FAILED, "b": UNFINISHED}))
    assert made.json()["candidates"]["all"]["score"] is None
    assert "2 cases: 1 failed, 1 unfinished." in report_page(made)


def test_a_damaged_file_of_corrections_is_named_and_stops_nothing(tmp_path):
    run = marked(tmp_path, {"a": 1, "b": 0})
    run.case("a").folder.write("corrections.json", b"{")
    made = report(run)
    assert made.candidates["all"].score.value == 0.5
    assert "cases/a/corrections.json is damaged" in made.notes[0]
    assert "cases/a/corrections.json is damaged" in compare([run, run]).headline()


def test_usage_counts_the_cases_that_were_stopped_halfway(tmp_path):
    model = ScriptedDecider(at_random(), limits=Limits(price=100))
    with pytest.raises(Stopped):
        switch_tasks.run(
            make_walks(tmp_path / "cases", 2, 50), out=tmp_path / "run", model=model, domain=WALK, max_cost=0.5
        )
    summary = report(Run(tmp_path / "run")).summary
    assert "unfinished" in summary["Cases"]
    assert summary["Usage"].startswith(f"{len(model.requests)} requests")
