"""Keras, Lightning and Transformers, end to end: train with two metrics, read the log that was
written, run our lines, and get the kept check. `.ci/environments` runs them, with PyTorch."""

import os
from pathlib import Path

import numpy as np
import pytest
import torch

from core import advise

os.environ["KERAS_BACKEND"] = "torch"
torch.set_num_threads(1)
_rng = np.random.default_rng(0)
X = _rng.normal(size=(400, 12)).astype("float32")
Y = (X[:, 0] + X[:, 1] + 1.2 * _rng.normal(size=400) > 0).astype("int64")
TRAIN, VAL = slice(96), slice(96, None)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("source", ["csv", "console", "history"])
@pytest.mark.parametrize("metric", [None, "val_accuracy"])
def test_keras(source, metric, capsys):
    import keras

    def fresh():
        keras.utils.set_random_seed(0)
        layers = [
            keras.Input([12]),
            keras.layers.Dense(64, "relu"),
            keras.layers.Dense(2, "softmax"),
        ]
        model = keras.Sequential(layers)
        model.compile(
            keras.optimizers.Adam(0.003), "sparse_categorical_crossentropy", metrics=["accuracy"]
        )
        return model

    logger = keras.callbacks.CSVLogger("log.csv")
    history = fresh().fit(
        X[TRAIN], Y[TRAIN], validation_data=(X[VAL], Y[VAL]), epochs=30, callbacks=[logger]
    )
    advice = advise(
        {"csv": "log.csv", "console": capsys.readouterr().out, "history": history}[source],
        3,
        metric,
    )
    names = {
        "model": fresh(),
        "X_train": X[TRAIN],
        "y_train": Y[TRAIN],
        "X_val": X[VAL],
        "y_val": Y[VAL],
    }
    exec(advice.lines.code, names)
    assert (advice.lines.library, advice.checks) == ("Keras", 30)
    assert (names["stop"].best_epoch + 1, names["stop"].stopped_epoch + 1) == (
        advice.kept,
        advice.stopped,
    )
    loss, _ = names["model"].evaluate(X[VAL], Y[VAL])
    assert loss == pytest.approx(history.history["val_loss"][advice.kept - 1], abs=1e-5)


def network():
    torch.manual_seed(0)
    return torch.nn.Sequential(torch.nn.Linear(12, 64), torch.nn.ReLU(), torch.nn.Linear(64, 2))


def validation_loss(layers):
    with torch.no_grad():
        return torch.nn.functional.cross_entropy(
            layers(torch.tensor(X[VAL])), torch.tensor(Y[VAL])
        ).item()


@pytest.mark.parametrize("source", ["csv", "tensorboard"])
@pytest.mark.parametrize(("metric", "every"), [(None, 1.0), ("val_acc", 1.0), (None, 3)])
def test_lightning(source, metric, every):
    import lightning
    from lightning.pytorch.loggers import CSVLogger, TensorBoardLogger

    class Module(lightning.LightningModule):
        def __init__(self, rate):  # an argument, which loading from a checkpoint would lack
            super().__init__()
            self.layers, self.rate = network(), rate

        def training_step(self, batch, _):
            loss = torch.nn.functional.cross_entropy(self.layers(batch[0]), batch[1])
            self.log("train_loss", loss)
            return loss

        def validation_step(self, batch, _):
            self.log("val_loss", validation_loss(self.layers))
            self.log("val_acc", (self.layers(batch[0]).argmax(1) == batch[1]).float().mean())

        def configure_optimizers(self):
            return torch.optim.Adam(self.parameters(), self.rate)

    def loader(rows, size):
        return torch.utils.data.DataLoader(list(zip(X[rows], Y[rows], strict=True)), size)

    loaders = {"train_loader": loader(TRAIN, 16), "val_loader": loader(VAL, 999)}
    logger = (CSVLogger if source == "csv" else TensorBoardLogger)("logs")
    lightning.Trainer(
        max_epochs=20, logger=logger, val_check_interval=every, log_every_n_steps=2
    ).fit(Module(0.003), *loaders.values())
    advice, names = advise("logs", 3, metric), {"model": Module(0.003), **loaders}
    exec(advice.lines.code, names)
    assert advice.lines.library == "Lightning" and advice.stopped
    assert validation_loss(names["model"].layers) == pytest.approx(
        advise("logs").series.values[advice.kept - 1]
    )


@pytest.mark.parametrize("source", ["state", "console"])
@pytest.mark.parametrize(("metric", "steps"), [(None, None), ("eval_accuracy", None), (None, 6)])
def test_transformers(source, metric, steps, capsys):
    from transformers import Trainer, TrainingArguments

    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.layers = network()

        def forward(self, x, labels):
            logits = self.layers(300 * x)  # so that the default learning rate is enough to overfit
            return {"loss": torch.nn.functional.cross_entropy(logits, labels), "logits": logits}

    def rows(part):
        return [{"x": x, "labels": y} for x, y in zip(X[part], Y[part], strict=True)]

    def compute_metrics(found):
        return {"accuracy": (found.predictions.argmax(1) == found.label_ids).mean()}

    args = TrainingArguments(
        "first",
        num_train_epochs=40,
        eval_strategy="steps" if steps else "epoch",
        eval_steps=steps,
        save_strategy="no",
    )
    first = Trainer(
        Model(),
        args,
        train_dataset=rows(TRAIN),
        eval_dataset=rows(VAL),
        compute_metrics=compute_metrics,
    )
    first.train()
    first.state.save_to_json("trainer_state.json")
    advice = advise(
        capsys.readouterr().out if source == "console" else "trainer_state.json", 3, metric
    )
    names = {
        "model": Model(),
        "train": rows(TRAIN),
        "val": rows(VAL),
        "compute_metrics": compute_metrics,
    }
    exec(advice.lines.code, names)
    checks = [row for row in first.state.log_history if "eval_loss" in row]
    assert (advice.lines.library, advice.checks) == ("Transformers", len(checks))
    # The console prints four digits, so checks that differ can tie there.
    shown = advice.series.values
    alike = np.flatnonzero(shown == shown[advice.kept - 1]) if source == "console" else []
    kept_steps = [checks[at]["step"] for at in (advice.kept - 1, *alike)]
    assert names["trainer"].state.best_global_step in kept_steps
    assert names["trainer"].state.global_step == checks[advice.outcome.trained - 1]["step"]
    assert len(list(Path("out").iterdir())) <= 2
