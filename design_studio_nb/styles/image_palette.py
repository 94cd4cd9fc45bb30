"""A palette from the colours of an image."""

from ..core.assets.images import open_image
from ..errors import InvalidInputError
from ..source.tokens import Tokens
from .colours import from_lch, lch, mix, standing_out
from .palette import Mode, Seed, palette


def palette_from_image(data: bytes, name: str, mode: Mode) -> Tokens:
    """Surfaces take the hue of its commonest colour. The accent and charts are its most vivid ones."""
    from PIL import Image

    with open_image(data, name) as image:
        image.thumbnail((160, 160))
        small = image.convert("RGBA").quantize(16, Image.Quantize.FASTOCTREE).convert("RGBA")
    counted = [(count, bytes(pixel)) for count, pixel in small.getcolors() or [] if isinstance(pixel, tuple)]
    found = [(count, f"#{pixel[:3].hex()}") for count, pixel in counted if pixel[3] > 127]
    if not found:
        raise InvalidInputError(f"{name} is fully transparent, so it has no colours to take. Choose another image.")
    vivid: list[str] = []
    for _, colour in sorted(found, key=lambda item: -lch(item[1])[1] * item[0] ** 0.25):
        _, chroma, hue = lch(colour)
        if not vivid or (chroma > 0.04 and all(abs((hue - lch(c)[2] + 180) % 360 - 180) > 25 for c in vivid)):
            vivid.append(colour)
    _, chroma, hue = lch(max(found)[1])
    ground, ink, lift = (0.2, 0.95, 0.06) if mode == "dark" else (0.96, 0.24, 0.75)
    bg, text = from_lch(ground, min(chroma, 0.025), hue), from_lch(ink, min(chroma, 0.03), hue)
    panel = mix(bg, "#ffffff", lift)
    accent, *series = (standing_out(colour, [panel], 2.5) for colour in vivid[:6])
    return palette(Seed(bg, panel, text, accent, tuple(series)), mode)
