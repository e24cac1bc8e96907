"""glTF files, read and written without the library."""

import base64
import json
import struct

import numpy as np
from scipy.spatial.transform import Rotation

KINDS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
TYPES = ["SCALAR", "VEC2", "VEC3", "VEC4"]


class Builder:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.data = b""

    def add(self, values, kind=5126, **more):
        rows = np.array(values, KINDS[kind]).reshape(len(values), -1)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes})
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        self.json["accessors"].append({
            "bufferView": len(self.json["bufferViews"]) - 1, "componentType": kind, "count": len(rows),
            "type": TYPES[rows.shape[1] - 1], "min": rows.min(0).tolist(), "max": rows.max(0).tolist(), **more})
        return len(self.json["accessors"]) - 1

    def text(self, **parts):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}], "scene": 0,
                           "scenes": [{"nodes": list(range(len(parts["nodes"])))}], **parts})


def placed(points, translation=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1), **_):
    return Rotation.from_quat(rotation).apply((points * scale).reshape(-1, 3)).reshape(points.shape) + translation


class Model:
    def __init__(self, path):
        data = path.read_bytes()
        if path.suffix == ".glb":
            assert struct.unpack_from("<4sII", data) == (b"glTF", 2, len(data))
            size = struct.unpack_from("<I", data, 12)[0]
            self.json, self.binary = json.loads(data[20:20 + size]), data[28 + size:]
        else:
            self.json = json.loads(data)
            self.binary = base64.b64decode(self.json["buffers"][0]["uri"].split(",")[1])

    def view(self, number):
        view = self.json["bufferViews"][number]
        return self.binary[view.get("byteOffset", 0):][:view["byteLength"]]

    def image(self, number):
        return self.view(self.json["images"][number]["bufferView"])

    def values(self, number):
        accessor = self.json["accessors"][number]
        kind, width = np.dtype(KINDS[accessor["componentType"]]), TYPES.index(accessor["type"]) + 1
        stride = self.json["bufferViews"][accessor["bufferView"]].get("byteStride", width * kind.itemsize)
        return np.ndarray((accessor["count"], width), kind, self.view(accessor["bufferView"]),
                          accessor.get("byteOffset", 0), (stride, kind.itemsize))

    def node(self, name):
        (node,) = [node for node in self.json["nodes"] if node.get("name") == name]
        return node

    def corners(self, name, attribute, target=None):
        """For each triangle of a node's mesh, the values at its corners."""
        found = []
        for primitive in self.json["meshes"][self.node(name)["mesh"]]["primitives"]:
            attributes = primitive["attributes"] if target is None else primitive["targets"][target]
            values = self.values(attributes[attribute])
            found.append(values[self.values(primitive["indices"])[:, 0]] if "indices" in primitive else values)
        return np.concatenate(found).reshape(-1, 3, found[0].shape[1])
