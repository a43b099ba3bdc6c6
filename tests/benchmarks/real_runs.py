"""The diagnosis and the advice on other people's runs: false alarms beside hits."""

from collections import Counter

import numpy as np

from core import advise, early_stop

from .curves import real_runs

STOPPED = "already stopped early"


def model_card(run):
    plan = f"num_epochs: {run.planned_epochs:g}"
    if np.isnan(run.planned_epochs):
        plan = f"training_steps: {run.planned_steps:.0f}"
    columns = run.training_loss, run.epoch, run.step, run.validation_loss
    rows = [
        f"| {'No log' if np.isnan(training) else training} | {epoch} | {step:.0f} | {loss} |\n"
        for training, epoch, step, loss in zip(*columns, strict=True)
    ]
    header = "| Training Loss | Epoch | Step | Validation Loss |\n|:-:|:-:|:-:|:-:|\n"
    return f"- {plan}\n\n{header}{''.join(rows)}"


def console(run, epochs, last_line=""):
    planned, losses = len(run.held_out_loss), zip(run.training_loss, run.held_out_loss, strict=True)
    lines = [
        f"Epoch {epoch}/{planned}\nloss: {training:.4f} - val_loss: {held_out:.4f}\n"
        for epoch, (training, held_out) in enumerate(losses, start=1)
    ]
    return "".join(lines[:epochs]) + last_line


def logs():
    """By kind. Only the last two have evidence of a stop."""
    cards = list(real_runs("fine-tuning").itertuples())
    networks = list(real_runs("deepobs").itertuples())
    stops = [(run, early_stop(run.held_out_loss, 5).stopped) for run in networks]
    stops = [(run, stop) for run, stop in stops if stop and stop < len(run.held_out_loss)]
    return {
        "complete model cards": [model_card(run) for run in cards if not run.ended_before_plan],
        "complete consoles": [console(run, None) for run in networks],
        "consoles cut where patience 5 would stop": [console(*stop) for stop in stops],
        "the same with a stop message": [
            console(run, stop, f"Epoch {stop}: early stopping\n") for run, stop in stops
        ],
        "model cards short of their plan": [
            model_card(run) for run in cards if run.ended_before_plan
        ],
    }


if __name__ == "__main__":
    for kind, texts in logs().items():
        found = [advise(text) for text in texts]
        stopped = sum(advice.diagnosis == STOPPED for advice in found)
        too_long = sum(advice.lines.patience >= advice.lines.limit for advice in found)
        too_short = sum(advice.lines.limit < advice.best for advice in found)
        print(f"{kind}: {stopped} of {len(found)} are called stopped")
        print(f"  patience not below the limit: {too_long}; limit below the best: {too_short}")
        print(f"  {dict(Counter(advice.action for advice in found).most_common())}")
