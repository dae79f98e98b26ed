"""One stage of training, by the Trainer of `transformers`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainerState, TrainingArguments

from ..deciders.trained.batches import Row, collate
from ..deciders.trained.network import Network
from .progress import Progress

CHECKS = 10
"""How often a stage is checked on the validation cases, and saved."""
ENCODER_RATE, WEIGHT_DECAY = 5e-5, 0.05


@dataclass(frozen=True)
class Stage:
    name: str
    steps: int
    batch_size: int
    options: int
    """The most of a question's options that one step sees."""
    head_rate: float

    def run(
        self,
        network: Network,
        training: Sequence[Row],
        validation: Sequence[Row],
        folder: Path,
        seed: int,
        progress: Progress,
    ) -> None:
        """Go on from any checkpoint in `folder`, and leave `network` as it was at its best check."""
        encoder = [weight for name, weight in network.named_parameters() if not name.startswith("head.")]
        groups = [{"params": network.head.parameters(), "lr": self.head_rate}, {"params": encoder, "lr": ENCODER_RATE}]
        arguments = self._arguments(folder, seed)
        trainer = Trainer(
            network.to(arguments.device),
            arguments,
            data_collator=collate,
            train_dataset=_Sampled(training, self.options),
            eval_dataset=_Sampled(validation, None),
            optimizers=(torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True), None),
            callbacks=[_OnStep(lambda done: progress(self.name, done, self.steps))],
        )
        trainer.remove_callback(PrinterCallback)
        trainer.train(resume_from_checkpoint=_last_checkpoint(folder))

    def _arguments(self, folder: Path, seed: int) -> TrainingArguments:
        every = -(-self.steps // CHECKS)
        return TrainingArguments(
            output_dir=str(folder),
            max_steps=self.steps,
            warmup_steps=self.steps // 20,
            per_device_train_batch_size=self.batch_size,
            per_device_eval_batch_size=self.batch_size,
            eval_strategy="steps",
            eval_steps=every,
            save_steps=every,
            save_total_limit=2,
            load_best_model_at_end=True,
            prediction_loss_only=True,
            logging_strategy="no",
            disable_tqdm=True,
            report_to="none",
            remove_unused_columns=False,
            dataloader_pin_memory=False,
            use_cpu=not torch.cuda.is_available(),
            seed=seed,
        )


def _last_checkpoint(folder: Path) -> str | None:
    """The Trainer writes its state last, so a checkpoint without a whole one was cut short."""
    states = folder.glob("checkpoint-*/trainer_state.json")
    whole = [state.parent for state in states if state.read_text().rstrip().endswith("\n}")]
    return str(max(whole, key=lambda path: int(path.name.rpartition("-")[2]))) if whole else None


class _Sampled(torch.utils.data.Dataset[Row]):
    def __init__(self, rows: Sequence[Row], options: int | None) -> None:
        self._rows, self._options = rows, options

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> Row:
        return self._rows[index].sampled(self._options) if self._options else self._rows[index]


class _OnStep(TrainerCallback):
    def __init__(self, call: Callable[[int], None]) -> None:
        self._call = call

    def on_step_end(self, args: TrainingArguments, state: TrainerState, *more: Any, **others: Any) -> None:
        self._call(state.global_step)
