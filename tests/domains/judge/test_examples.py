"""Labels and corrections mend the answers that a run teaches."""

import json

from grading import Item, grade, long_text

from switch_tasks.training.examples import lessons


def taught(graded, role):
    [lesson] = lessons([graded.run])
    return [each for each in lesson.examples if each.id.split(".")[1] == role]


def test_a_correction_outranks_the_teacher_and_the_label(tmp_path):
    graded = grade(tmp_path, [Item("Leakage fell.", "Leakage")], "Leakage rose.")
    assert [(each.label, each.answer.p) for each in taught(graded, "meets")] == [(None, 0.95)]
    (tmp_path / "case/labels.json").write_text(json.dumps({"0": {"met": True}}))
    assert [each.answer.p for each in taught(graded, "meets")] == [1]
    graded.run.case("case").correct("0", {"met": False})
    assert [each.answer.p for each in taught(graded, "meets")] == [0]


def test_a_missed_breach_is_taught_only_where_it_was_shown(tmp_path):
    graded = grade(
        tmp_path, [Item("The report names no customer.", kind="avoids")], long_text({140: "Fernhollow rang."})
    )
    label = {"met": False, "evidence": [{"quote": "Fernhollow rang."}]}
    (tmp_path / "case/labels.json").write_text(json.dumps({"0": label}))
    [example] = taught(graded, "breaks")
    assert (example.answer.p, "Fernhollow" in str(example.state)) == (1, True)
