"""Meshes, patches and prepared scenes in Python, and so in C."""

import dataclasses

import numpy as np
import pytest
from conftest import ADJACENT, INPUTS, OPPOSITE, ROOT, near
from test_python import CORNERS, CUBE, FACES, nusselt

NAMED = nusselt.Scene(CORNERS, FACES, objects=["floor", "top", "wall", "wall", "wall", "wall"])


def test_rows_in_any_order():
    prepared = nusselt.Engine().prepare(CUBE)
    for factors in (prepared.form_factors([1, 0]), nusselt.Engine().form_factors(CUBE, rows=[1, 0])):
        assert factors.matrix.toarray()[0] == near([OPPOSITE, 0] + [ADJACENT] * 4)
        assert factors.centroids[:, 2] == near([1, 0])
    assert prepared.form_factors([]).matrix.shape == (0, 6) and len(prepared.form_factors().column_names) == 6
    for rows in ([6], [-1], [0.5]):
        with pytest.raises(nusselt.BadInput, match="row"):
            prepared.form_factors(rows)


@pytest.mark.parametrize("kind", ["ray", "embree"])
def test_products(kind):
    prepared = nusselt.Engine(kind).prepare(CUBE)
    x = np.column_stack([np.eye(6)[1], np.ones(6)])
    stored = prepared.apply(x, rays="stored", samples=64).y
    assert stored[:, 0] == near([OPPOSITE, 0] + [ADJACENT] * 4) and stored[:, 1] == near(np.ones(6))
    assert prepared.apply(x[:, 0], rays="stored", samples=64).y == near(stored[:, 0], 1e-12)
    assert prepared.apply(x[:, :1], rows=[0]).y.shape == (1, 1)
    assert len({prepared.apply(x[:, 0], samples=1).y.tobytes() for _ in range(3)}) == 3
    for wrong in (np.ones(5), 1.0, np.ones((6, 2, 2))):
        with pytest.raises(nusselt.BadInput, match="x "):
            prepared.apply(wrong)


@pytest.mark.filterwarnings("ignore::nusselt.ReportWarning")
def test_moving_and_hiding():
    prepared = nusselt.Engine().prepare(NAMED)
    lift = np.eye(4)
    lift[2, 3] = 1
    prepared.set_transform("top", lift)
    prepared.set_visible("wall", False)
    for factors in (prepared.form_factors(by="object"), nusselt.Engine().form_factors(prepared.scene(), by="object")):
        # The closed form for unit squares two apart.
        assert factors.matrix.toarray()[0] == near([0, 0.0685895888, 0]) and factors.areas == near([1, 1, 0])
    with pytest.raises(nusselt.BadInput, match="row after row"):
        prepared.set_transform("top", lift.T)
    with pytest.raises(nusselt.BadInput, match="shape"):
        prepared.set_transform("top", np.ones(4))


def test_a_mesh_is_read_changed_and_cut():
    mesh = nusselt.read_mesh(ROOT / "scenes/box.obj")
    lamp = mesh.face_materials == mesh.materials.index("lamp")
    assert mesh.emission[lamp][0] == near([20, 18, 15]) and mesh.uvs is None
    doubled = dataclasses.replace(mesh, positions=2 * mesh.positions, uvs=mesh.positions[mesh.corners, :2])
    patches = nusselt.Scene.from_mesh(doubled, patch_size=1).patches()
    pieces = patches.pieces
    floor = patches.objects == pieces.objects.index("floor")
    assert floor.sum() == 16 and set(patches.faces[floor]) == {0} and not patches.is_back.any()
    assert {pieces.materials[number] for number in patches.materials[floor]} == {"white"}
    assert pieces.uvs == near(pieces.positions[pieces.corners, :2] / 2, 1e-9)
    assert list(patches.first_pieces[1:]) == list(np.cumsum(patches.piece_counts)[:-1])
    with pytest.raises(nusselt.BadInput, match="face_sizes"):
        nusselt.Scene.from_mesh(dataclasses.replace(mesh, corners=mesh.corners[:-1]))


def test_a_mesh_keeps_its_holes():
    file = INPUTS / "courtyard.city.json"
    mesh = nusselt.read_mesh(file)
    assert mesh.holes
    assert nusselt.Scene.from_mesh(mesh).patches().areas == near(nusselt.Scene.load(file).patches().areas, 1e-9)
