"""scripts/check-layers, on copies of the tree with a fault put in."""

import shutil
import subprocess

import pytest
from conftest import ROOT


@pytest.mark.parametrize("file, include, complaint", [
    ("src/base/text.cpp", "base/fail.hpp", None),
    ("src/base/text.cpp", "scene/sky.hpp", "text.cpp:1: scene/sky.hpp is not in a lower layer"),
    ("src/base/text.cpp", "../scene/sky.hpp", "is not in a lower layer"),
    ("src/device/cl/api.cpp", "device/gl/api.hpp", "is not in a lower layer"),
    ("include/nusselt/mesh.hpp", "base/numbers.hpp", "is not in a lower layer"),
    ("src/base/fail.hpp", "base/fault.hpp", "a cycle of includes"),
    ("src/base/more/new.cpp", "base/fail.hpp", "base/more is in only one"),
])
def test_an_include(tmp_path, file, include, complaint):
    shutil.copytree(ROOT / "lib", tmp_path / "lib")
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    changed = tmp_path / "lib" / file
    changed.parent.mkdir(exist_ok=True)
    changed.write_text(f'#include "{include}"\n' + (changed.read_text() if changed.exists() else ""))
    done = subprocess.run([ROOT / "scripts" / "check-layers", tmp_path], capture_output=True, text=True)
    assert done.returncode == (complaint is not None) and (complaint or "") in done.stderr
