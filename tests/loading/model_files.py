"""Writers of small model files, and ways to look at what was loaded."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

import gbuffer as gb

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
SQUARE_FACES = np.array([[0, 1, 2], [0, 2, 3]], np.uint16)
SQUARE_UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], np.float32)
SQUARE_NORMALS = np.tile(np.float32([0, 0, 1]), (4, 1))
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
QUADRANTS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)

_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
_PLY_TYPES = {
    "char": "b",
    "uchar": "B",
    "short": "h",
    "ushort": "H",
    "int": "i",
    "uint": "I",
    "float": "f",
    "double": "d",
}


def image_bytes(pixels, format="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, format, **options)
    return file.getvalue()


def quadrant_image():
    return image_bytes(QUADRANTS.repeat(8, axis=0).repeat(8, axis=1))


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def drawn(scene):
    return [node for node in scene.nodes if node.geometry is not None]


def only(scene):
    (node,) = drawn(scene)
    return node


def triangles(scene):
    """All corners in world space, (T, 3, 3)."""
    nodes = [node for node in drawn(scene) if isinstance(node.geometry, gb.Mesh)]
    placed = [
        n.geometry.vertices[n.geometry.faces] @ n.world_transform[:3, :3].T + n.world_transform[:3, 3] for n in nodes
    ]
    return np.concatenate([np.empty((0, 3, 3)), *placed])


def area_vectors(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def front_view(scene, outputs, *, size=32, view_height=2, **settings):
    """By default, SQUARE fills this picture."""
    camera = gb.Camera.orthographic((0, 0, 10), (0, 0, 0), view_height=view_height, width=size, height=size)
    return gb.render(scene, camera, outputs=outputs, **settings)


def quadrant_colors(scene):
    """The albedo in the middle of each quarter of SQUARE, rounded to 0 or 255 a channel."""
    return (front_view(scene, ("albedo",)).albedo[8::16, 8::16] > 0.3) * 255


def ply_bytes(format, elements, comments=()):
    """`elements` maps a name to its declarations, such as "float x, list uchar int vertex_indices", and its rows."""
    header, body = ["ply", f"format {format} 1.0", *(f"comment {comment}" for comment in comments)], b""
    for name, (declarations, rows) in elements.items():
        properties = [declaration.split() for declaration in declarations.split(",")]
        header += [f"element {name} {len(rows)}", *("property " + " ".join(words) for words in properties)]
        for row in rows:
            typed = []
            for words, value in zip(properties, row, strict=True):
                is_list = words[0] == "list"
                typed += [(words[1], len(value)), *((words[2], v) for v in value)] if is_list else [(words[0], value)]
            if format == "ascii":
                body += " ".join(str(value) for _, value in typed).encode() + b"\n"
            else:
                layout = (">" if "big" in format else "<") + "".join(_PLY_TYPES[kind] for kind, _ in typed)
                body += struct.pack(layout, *(value for _, value in typed))
    return "\n".join([*header, "end_header", ""]).encode() + body


def stl_bytes(corners, header=b"", words=None):
    words = [0] * len(corners) if words is None else words
    facets = (struct.pack("<12fH", 0, 0, 0, *np.ravel(c), word) for c, word in zip(corners, words, strict=True))
    return header.ljust(80) + struct.pack("<I", len(corners)) + b"".join(facets)


def stl_text(corners, name="part"):
    facets = (
        "facet normal 0 0 0\n outer loop\n"
        + "".join(f"  vertex {x} {y} {z}\n" for x, y, z in c)
        + " endloop\nendfacet\n"
        for c in corners
    )
    return f"solid {name}\n{''.join(facets)}endsolid {name}\n"


class Gltf:
    """A glTF document under construction. Without `scenes`, all its nodes are drawn."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.binary = b""

    def add(self, kind, **fields):
        self.json.setdefault(kind, []).append(fields)
        return len(self.json[kind]) - 1

    def view(self, data, **fields):
        offset = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **fields)

    def accessor(self, values, **fields):
        values = values if isinstance(values, np.ndarray) else np.array(values, np.float32)
        width = values[0].size
        kind = {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}")
        fields = {"componentType": _COMPONENTS[values.dtype.name], "count": len(values), "type": kind} | fields
        if "bufferView" not in fields:
            fields["bufferView"] = self.view(values.tobytes())
        return self.add("accessors", **fields)

    def texture(self, image, **sampler):
        """A texture reference for encoded bytes, or for a URI."""
        fields = {"uri": image} if isinstance(image, str) else {"bufferView": self.view(image)}
        return {
            "index": self.add("textures", source=self.add("images", **fields), sampler=self.add("samplers", **sampler))
        }

    def texel(self, *color):
        return self.texture(image_bytes([[color]]))

    def primitive(self, attributes=None, indices=SQUARE_FACES, material=None, **fields):
        """By default a square with uvs. An attribute is an array, an accessor's index, or None to omit it."""
        attributes = {"POSITION": SQUARE, "TEXCOORD_0": SQUARE_UVS} | (attributes or {})
        fields["attributes"] = {
            name: values if isinstance(values, int) else self.accessor(values)
            for name, values in attributes.items()
            if values is not None
        }
        if indices is not None:
            fields["indices"] = self.accessor(indices.ravel())
        if material is not None:
            fields["material"] = self.add("materials", **material)
        return fields

    def node(self, *primitives, **fields):
        return self.add("nodes", mesh=self.add("meshes", primitives=list(primitives or [self.primitive()])), **fields)

    def animate(self, node, path, times, values, interpolation="LINEAR", **fields):
        values = values if isinstance(values, int) else self.accessor(values)
        sampler = {"input": self.accessor(times), "output": values, "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add("animations", samplers=[sampler], channels=[channel], **fields)

    def text(self, uri=None):
        buffer = {"byteLength": len(self.binary)} | ({"uri": uri} if uri else {})
        return json.dumps({"buffers": [buffer]} | self.json).encode()

    def glb(self):
        text = self.text()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary

    def load(self, folder, **options):
        return gb.load(write(folder / "model.glb", self.glb()), **options)


def dielectric(**fields):
    return {"pbrMetallicRoughness": {"metallicFactor": 0} | fields}
