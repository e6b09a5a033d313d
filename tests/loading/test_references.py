"""Where a model's buffers, images and MTL files may lie, and how their names may be spelt."""

import os
import pickle
import unicodedata
from urllib.parse import quote

import pytest

import gbuffer as gb
from loading.model_files import Gltf, dielectric, image_bytes, only, triangles, write

IMAGE = image_bytes([[[1, 2, 3]]])
OBJ = "mtllib {}\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "project" / "models"


def with_buffer(folder, uri, stored_at=None):
    gltf = Gltf()
    gltf.node()
    if stored_at:
        write(folder / stored_at, gltf.binary)
    return write(folder / "model.gltf", gltf.text(uri))


def obj_with_texture(folder, name):
    write(folder / "model.mtl", f"newmtl m\nmap_Kd {name}\n")
    return write(folder / "model.obj", OBJ.format("model.mtl"))


def gltf_with_texture(folder, name):
    gltf = Gltf()
    gltf.node(gltf.primitive(material=dielectric(baseColorTexture=gltf.texture(name))))
    return write(folder / "model.glb", gltf.glb())


textured = pytest.mark.parametrize("model", [obj_with_texture, gltf_with_texture])


@pytest.mark.parametrize(
    ("uri", "stored_at"),
    [
        ("data/a%20b.bin", "data/a b.bin"),
        ("a b.bin", "a b.bin"),
        ("100%25.bin", "100%.bin"),
        ("a%20b.bin", "a%20b.bin"),
        (quote("❤.bin"), "❤.bin"),
        ("é.bin", unicodedata.normalize("NFD", "é.bin")),
        ("Data\\Model.BIN", "data/model.bin"),
    ],
)
def test_buffer_names(folder, uri, stored_at):
    assert len(triangles(gb.load(with_buffer(folder, uri, stored_at)))) == 2


@pytest.mark.parametrize(
    "uri", ["../a.bin", "%2e%2e/a.bin", "..\\a.bin", "{}/../a.bin", "file://{}/../a.bin", "link.bin"]
)
def test_buffers_outside_the_models_folder_need_a_root(folder, uri):
    folder.mkdir(parents=True)
    path = with_buffer(folder, uri.format(folder), "../a.bin")
    (folder / "link.bin").symlink_to(folder.parent / "a.bin")
    with pytest.raises(gb.LoadError, match=r"lies outside .* pass root="):
        gb.load(path)
    assert len(triangles(gb.load(path, root=folder.parent))) == 2


def test_a_missing_buffer_is_an_error(folder):
    with pytest.raises(gb.LoadError, match=r"model\.gltf: .*'a\.bin' is missing"):
        gb.load(with_buffer(folder, "a.bin"))


def test_a_pipe_is_never_opened(folder):
    path = with_buffer(folder, "pipe.ply")
    os.mkfifo(folder / "pipe.ply")
    for model in (path, folder / "pipe.ply"):
        with pytest.raises(gb.LoadError, match=r"pipe\.ply"):
            gb.load(model)


@textured
@pytest.mark.parametrize(
    ("name", "stored_at"),
    [
        ("my texture.png", "my texture.png"),
        ("../textures/a.png", "../textures/a.png"),
        (".\\Maps\\WOOD.PNG", "maps/wood.png"),
        ("C:\\Users\\Ann\\Desktop\\a.png", "a.png"),
        ("C:\\Users\\Ann\\maps\\a.png", "maps/a.png"),
        ("/home/nobody/art/a.png", "Textures/a.png"),
    ],
)
def test_texture_names(folder, model, name, stored_at):
    folder.mkdir(parents=True)
    write(folder / stored_at, IMAGE)
    assert only(gb.load(model(folder, name))).material.color_texture is not None


@textured
def test_textures_outside_the_parent_folder_need_a_root(tmp_path, folder, model):
    write(tmp_path / "a.png", IMAGE)
    path = model(folder, "../../a.png")
    with pytest.warns(UserWarning, match=r"a\.png' lies outside"):
        assert only(gb.load(path)).material.color_texture is None
    assert only(gb.load(path, root=tmp_path)).material.color_texture is not None


@textured
@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (None, "is missing"),
        (IMAGE[:45], "cannot be read"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n", "cannot be read: it is none"),
    ],
)
def test_a_texture_that_cannot_be_had_warns_once_at_the_callers_line(folder, model, content, warning):
    if content:
        write(folder / "a.png", content)
    with pytest.warns(UserWarning, match=rf"'a\.png' {warning}") as caught:
        assert len(triangles(gb.load(model(folder, "a.png")))) > 0
    assert [w.filename for w in caught] == [__file__]


def test_urls_are_not_fetched(folder, monkeypatch):
    attempts = []
    monkeypatch.setattr("socket.socket", lambda *arguments: attempts.append(arguments))
    monkeypatch.setattr("socket.getaddrinfo", lambda *arguments: attempts.append(arguments))
    with pytest.raises(gb.LoadError, match="nothing is downloaded"):
        gb.load(with_buffer(folder, "https://models.invalid/a.bin"))
    for model in (obj_with_texture, gltf_with_texture):
        with pytest.warns(UserWarning, match="nothing is downloaded"):
            gb.load(model(folder, "https://models.invalid/a.png"))
    assert not attempts


@pytest.mark.parametrize("statement", ["my lib.mtl", '"my lib.mtl"', "empty.mtl my\\ lib.mtl", ".\\MY LIB.MTL # note"])
def test_library_names(folder, statement):
    write(folder / "my lib.mtl", "newmtl m\n")
    write(folder / "empty.mtl", "")
    assert only(gb.load(write(folder / "model.obj", OBJ.format(statement)))).material.name == "m"


def test_textures_are_relative_to_their_library(folder):
    write(folder / "../materials/lib.mtl", "newmtl m\nmap_Kd a.png")
    write(folder / "../materials/a.png", IMAGE)
    assert only(gb.load(write(folder / "model.obj", OBJ.format("../materials/lib.mtl")))).material.color_texture


def test_a_missing_library_warns_by_name(folder):
    with pytest.warns(UserWarning, match=r"'my lib\.mtl' is missing"):
        assert len(triangles(gb.load(write(folder / "model.obj", OBJ.format("my lib.mtl"))))) == 1


def test_a_loaded_scene_does_not_depend_on_its_files(folder):
    image = write(folder / "a.png", IMAGE)
    scene = gb.load(str(obj_with_texture(folder, "a.png")))
    image.unlink()
    assert only(pickle.loads(pickle.dumps(scene))).material.color_texture is not None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.fbx", "x", "must end in one of"),
        ("a.glb", "", "empty"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_files_that_are_not_models(tmp_path, name, content, cause):
    with pytest.raises(gb.LoadError, match=cause):
        gb.load(write(tmp_path / name, content))


def test_a_missing_model_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        gb.load(tmp_path / "a.obj")
