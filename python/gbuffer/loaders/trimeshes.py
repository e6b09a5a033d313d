"""trimesh's meshes, point clouds, paths and scenes as scenes. trimesh is not imported unless the caller uses it."""

import sys
from typing import Any

import numpy as np

from .._convert import Array
from ..geometry import Geometry, Lines, Points
from ..material import Material
from ..scene import Scene
from ..texture import Texture
from .appearance import phong_roughness, srgb_bytes
from .arrays import checked_indices, groups, normalized
from .surface import Attribute, Surface

_UNSET_DIFFUSE = (102, 102, 102, 255)  # what trimesh fills in
_PBR_TEXTURES = {
    "baseColorTexture": "color_texture",
    "metallicRoughnessTexture": "metallic_roughness_texture",
    "normalTexture": "normal_texture",
    "occlusionTexture": "occlusion_texture",
    "emissiveTexture": "emission_texture",
}


def from_trimesh(obj: object) -> Scene:
    """Convert a trimesh `Trimesh`, `PointCloud`, `Path` or `Scene`, with its colours, textures and materials.

    A mesh is shaded with its vertex normals if it has been given or has computed them, and flat otherwise.
    A scene gives one node for each placement of a geometry.
    """
    trimesh = sys.modules.get("trimesh")
    scene, converter = Scene(), _Converter(trimesh)
    if not (trimesh and isinstance(obj, trimesh.Scene)):
        for part in converter.parts(obj):
            scene.add(*part, name=getattr(obj, "metadata", {}).get("name"))
        return scene
    converted = {name: converter.parts(geometry) for name, geometry in obj.geometry.items()}
    for name in obj.graph.nodes_geometry:
        transform, geometry = obj.graph[name]
        for part in converted.get(geometry, ()):
            scene.add(*part, transform, name=str(name))
    return scene


class _Converter:
    def __init__(self, trimesh: Any) -> None:
        self._trimesh = trimesh
        # By the identity of trimesh's objects, which outlive the conversion.
        self._materials: dict[int, Material] = {}
        self._textures: dict[int, Texture] = {}

    def parts(self, obj: Any) -> list[tuple[Geometry, Material | None]]:
        trimesh = self._trimesh
        if not (trimesh and isinstance(obj, (trimesh.Trimesh, trimesh.PointCloud, trimesh.path.path.Path))):
            raise TypeError(f"expected a trimesh Trimesh, PointCloud, Path or Scene, not {type(obj).__name__}")
        positions = np.asarray(obj.vertices)
        if isinstance(obj, trimesh.path.path.Path):
            return [(_lines(obj), None)] if len(obj.entities) else []
        if isinstance(obj, trimesh.PointCloud):
            colors = np.asarray(obj.colors)
            return [(Points(positions, colors=srgb_bytes(colors) if colors.size else None), None)]
        surfaces = self._surfaces(obj, positions) if len(obj.faces) else []
        return [(surface.mesh(smooth=False), material) for surface, material in surfaces]

    def _surfaces(self, mesh: Any, positions: Array) -> list[tuple[Surface, Material | None]]:
        faces, visual = checked_indices(np.asarray(mesh.faces), len(positions)), mesh.visual
        # trimesh's own exporters ask the same question in the same way.
        normals = Attribute(np.asarray(mesh.vertex_normals)) if "vertex_normals" in mesh._cache else None
        if visual.kind != "texture":
            surface = Surface(positions, faces, normals, None, _visual_colors(visual))
            return [(surface, surface.plain_material())]
        uvs = None if visual.uv is None or len(visual.uv) != len(positions) else Attribute(np.asarray(visual.uv)[:, :2])
        surface = Surface(positions, faces, normals, uvs, _gltf_colors(visual.vertex_attributes.get("color")))
        materials = getattr(visual.material, "materials", None) or [visual.material]
        choice = np.zeros(len(faces), int) if visual.face_materials is None else np.asarray(visual.face_materials)
        if len(materials) == 1:
            return [(surface, self._material(materials[0]))]
        return [(surface.part(rows), self._material(materials[choice[rows[0]]])) for rows in groups(choice)]

    def _material(self, material: Any) -> Material | None:
        if not hasattr(material, "baseColorFactor") and not hasattr(material, "diffuse"):
            return None
        if id(material) not in self._materials:
            self._materials[id(material)] = (self._simple if hasattr(material, "diffuse") else self._pbr)(material)
        return self._materials[id(material)]

    def _simple(self, material: Any) -> Material:
        """trimesh keeps a file's linear factors, here and in PBR materials, as bytes."""
        unset = material.image is not None and tuple(material.diffuse) == _UNSET_DIFFUSE
        color = np.ones(4) if unset else material.diffuse / 255
        return Material(
            name=material.name,
            color=color[:3],
            alpha=color[3],
            roughness=phong_roughness(material.glossiness),
            color_texture=self._texture(material.image),
        )

    def _pbr(self, material: Any) -> Material:
        def given(name: str, default: Any) -> Any:
            return default if getattr(material, name) is None else getattr(material, name)

        color = np.divide(given("baseColorFactor", (255,) * 4), 255)
        textures: dict[str, Any] = {ours: self._texture(given(theirs, None)) for theirs, ours in _PBR_TEXTURES.items()}
        return Material(
            name=material.name,
            color=color[:3],
            alpha=color[3],
            metallic=given("metallicFactor", 1),
            roughness=given("roughnessFactor", 1),
            emission=given("emissiveFactor", (0, 0, 0)),
            alpha_mode=given("alphaMode", "auto").lower(),
            alpha_cutoff=given("alphaCutoff", 0.5),
            double_sided=bool(material.doubleSided),
            **textures,
        )

    def _texture(self, image: Any) -> Texture | None:
        if image is not None and id(image) not in self._textures:
            self._textures[id(image)] = Texture(image)
        return self._textures.get(id(image))


def _visual_colors(visual: Any) -> Attribute | None:
    if visual.kind == "vertex":
        return Attribute(srgb_bytes(np.asarray(visual.vertex_colors)))
    return Attribute.of_triangles(srgb_bytes(np.asarray(visual.face_colors))) if visual.kind == "face" else None


def _gltf_colors(colors: Array | None) -> Attribute | None:
    """Beside a material, trimesh keeps glTF's linear `COLOR_0` as it is."""
    return None if colors is None else Attribute(normalized(np.asarray(colors)))


def _lines(path: Any) -> Lines:
    curves = [
        np.asarray(entity.discrete(path.vertices)).reshape(-1, path.vertices.shape[1]) for entity in path.entities
    ]
    segments = [np.stack([curve[:-1], curve[1:]], axis=1) for curve in curves]
    colors = None if path.colors is None else srgb_bytes(np.asarray(path.colors)).repeat([*map(len, segments)], axis=0)
    ends = np.concatenate(segments)
    return Lines(np.pad(ends, ((0, 0), (0, 0), (0, 3 - ends.shape[2]))), colors=colors)
