"""Pictures scaled to the size at which they are shown."""

from PIL import Image

from gbuffer.display.pictures import Picture


def fit(picture: Picture, width: int, height: int) -> Image.Image:
    """The picture as large as fits in the box. Enlarged pixels stay square, so that each can be told apart."""
    image = Image.fromarray(picture.pixels)
    scale = min(width / image.width, height / image.height)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.NEAREST if scale >= 2 else Image.Resampling.LANCZOS)
