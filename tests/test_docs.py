"""The docs' examples, run against a wheel installed outside the checkout."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from core.search.recording import shipped_recordings
from tests.support.server import ROOT, running_server
from tests.support.visitor import visit

DOCS = ROOT / "docs"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    clutter = shutil.ignore_patterns(".venv", ".git", "*_cache", "build", "*.egg-info")
    source = shutil.copytree(ROOT, folder / "source", ignore=clutter)
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target"]
    subprocess.check_call(
        [sys.executable, "-m", "pip", "install", *options, folder / "site", source]
    )
    return folder / "site"


@pytest.fixture(scope="module")
def env(site):
    path = [str(site / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    return os.environ | {"PYTHONPATH": str(site), "PATH": os.pathsep.join(path)}


def test_the_wheel_is_one_whole_package(site):
    assert [
        path.name for path in site.iterdir() if "dist-info" not in path.name and path.name != "bin"
    ] == ["early_stopping_lab"]
    package = site / "early_stopping_lab"
    wanted = [*ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py"), *ROOT.glob("pages/**/*.css")]
    wanted += ROOT.glob("pages/**/*.js")
    wanted += [ROOT / ".streamlit/config.toml", *shipped_recordings().values()]
    assert [path for path in wanted if not (package / path.relative_to(ROOT)).exists()] == []


def test_notebook_examples(env, tmp_path):
    command = [sys.executable, "-m", "doctest", "-v", DOCS / "notebook.md"]
    printed = subprocess.check_output(command, cwd=tmp_path, env=env, text=True)
    assert re.search(r"^[1-9]\d+ passed", printed, re.MULTILINE)


def test_command_examples(env, tmp_path):
    pages = "".join((DOCS / name).read_text() for name in ("commands.md", "fit.md"))
    script = "".join(re.findall(r"```sh\n(.*?)```", pages, re.DOTALL))
    printed = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=env, text=True)
    for words in (
        "lower in 10 of 10",
        "30 trials trained",
        "patience 50",
        "saved as",
        "predictions for 442 rows",
        "Use patience",
    ):
        assert words in printed


def test_the_installed_app_shows_what_the_workshop_guide_promises(site, env, tmp_path):
    with running_server([site / "bin/early-stopping-lab"], tmp_path, env) as server:
        quoted = 0
        for line in (DOCS / "workshop.md").read_text().splitlines():
            for address in re.findall(r"\(http://localhost:8501([^)#]*)", line):
                seen = asyncio.run(visit(server, address))
                assert seen.charts and not seen.errors and seen.themed
                for promise in re.findall(r'"(.*?)"', line):
                    assert promise in " ".join(seen.texts)
                    quoted += 1
    assert quoted >= 5


def test_links_between_docs_lead_somewhere():
    for page in [*ROOT.glob("*.md"), ROOT / "data/README.md", *DOCS.glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            file = page.parent / target if target else page
            assert file.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
                assert anchor in [
                    heading.lower().replace(" ", "-").replace("`", "") for heading in headings
                ]
