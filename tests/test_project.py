import ast
import shutil
import subprocess
import sys
import zipfile

import pytest

from fifthcard.cli import commands
from support import ROOT

LAYERS = ["core", "datasets", "models", "vision", "app"]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize("folder", LAYERS)
def test_a_folder_imports_only_from_those_above_it(folder):
    modules = [name.split(".") for path in (ROOT / folder).rglob("*.py") for name in imported(path)]
    used = {parts[1] if parts[1:] and parts[1] in LAYERS else "app" for parts in modules if parts[0] == "fifthcard"}
    assert used <= set(LAYERS[: LAYERS.index(folder) + 1])
    if folder == "core":
        assert {parts[0] for parts in modules} <= {"fifthcard", *sys.stdlib_module_names}


def test_the_trick_logic_needs_no_pixels():
    code = "import sys, fifthcard.vision.performance; print({'cv2', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True) == "set()\n"


def test_the_wheel_holds_everything_under_one_name(tmp_path):
    for name in LAYERS:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    files = [path.relative_to(tmp_path) for name in LAYERS for path in (tmp_path / name).rglob("*") if path.is_file()]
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
