"""The libraries for networks, end to end: train with two metrics, read the log that was written,
run our lines, and get the kept check. `.ci/environments` runs them, with PyTorch."""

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


def keras_model():
    import keras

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


@pytest.mark.parametrize("source", ["csv", "console", "history"])
@pytest.mark.parametrize("metric", [None, "val_accuracy"])
def test_keras(source, metric, capsys):
    import keras

    logger = keras.callbacks.CSVLogger("log.csv")
    history = keras_model().fit(
        X[TRAIN], Y[TRAIN], validation_data=(X[VAL], Y[VAL]), epochs=30, callbacks=[logger]
    )
    advice = advise(
        {"csv": "log.csv", "console": capsys.readouterr().out, "history": history}[source],
        3,
        metric,
    )
    names = {
        "model": keras_model(),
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


def lightning_module():
    import lightning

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

    return Module(0.003)


def loader(rows, size):
    return torch.utils.data.DataLoader(list(zip(X[rows], Y[rows], strict=True)), size)


@pytest.mark.parametrize("source", ["csv", "tensorboard"])
@pytest.mark.parametrize(("metric", "every"), [(None, 1.0), ("val_acc", 1.0), (None, 3)])
def test_lightning(source, metric, every):
    import lightning
    from lightning.pytorch.loggers import CSVLogger, TensorBoardLogger

    loaders = {"train_loader": loader(TRAIN, 16), "val_loader": loader(VAL, 999)}
    logger = (CSVLogger if source == "csv" else TensorBoardLogger)("logs")
    lightning.Trainer(
        max_epochs=20, logger=logger, val_check_interval=every, log_every_n_steps=2
    ).fit(lightning_module(), *loaders.values())
    advice, names = advise("logs", 3, metric), {"model": lightning_module(), **loaders}
    exec(advice.lines.code, names)
    assert advice.lines.library == "Lightning" and advice.stopped
    assert validation_loss(names["model"].layers) == pytest.approx(
        advise("logs").series.values[advice.kept - 1]
    )


@pytest.mark.parametrize(
    ("batches", "every", "accumulated"), [(12, 4, 2), (12, 5, 1), (12, 0.5, 3)]
)
def test_lightning_checks_as_often_as_a_stopped_run_with_accumulation(batches, every, accumulated):
    import lightning
    from lightning.pytorch.callbacks import EarlyStopping
    from lightning.pytorch.loggers import CSVLogger

    loaders = {"train_loader": loader(TRAIN, 96 // batches), "val_loader": loader(VAL, 999)}
    first = lightning.Trainer(
        max_epochs=99,
        logger=CSVLogger("logs"),
        callbacks=[EarlyStopping("val_loss", patience=8)],
        val_check_interval=every,
        accumulate_grad_batches=accumulated,
    )
    first.fit(lightning_module(), *loaders.values())
    advice, names = advise("logs", 3), {"model": lightning_module(), **loaders}
    yours = f"Trainer(accumulate_grad_batches={accumulated},"
    exec(advice.lines.code.replace("Trainer(", yours), names)
    assert first.current_epoch < 99 and names["trainer"].val_check_batch == first.val_check_batch
    assert validation_loss(names["model"].layers) == pytest.approx(
        advice.series.values[advice.kept - 1]
    )


@pytest.mark.parametrize("source", ["state", "console"])
@pytest.mark.parametrize(("metric", "steps"), [(None, None), ("eval_accuracy", None), (None, 6)])
def test_transformers(source, metric, steps, capsys):
    from transformers import Trainer, TrainingArguments

    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.layers = network()
            for weights in self.layers.parameters():
                weights.data /= 30

        def forward(self, x, labels):
            # Scaled back up, so that the default learning rate is enough to overfit.
            scaled = {name: 30 * weights for name, weights in self.layers.named_parameters()}
            logits = torch.func.functional_call(self.layers, scaled, x)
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
    assert advice.stopped
    # The console prints four digits, so checks that differ can tie there.
    shown = advice.series.values
    alike = np.flatnonzero(shown == shown[advice.kept - 1]) if source == "console" else []
    kept_steps = [checks[at]["step"] for at in (advice.kept - 1, *alike)]
    assert names["trainer"].state.best_global_step in kept_steps
    assert names["trainer"].state.global_step == checks[advice.outcome.trained - 1]["step"]
    assert len(list(Path("out").iterdir())) <= 2


def test_after_a_divergence_the_learning_rate_is_a_tenth():
    def pasted(library, **names):
        exec(advise({"val_loss": [0.9, 0.7, 5, 90]}, library=library).lines.code, names)
        return names

    data = {"X_train": X[TRAIN], "y_train": Y[TRAIN], "X_val": X[VAL], "y_val": Y[VAL]}
    model = pasted("Keras", model=keras_model(), **data)["model"]
    assert float(model.optimizer.learning_rate) == pytest.approx(0.0003)
    loaders = {"train_loader": loader(TRAIN, 16), "val_loader": loader(VAL, 999)}
    trainer = pasted("Lightning", model=lightning_module(), **loaders)["trainer"]
    assert trainer.optimizers[0].param_groups[0]["lr"] == pytest.approx(0.0003)


@pytest.fixture
def squares(tmp_path, monkeypatch):
    """Pictures of one bright square each, and a detector for them that needs no download."""
    monkeypatch.setenv("YOLO_OFFLINE", "true")
    monkeypatch.setenv("YOLO_CONFIG_DIR", str(tmp_path))
    from PIL import Image
    from ultralytics import YOLO

    for folder in "images", "labels":
        (tmp_path / folder).mkdir()
    for number, (left, top) in enumerate(np.random.default_rng(0).integers(0, 32, (32, 2))):
        picture = np.zeros((64, 64, 3), np.uint8)
        picture[top : top + 32, left : left + 32] = 255
        Image.fromarray(picture).save(tmp_path / f"images/{number}.png")
        box = f"0 {(left + 16) / 64} {(top + 16) / 64} 0.5 0.5"
        (tmp_path / f"labels/{number}.txt").write_text(box)
    (tmp_path / "data.yaml").write_text(f"{{path: {tmp_path}, train: images, val: images, nc: 1}}")

    def detector():
        torch.manual_seed(0)
        model = YOLO("yolo11n.yaml")
        model.overrides |= {"imgsz": 64, "batch": 8, "nbs": 8, "workers": 0, "plots": False}
        model.overrides |= {"project": str(tmp_path / "runs"), "conf": 0.1}
        return model

    return detector, str(tmp_path / "data.yaml")


def test_ultralytics(squares):
    detector, data = squares
    first = detector()
    first.train(data=data, epochs=40)
    advice = advise(first.trainer.csv, 2)
    fitness = advice.series.values
    assert advice.lines.library == "Ultralytics" and not fitness[:3].any() and advice.stopped
    names = {"model": (second := detector()), "data": data}
    # A longer run would have another schedule, and so another curve.
    exec(advice.lines.code.replace(f"epochs={advice.lines.limit},", "epochs=40,"), names)
    assert len(advise(second.trainer.csv).series.values) == advice.stopped
    assert second.trainer.stopper.best_epoch == advice.kept

    slower = advise({"val_loss": [0.9, 90], "lr": [0.002] * 2}, library="Ultralytics").lines
    exec(slower.code, {"model": (third := detector()), "data": data})
    assert third.trainer.optimizer.param_groups[0]["initial_lr"] == pytest.approx(0.0002)
