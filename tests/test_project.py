import shutil
import subprocess
import sys
import zipfile

import pytest

from fifthcard.cli import commands
from support import ROOT

FOLDERS = ["core", "datasets", "models", "vision", "app"]


def modules_loaded_by(code):
    script = f"import sys; before = set(sys.modules)\n{code}\nprint(*set(sys.modules) - before, file=sys.stderr)"
    return subprocess.run(
        [sys.executable, "-P", "-c", script], capture_output=True, text=True, check=True
    ).stderr.split()


def test_core_needs_only_the_standard_library():
    names = [f"fifthcard.core.{path.stem}" for path in (ROOT / "core").glob("[a-z]*.py")]
    loaded = modules_loaded_by("import " + ", ".join(names))
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"fifthcard"}


def test_a_show_loads_no_datasets_and_no_training_code(clip, tmp_path):
    loaded = modules_loaded_by(f"""
import numpy, fifthcard, fifthcard.__main__
fifthcard.read(numpy.zeros((9, 9, 3), "uint8"))
list(fifthcard.watch({str(clip)!r}))
assert fifthcard.__main__.run(["watch", {str(clip)!r}, "-o", {str(tmp_path / "out.mp4")!r}]) == 0""")
    assert "fifthcard.vision.drawing.overlay" in loaded
    assert [name for name in loaded if name.startswith(("fifthcard.datasets", "fifthcard.models.", "torch"))] == []


def test_the_wheel_holds_everything_under_one_name(tmp_path):
    for name in FOLDERS:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    files = [path.relative_to(tmp_path) for name in FOLDERS for path in (tmp_path / name).rglob("*") if path.is_file()]
    subprocess.run([sys.executable, "-P", "-m", "build", "-wn"], cwd=tmp_path, check=True, capture_output=True)
    packed = {
        name for name in zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist() if ".dist-info" not in name
    }
    assert packed == {"fifthcard/" + path.as_posix().removeprefix("app/") for path in files}


@pytest.mark.parametrize("name", commands.commands)
def test_every_option_has_help_and_is_in_the_manual(cli, name):
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    options = [option for option in commands.commands[name].params if option.param_type_name == "option"]
    assert cli(name, "--help").status == 0
    assert f"fifthcard {name}" in manual
    assert [option.opts for option in options if not option.help or max(option.opts, key=len) not in manual] == []
