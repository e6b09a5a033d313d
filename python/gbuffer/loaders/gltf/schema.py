"""The part of glTF 2.0's JSON that is read, as types that msgspec checks while it parses."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, field

Index = Annotated[int, Meta(ge=0, le=2**53)]
Count = Annotated[int, Meta(ge=1, le=2**53)]
Vector3 = tuple[float, float, float]
Vector4 = tuple[float, float, float, float]

T = TypeVar("T")

EXTENSIONS = frozenset(
    {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "EXT_texture_webp",
        "KHR_draco_mesh_compression",
        "KHR_lights_punctual",
        "KHR_materials_emissive_strength",
        "KHR_materials_ior",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_specular",
        "KHR_materials_transmission",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_texture_transform",
    }
)


def item(items: list[T], index: int, what: str) -> T:
    """The object that an index in the file refers to."""
    if index >= len(items):
        raise ValueError(f"{what} {index} does not exist: there are {len(items)}")
    return items[index]


def meaning(meanings: dict[int, T], code: int, what: str) -> T:
    """What one of the OpenGL codes in the file stands for."""
    if code not in meanings:
        raise ValueError(f"its {what} is {code}, not one of {', '.join(map(str, meanings))}")
    return meanings[code]


class Object(msgspec.Struct, rename="camel", frozen=True):
    """A JSON object, whose keys are its fields' names in camel case."""


class Extensions(msgspec.Struct, frozen=True):
    """An `extensions` object, whose keys are its fields' names."""


# Binary data


class Buffer(Object, frozen=True):
    byte_length: Index
    uri: str | None = None


class Meshopt(Object, frozen=True):
    buffer: Index
    byte_length: Count
    byte_stride: Count
    count: Count
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"
    byte_offset: Index = 0


class ViewExtensions(Extensions, frozen=True):
    EXT_meshopt_compression: Meshopt | None = None
    KHR_meshopt_compression: Meshopt | None = None


class BufferView(Object, frozen=True):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Index = 0
    extensions: ViewExtensions = ViewExtensions()


class SparseIndices(Object, frozen=True):
    buffer_view: Index
    component_type: int
    byte_offset: Index = 0


class SparseValues(Object, frozen=True):
    buffer_view: Index
    byte_offset: Index = 0


class Sparse(Object, frozen=True):
    count: Index
    indices: SparseIndices
    values: SparseValues


class Accessor(Object, frozen=True):
    component_type: int
    count: Index
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


# Textures and materials


class Image(Object, frozen=True):
    uri: str | None = None
    buffer_view: Index | None = None


class Sampler(Object, frozen=True):
    mag_filter: int = 9729
    min_filter: int = 9987
    wrap_s: int = 10497
    wrap_t: int = 10497


class ImageChoice(Object, frozen=True):
    source: Index | None = None


class TextureExtensions(Extensions, frozen=True):
    EXT_texture_webp: ImageChoice = ImageChoice()


class Texture(Object, frozen=True):
    source: Index | None = None
    sampler: Index | None = None
    extensions: TextureExtensions = TextureExtensions()


class TextureTransform(Object, frozen=True):
    offset: tuple[float, float] = (0, 0)
    rotation: float = 0
    scale: tuple[float, float] = (1, 1)
    tex_coord: Index | None = None


class TextureInfoExtensions(Extensions, frozen=True):
    KHR_texture_transform: TextureTransform | None = None


class TextureInfo(Object, frozen=True):
    index: Index
    tex_coord: Index = 0
    scale: float = 1
    strength: float = 1
    extensions: TextureInfoExtensions = TextureInfoExtensions()


class MetallicRoughness(Object, frozen=True):
    base_color_factor: Vector4 = (1, 1, 1, 1)
    base_color_texture: TextureInfo | None = None
    metallic_factor: float = 1
    roughness_factor: float = 1
    metallic_roughness_texture: TextureInfo | None = None


class SpecularGlossiness(Object, frozen=True):
    diffuse_factor: Vector4 = (1, 1, 1, 1)
    diffuse_texture: TextureInfo | None = None
    specular_factor: Vector3 = (1, 1, 1)
    glossiness_factor: float = 1
    specular_glossiness_texture: TextureInfo | None = None


class Specular(Object, frozen=True):
    specular_factor: float = 1
    specular_texture: TextureInfo | None = None
    specular_color_factor: Vector3 = (1, 1, 1)
    specular_color_texture: TextureInfo | None = None


class Transmission(Object, frozen=True):
    transmission_factor: float = 0
    transmission_texture: TextureInfo | None = None


class EmissiveStrength(Object, frozen=True):
    emissive_strength: float = 1


