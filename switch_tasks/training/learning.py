"""One stage of training, by the Trainer of `transformers`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainerState, TrainingArguments

from .batches import Row, collate
from .network import Network

CHECKS = 10
"""How often a stage is checked on the validation cases, and saved."""
HEAD_RATE, ENCODER_RATE = 2e-3, 5e-5


def learn(
    network: Network,
    training: Sequence[Row],
    validation: Sequence[Row],
    folder: Path,
    *,
    steps: int,
    batch_size: int,
    options: int,
    head_rate: float,
    seed: int,
    on_step: Callable[[int], None],
) -> None:
    """Go on from any checkpoint in `folder`, and leave `network` as it was at its best check."""
    every = -(-steps // CHECKS)
    arguments = TrainingArguments(
        output_dir=str(folder),
        max_steps=steps,
        warmup_steps=steps // 20,
        per_device_train_batch_size=batch_size,
        per_device_eval_batch_size=batch_size,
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
    encoder = [weight for name, weight in network.named_parameters() if not name.startswith("head.")]
    groups = [{"params": network.head.parameters(), "lr": head_rate}, {"params": encoder, "lr": ENCODER_RATE}]
    trainer = Trainer(
        network,
        arguments,
        data_collator=collate,
        train_dataset=_Sampled(training, options),
        eval_dataset=_Sampled(validation, None),
        optimizers=(torch.optim.AdamW(groups, weight_decay=0.05, fused=True), None),
        callbacks=[_Progress(on_step)],
    )
    trainer.remove_callback(PrinterCallback)
    trainer.train(resume_from_checkpoint=_last_checkpoint(folder))


def _last_checkpoint(folder: Path) -> str | None:
    """The Trainer writes its state last, so a checkpoint without a readable one was cut short."""
    for state in sorted(folder.glob("checkpoint-*/trainer_state.json"), key=lambda p: -int(p.parent.name[11:])):
        if state.read_bytes().rstrip().endswith(b"}"):
            return str(state.parent)
    return None


class _Sampled(torch.utils.data.Dataset[Row]):
    def __init__(self, rows: Sequence[Row], options: int | None) -> None:
        self._rows, self._options = rows, options

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> Row:
        return self._rows[index].sampled(self._options) if self._options else self._rows[index]


class _Progress(TrainerCallback):
    def __init__(self, on_step: Callable[[int], None]) -> None:
        self._on_step = on_step

    def on_step_end(self, args: TrainingArguments, state: TrainerState, *more: Any, **others: Any) -> None:
        self._on_step(state.global_step)
