import json
import shutil
from dataclasses import replace

import pytest
from sorting import Sort, knowing, make_things, taught

from switch_tasks import BoolQuestion, Image, InputError, ModelError, Request, find_decider, run
from switch_tasks.deciders.trained.settings import Settings
from switch_tasks.training.train import train

trainer = pytest.importorskip("switch_tasks.training.trainer")
QUICK = Settings(tune_steps=0)


@pytest.fixture(scope="module", autouse=True)
def few_steps():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trainer, "TRAINING", replace(trainer.TRAINING, steps=60, head_rate=4e-3))
        patch.setattr("switch_tasks.training.learning.CHECKS", 3)
        yield


@pytest.fixture(scope="module")
def home(tmp_path_factory, few_steps):
    home = tmp_path_factory.mktemp("training")
    train(taught(home).location, out=home / "model", settings=QUICK)
    return home


def test_the_student_sorts_things_that_it_never_saw(home, tmp_path):
    things = make_things(tmp_path / "new", ["donkey", "tiger", "minibus", "motorcycle"])
    answered = run(things, out=tmp_path / "run", model=f"local/{home / 'model'}", domain=Sort)
    shelves = {result.case: result.outcome["shelf"] for result in answered.results()}
    assert shelves == {"donkey": "north", "tiger": "north", "minibus": "south", "motorcycle": "south"}
    answers = answered.case("tiger").trace().steps[0].answers
    assert answers["alive"].p > 0.5 and answers["size"].score < 1


def test_the_folder_is_a_hugging_face_model_with_a_card_and_no_pickle(home):
    from transformers import AutoModel, AutoTokenizer

    folder = home / "model"
    assert {path.suffix for path in folder.iterdir()} <= {".json", ".safetensors", ".md", ".txt"}
    assert AutoModel.from_pretrained(folder)(**AutoTokenizer.from_pretrained(folder)("dog", return_tensors="pt"))
    assert "| run | scripted | 24 | 72 | 0 |" in (folder / "README.md").read_text()
    untrained, student, teacher = json.loads((folder / "switch_tasks.json").read_text())["scores"]
    assert untrained["agreement"] < student["agreement"] == teacher["agreement"] == 1
    assert not (home / "model.training").exists()


def test_a_training_that_was_cut_short_is_no_model_and_resumes_to_the_same_one(home, tmp_path):
    def cut(stage, done, total):
        if (stage, done) == ("Training", 45):
            raise KeyboardInterrupt

    out, steps = tmp_path / "model", []
    with pytest.raises(KeyboardInterrupt):
        train(home / "run", out=out, settings=QUICK, progress=cut)
    assert not out.exists()
    with pytest.raises(InputError, match="other examples or settings"):
        train(home / "run", out=out, settings=Settings(seed=1))
    train(home / "run", out=out, settings=QUICK, progress=lambda stage, done, _: steps.append((stage, done)))
    assert min(done for stage, done in steps if stage == "Training") == 41
    assert find_decider(f"local/{out}").model.identity == find_decider(f"local/{home / 'model'}").model.identity


def test_corrections_outrank_the_teacher_and_replace_must_be_asked_for(home, tmp_path):
    wrong = taught(tmp_path, lambda request: knowing(request) | {"alive": not knowing(request)["alive"]})
    for record in wrong.cases():
        record.correct("alive", record.result().outcome["shelf"] == "north")
    out = shutil.copytree(home / "model", tmp_path / "model")
    with pytest.raises(InputError, match="--replace"):
        train(wrong.location, out=out)
    _, student, teacher = train(wrong.location, out=out, settings=Settings(tune_steps=2), replace=True).scores
    assert (student.on_labels, teacher.on_labels) == (1, 0)
    assert "| run | scripted | 24 | 72 | 24 |" in (out / "README.md").read_text()


def test_a_folder_with_other_files_is_never_replaced(home):
    with pytest.raises(InputError, match="not a trained model"):
        train(home / "run", out=home / "things", replace=True)


def test_two_trainings_cannot_write_one_folder(home, tmp_path):
    def again(*_):
        train(home / "run", out=tmp_path / "model")

    with pytest.raises(InputError, match="Another training"):
        train(home / "run", out=tmp_path / "model", progress=again)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("head.safetensors", b"half", "not as it was trained"),
        ("switch_tasks.json", b'{"format": 1', "damaged"),
        ("switch_tasks.json", b'{"format": 2}', "format 2"),
    ],
)
def test_a_damaged_or_newer_folder_does_not_load(home, tmp_path, name, content, message):
    folder = shutil.copytree(home / "model", tmp_path / "model")
    (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        find_decider(f"local/{folder}")


async def test_the_end_of_a_long_text_is_read_and_an_image_is_refused(home):
    decider, asked = find_decider(f"local/{home / 'model'}"), {"alive": BoolQuestion("It is alive.")}
    await decider.open()
    replies = [await decider.decide(Request({"thing": "it " * 600 + f"{end} " * 200}, asked)) for end in ("dog", "bus")]
    assert replies[0].answers["alive"].p > replies[1].answers["alive"].p
    with pytest.raises(ModelError, match="no images"):
        await decider.decide(Request("<image>", asked, {"<image>": Image(b"")}))
    await decider.close()
