"""Lists the public interface as statements, one to a line, so that a later one must contain an earlier one.

Run as a script at a release, it prints the statements that the record does not have yet.
"""

import dataclasses
import inspect
import re
import subprocess
import typing
from pathlib import Path

from clang.cindex import AccessSpecifier, Diagnostic, Index, TypeKind
from clang.cindex import CursorKind as Kind

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "lib" / "include"
RECORD = ROOT / "tests" / "fixtures" / "released-interface.txt"


def recorded():
    return [line for line in RECORD.read_text().splitlines() if line and not line.startswith("#")]


def declarations(header, *flags, include=INCLUDE):
    """Those at the top level of our own headers."""
    own_headers = subprocess.run(["clang", "-print-resource-dir"], capture_output=True, text=True, check=True).stdout
    unit = Index.create().parse(str(include / "nusselt" / header),
                                [f"-I{include}", f"-resource-dir={own_headers.strip()}", *flags])
    errors = [str(note) for note in unit.diagnostics if note.severity >= Diagnostic.Error]
    assert not errors, errors
    return [item for item in unit.cursor.get_children() if str(item.location.file).startswith(str(include))]


def spelling(kind):
    """Without the qualifiers and blanks in which versions of Clang differ."""
    return re.sub(r"\b(nusselt|std|Light|LitMesh)::|\bstruct | (?=[*&(>])|(?<=\*) ", "", kind.spelling)


def default_of(item):
    """What follows the name of a field or a parameter."""
    words = [token.spelling for token in item.get_tokens() if token.location.offset > item.location.offset]
    return "".join(words).lstrip("=") if item.spelling else ""


def cpp_calls(function, name):
    """Each number of arguments that it can be called with."""
    if "delete" in [token.spelling for token in function.get_tokens()][-1:]:
        return
    parameters = list(function.get_arguments())
    defaults = [default_of(parameter) for parameter in parameters]
    traits = " const" * function.is_const_method() + " static" * function.is_static_method()
    for count in range(defaults.count(""), len(parameters) + 1):
        given = ", ".join(spelling(parameter.type) for parameter in parameters[:count])
        yield f"{name}({given}){traits} -> {spelling(function.result_type)}"
    for place, default in enumerate(defaults):
        if default:
            yield f"{name} argument {place} {spelling(parameters[place].type)} = {default}"


def cpp_statements(items, scope=""):
    fields = 0
    for item in items:
        name = scope + item.spelling
        if item.access_specifier == AccessSpecifier.PRIVATE or item.spelling == "detail":
            continue
        if item.kind == Kind.NAMESPACE:
            yield from cpp_statements(item.get_children())
        elif item.kind in (Kind.STRUCT_DECL, Kind.CLASS_DECL, Kind.ENUM_DECL) and item.is_definition():
            yield f"{name} is in {Path(item.location.file.name).name}"
            yield from cpp_statements(item.get_children(), name + "::")
        elif item.kind == Kind.CXX_BASE_SPECIFIER:
            yield f"{scope[:-2]} derives from {spelling(item.type)}"
        elif item.kind == Kind.ENUM_CONSTANT_DECL:
            yield f"{name} = {item.enum_value}"
        elif item.kind == Kind.FIELD_DECL:
            yield f"{name} is field {fields}: {spelling(item.type)} = {default_of(item)}"
            fields += 1
        elif item.kind == Kind.TYPE_ALIAS_DECL:
            yield f"{name} = {spelling(item.underlying_typedef_type)}"
        elif item.kind in (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.CONSTRUCTOR):
            yield from cpp_calls(item, name)


def cpp_interface(include=INCLUDE):
    return ["c++ " + line for line in cpp_statements(declarations("nusselt.hpp", "-std=c++20", include=include))]


def c_declarations(include=INCLUDE):
    return declarations("nusselt.h", "-xc", include=include)


