"""Training from start to end: run folders in, a model folder out."""

import os
from pathlib import Path

from ..deciders.embedded.hub import require_extra
from ..deciders.trained.folder import Trained, check_place, workshop
from ..deciders.trained.settings import Settings
from ..errors import InputError
from ..runs.locations import is_remote
from .card import card, front_matter
from .corpus import PARTS, Corpus
from .examples import open_runs, shares
from .progress import Progress


def train(
    *runs: str | os.PathLike[str],
    out: str | os.PathLike[str],
    settings: Settings | None = None,
    replace: bool = False,
    progress: Progress = lambda stage, done, total: None,
) -> Trained:
    """Teach a small model what `runs` recorded, and write it to `out`. The same call resumes one that was cut short."""
    if is_remote(str(out)):
        raise InputError(f"A model is written to a disk, not to {out}. Choose a folder, and copy it afterwards.")
    settings, place = settings or Settings(), Path(out).expanduser().resolve()
    require_extra("train", "Training")
    check_place(place, replace)
    opened = open_runs(runs)
    corpus = Corpus.of(opened, settings)

    from .measures import scores
    from .trainer import Trainer

    with workshop(place, corpus.fingerprint() + settings.model_dump_json(), replace) as work:
        trainer = Trainer(corpus, settings, work, progress)
        untrained = trainer.test("untrained")
        trainer.teach()
        trainer.tune()
        test = corpus.examples("test")
        teacher = scores("teacher", test, [shares(each.teacher) if each.teacher else None for each in test])
        limits = min((run.info.model.limits for run in opened), key=lambda limits: limits.window)
        trained = Trained(
            domain=opened[0].info.domain.name,
            settings=settings,
            sources=[corpus.source(run) for run in opened],
            cases=corpus.cases(),
            examples={part: len(corpus.examples(part)) for part in PARTS},
            left_out=corpus.left_out,
            encoder_tuned=trainer.encoder_tuned,
            scores=[untrained, trainer.test("student"), teacher],
            limits=limits.model_copy(update={"images": None, "price": 0.0}),
            trust=trainer.trust,
            temperatures=trainer.temperatures(),
        )
        trainer.save_head()
        trained = trained.seal(work / "model")
        (work / "model" / "README.md").write_text(front_matter(trained) + card(trained), encoding="utf-8")
    return trained