class Ior(Object, frozen=True):
    ior: float = 1.5


class MaterialExtensions(Extensions, frozen=True):
    KHR_materials_emissive_strength: EmissiveStrength = EmissiveStrength()
    KHR_materials_ior: Ior = Ior()
    KHR_materials_pbrSpecularGlossiness: SpecularGlossiness | None = None
    KHR_materials_specular: Specular = Specular()
    KHR_materials_transmission: Transmission = Transmission()
    KHR_materials_unlit: Object | None = None


class Material(Object, frozen=True):
    name: str | None = None
    pbr_metallic_roughness: MetallicRoughness = MetallicRoughness()
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: Vector3 = (0, 0, 0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = MaterialExtensions()


# Meshes


class Draco(Object, frozen=True):
    buffer_view: Index
    attributes: dict[str, Index]


class PrimitiveExtensions(Extensions, frozen=True):
    KHR_draco_mesh_compression: Draco | None = None


class Primitive(Object, frozen=True):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Annotated[int, Meta(ge=0, le=6)] = 4
    targets: list[dict[str, Index]] = field(default_factory=list)
    extensions: PrimitiveExtensions = PrimitiveExtensions()


class Mesh(Object, frozen=True):
    primitives: list[Primitive]
    weights: list[float] | None = None
    name: str | None = None


# Nodes and what hangs on them


class Perspective(Object, frozen=True):
    yfov: float
    znear: float
    zfar: float | None = None
    aspect_ratio: float | None = None


class Orthographic(Object, frozen=True):
    xmag: float
    ymag: float
    znear: float
    zfar: float


class Camera(Object, frozen=True):
    perspective: Perspective | None = None
    orthographic: Orthographic | None = None


class Spot(Object, frozen=True):
    inner_cone_angle: float = 0
    outer_cone_angle: float = 0.7853981633974483


class Light(Object, frozen=True):
    type: Literal["directional", "point", "spot"]
    color: Vector3 = (1, 1, 1)
    intensity: float = 1
    range: float | None = None
    spot: Spot = Spot()


class LightChoice(Object, frozen=True):
    light: Index


class Instancing(Object, frozen=True):
    attributes: dict[str, Index]


class NodeExtensions(Extensions, frozen=True):
    KHR_lights_punctual: LightChoice | None = None
    EXT_mesh_gpu_instancing: Instancing | None = None


class Node(Object, frozen=True):
    name: str | None = None
    children: tuple[Index, ...] = ()
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: Vector3 = (0, 0, 0)
    rotation: Vector4 = (0, 0, 0, 1)
    scale: Vector3 = (1, 1, 1)
    mesh: Index | None = None
    skin: Index | None = None
    camera: Index | None = None
    weights: list[float] | None = None
    extensions: NodeExtensions = NodeExtensions()


class Scene(Object, frozen=True):
    nodes: tuple[Index, ...] = ()


# Skins and animations


class Skin(Object, frozen=True):
    joints: list[Index]
    inverse_bind_matrices: Index | None = None


class Target(Object, frozen=True):
    path: str
    node: Index | None = None


class Channel(Object, frozen=True):
    sampler: Index
    target: Target


class Keyframes(Object, frozen=True):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Object, frozen=True):
    channels: list[Channel] = field(default_factory=list)
    samplers: list[Keyframes] = field(default_factory=list)
    name: str | None = None


# The whole file


class Asset(Object, frozen=True):
    version: str
    min_version: str = "2.0"


class Requirements(Object, frozen=True):
    """What a reader must support. It is parsed first, as an unknown extension may change the meaning of the rest."""

    asset: Asset
    extensions_used: tuple[str, ...] = ()
    extensions_required: tuple[str, ...] = ()


class Lights(Object, frozen=True):
    lights: list[Light] = field(default_factory=list)


class DocumentExtensions(Extensions, frozen=True):
    KHR_lights_punctual: Lights = field(default_factory=Lights)


class Document(Object, frozen=True):
    scene: Index = 0
    scenes: list[Scene] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    meshes: list[Mesh] = field(default_factory=list)
    materials: list[Material] = field(default_factory=list)
    textures: list[Texture] = field(default_factory=list)
    samplers: list[Sampler] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    accessors: list[Accessor] = field(default_factory=list)
    buffer_views: list[BufferView] = field(default_factory=list)
    buffers: list[Buffer] = field(default_factory=list)
    cameras: list[Camera] = field(default_factory=list)
    skins: list[Skin] = field(default_factory=list)
    animations: list[Animation] = field(default_factory=list)
    extensions: DocumentExtensions = field(default_factory=DocumentExtensions)