def c_statements(item):
    if item.kind == Kind.ENUM_DECL:
        yield from (f"{constant.spelling} = {constant.enum_value}" for constant in item.get_children())
    elif item.kind == Kind.FUNCTION_DECL:
        given = ", ".join(spelling(parameter.type) for parameter in item.get_arguments())
        yield f"{item.spelling}({given}) -> {spelling(item.result_type)}"
    elif item.kind == Kind.TYPEDEF_DECL:
        yield f"{item.spelling} is a type"
    elif item.kind == Kind.STRUCT_DECL and item.is_definition():
        fields = list(item.get_children())
        for field in fields:
            yield f"{item.spelling}.{field.spelling} at byte {field.get_field_offsetof() // 8}: {spelling(field.type)}"
        # Only a struct that carries its size can grow, and no new field may hide in its padding.
        last = fields[-1]
        if fields[0].spelling != "size":
            yield f"{item.spelling} has {item.type.get_size()} bytes"
        elif last.get_field_offsetof() // 8 + last.type.get_size() == item.type.get_size():
            yield f"{item.spelling} ends without padding"


def c_interface(include=INCLUDE):
    return ["c " + line for item in c_declarations(include) for line in c_statements(item)]


def c_kind(kind):
    """How a value is passed: as a pointer, or as a number of some kind and size."""
    kind = kind.get_canonical()
    if kind.kind in (TypeKind.POINTER, TypeKind.VOID):
        return kind.kind.name.lower()
    signed = kind.kind in (TypeKind.INT, TypeKind.LONG, TypeKind.ENUM)
    is_float = kind.kind in (TypeKind.DOUBLE, TypeKind.FLOAT)
    return f"{'float' if is_float else 'int' if signed else 'uint'}{8 * kind.get_size()}"


def python_calls(function, name):
    parameters = inspect.signature(function).parameters.values()
    yield f"{name} requires ({', '.join(item.name for item in parameters if item.default is item.empty)})"
    for place, item in enumerate(parameters):
        where = "by name" if item.kind == item.KEYWORD_ONLY else f"in place {place}"
        yield f"{name} takes {item.name} {where}" + ("" if item.default is item.empty else f" = {item.default!r}")
        if typing.get_origin(item.annotation) is typing.Literal:
            yield from (f"{name} takes {item.name}={value!r}" for value in typing.get_args(item.annotation))


def python_statements(package):
    yield from (f"{name} is exported" for name in package.__all__)
    for name in package.__all__:
        item = getattr(package, name)
        if inspect.isfunction(item):
            yield from python_calls(item, name)
        if not inspect.isclass(item):
            continue
        yield from (f"{name} derives from {base.__name__}" for base in item.__mro__[1:-1])
        if dataclasses.is_dataclass(item):
            yield from (f"{name}.{field.name} is a field" for field in dataclasses.fields(item))
        for member, value in vars(item).items():
            if isinstance(value, property):
                yield f"{name}.{member} is a field"
            elif callable(getattr(item, member)) and (member == "__init__" or not member.startswith("_")):
                yield from python_calls(getattr(item, member), f"{name}.{member}")


def python_interface(package):
    return ["python " + line for line in python_statements(package)]


def flag_statements(name, help_text):
    """CLI11 begins each entry with its names and its form of value, and sets the description off by blanks."""
    for entry in re.findall(r"^  (-\S+|[A-Z]+)(?: (\S.*?))?(?:  |$)", help_text, re.MULTILINE):
        flags, rest = entry[0].split(","), entry[1].split()
        form = "" if not rest or rest[0] in ("Needs:", "Excludes:") else rest[0]
        needs = re.search(r"Needs:((?: --\S+)+)", entry[1])
        for flag in flags:
            value = "no value" if not form else "a value or none" if form.startswith("[") else "a value"
            yield (f"{name} {flag} takes {value}" + ", and is required" * ("REQUIRED" in rest) +
                   (f", and needs{needs[1]}" if needs else ""))
            yield from (f"{name} {flag} takes {choice}" for choice in form.split("|") if "|" in form)


def command_interface(program):
    def help_of(*words):
        return subprocess.run([*words, "--help"], capture_output=True, text=True, check=True).stdout

    top = help_of(program)
    lines = list(flag_statements("nusselt", top))
    for command in re.findall(r"^  ([a-z]\w*) ", top, re.MULTILINE):
        lines += flag_statements(f"nusselt {command}", help_of(program, command))
    viewer = Path(program).with_name("nusselt-view")
    lines += flag_statements("nusselt-view", help_of(viewer)) if viewer.exists() else []
    return ["command " + line for line in lines]


if __name__ == "__main__":
    import nusselt

    known = set(recorded())
    for statement in (*cpp_interface(), *c_interface(), *python_interface(nusselt),
                      *command_interface(ROOT / "build" / "bin" / "nusselt")):
        if statement not in known:
            known.add(statement)
            print(statement)
