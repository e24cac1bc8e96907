"""What has been released stays as it was: names, field order, layouts, arguments, defaults and flags."""

import ctypes
import os
import re
import shutil
import sys
from pathlib import Path

import interface
import pytest
from clang.cindex import CursorKind, TypeKind
from conftest import PROGRAM, ROOT

os.environ.setdefault("NUSSELT_LIBRARY", str(ROOT / "build" / "lib" / "libnusselt.so"))
sys.path.insert(0, str(ROOT / "python"))
import nusselt  # noqa: E402
from nusselt import _c  # noqa: E402


def lost(prefix, statements):
    released = [line for line in interface.recorded() if line.startswith(prefix)]
    assert released
    return sorted(set(released) - set(statements))


def test_the_cpp_headers():
    assert lost("c++ ", interface.cpp_interface()) == []


def test_the_c_header():
    assert lost("c ", interface.c_interface()) == []


def test_the_python_package():
    assert lost("python ", interface.python_interface(nusselt)) == []


@pytest.mark.parametrize("program", ["nusselt", "nusselt-view"])
def test_the_flags(program):
    if not Path(PROGRAM).with_name(program).exists():
        pytest.skip(f"{program} was not built")
    assert lost(f"command {program} ", interface.command_interface(PROGRAM)) == []


def test_swapped_fields_are_noticed(tmp_path):
    include = shutil.copytree(interface.INCLUDE, tmp_path / "include")
    for header, one, other in [("solar.hpp", "double direct = 0;", "double diffuse = 0;"),
                               ("nusselt.h", "int transport;", "int reduce;")]:
        file = include / "nusselt" / header
        file.write_text(file.read_text().replace(one, "@@").replace(other, one).replace("@@", other))
    assert [line.split()[1] for line in lost("c++ ", interface.cpp_interface(include))] == [
        "Irradiation::diffuse", "Irradiation::direct"]
    assert [line.split()[1] for line in lost("c ", interface.c_interface(include))] == [
        "nusselt_engine_options.reduce", "nusselt_engine_options.transport"]


def kind_of(kind):
    """The same words as interface.c_kind(), for a type of ctypes."""
    code = getattr(kind, "_type_", None)
    if kind is None:
        return "void"
    if not isinstance(code, str) or code in "zP":
        return "pointer"
    return f"{'float' if code in 'df' else 'int' if code.islower() else 'uint'}{8 * ctypes.sizeof(kind)}"


def assert_same_type(ours, theirs, where):
    if theirs.kind == TypeKind.CONSTANTARRAY:
        assert ours._length_ == theirs.element_count, where
        ours, theirs = ours._type_, theirs.element_type
    assert kind_of(ours) == interface.c_kind(theirs), where
    target = theirs.get_canonical().get_pointee()
    if isinstance(getattr(ours, "_type_", None), type) and target.kind == TypeKind.RECORD:
        assert c_name(ours._type_) == target.get_declaration().spelling, where
    elif isinstance(getattr(ours, "_type_", None), type):
        assert_same_type(ours._type_, target, where)


def c_name(struct):
    return "nusselt" + re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), struct.__name__)


def test_the_ctypes_structs_are_the_headers():
    declared = {item.spelling: item for item in interface.c_declarations()
                if item.kind == CursorKind.STRUCT_DECL and item.is_definition()}
    structs = [item for item in vars(_c).values() if isinstance(item, type) and hasattr(item, "_fields_")]
    assert len(structs) >= 10
    for struct in structs:
        theirs = declared[c_name(struct)]
        assert ctypes.sizeof(struct) == theirs.type.get_size(), struct
        assert [(name, 8 * getattr(struct, name).offset) for name, _ in struct._fields_] == [
            (field.spelling, field.get_field_offsetof()) for field in theirs.get_children()]
        for (name, kind), field in zip(struct._fields_, theirs.get_children()):
            assert_same_type(kind, field.type, (struct, name))


def test_the_ctypes_functions_and_constants_are_the_headers():
    items = interface.c_declarations()
    declared = {item.spelling: item for item in items if item.kind == CursorKind.FUNCTION_DECL}
    for name, (result, arguments) in _c._SIGNATURES.items():
        theirs = declared["nusselt_" + name]
        assert_same_type(result, theirs.result_type, name)
        for kind, parameter in zip(arguments, theirs.get_arguments(), strict=True):
            assert_same_type(kind, parameter.type, (name, parameter.spelling))

    constants = {constant.spelling: constant.enum_value for item in items if item.kind == CursorKind.ENUM_DECL
                 for constant in item.get_children()}
    engine = sys.modules["nusselt._engine"]
    for prefix, names in [("", _c.QUANTITIES), ("BY_", engine.By.__args__), ("ENGINE_", engine.EngineKind.__args__),
                          ("TRANSPORT_", engine.Transport.__args__), ("REDUCE_", engine.Reduce.__args__),
                          ("SKY_", engine.SkyModel.__args__), ("RAYS_", sys.modules["nusselt._prepared"].Rays.__args__),
                          ("UP_", sys.modules["nusselt._scene"].Up.__args__)]:
        spelt = [f"NUSSELT_{prefix}{(name or 'auto').upper().replace('-', '_')}" for name in names]
        assert [constants[name] for name in spelt] == list(range(len(names)))
    assert {constants["NUSSELT_" + name]: error for name, error in [
        ("BAD_INPUT", nusselt.BadInput), ("CANNOT_WRITE", nusselt.CannotWrite), ("OUT_OF_MEMORY", MemoryError),
        ("PATH_UNAVAILABLE", nusselt.PathUnavailable), ("PATH_FAILED", nusselt.PathFailed)]} == _c._ERRORS
