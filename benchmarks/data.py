"""Where the public models are. It imports nothing heavy, since `benchmarks.loading` times imports."""

from pathlib import Path

DATA = Path(__file__).parents[2] / "shared/data"
BUNNY = "meshes/obj/stanford-bunny.obj"
SPONZA = "meshes/obj/sponza/sponza.obj"
HELMET = "gltf/DamagedHelmet/glTF-Binary/DamagedHelmet.glb"
TRUCK = "gltf/CesiumMilkTruck/glTF-Binary/CesiumMilkTruck.glb"
SPHERES = "gltf/MetalRoughSpheresNoTextures/glTF-Binary/MetalRoughSpheresNoTextures.glb"
GEARBOX = "meshes/ply/cycloidal.ply"
BOTTLE = "gltf/WaterBottle/glTF/WaterBottle.gltf"
DUCK = "gltf/Duck/glTF-Binary/Duck.glb"
LAMP = "gltf/LightsPunctualLamp/glTF/LightsPunctualLamp.gltf"
TRAY = "meshes/stl/1002_tray_bottom.STL"
