"""Other colours for the same pictures."""

import torch

LUMA = [0.299, 0.587, 0.114]


def recoloured(pictures: torch.Tensor) -> torch.Tensor:
    """From bytes with the channels last, to values from 0 to 1 with the channels second."""
    pixels, count, device = pictures.float() / 255, len(pictures), pictures.device

    def sometimes(share: float, usual: float, low: float, high: float) -> torch.Tensor:
        chosen, drawn = torch.rand(2, count, 1, 1, 1, device=device)
        return torch.where(chosen < share, low + (high - low) * drawn, usual)

    channels = torch.where(
        sometimes(0.2, 0, 1, 1) > 0, torch.rand(count, 1, 1, 3, device=device).argsort(), torch.arange(3, device=device)
    )
    pixels = pixels.gather(3, channels.expand_as(pixels))
    # A dark theme keeps its hues, and turns their lightness over.
    lightness = pixels.mean(3, keepdim=True)
    turned = torch.lerp(lightness, 1 - lightness, sometimes(0.1, 0, 1, 1))
    pixels = (turned + (pixels - lightness) * sometimes(0.2, 1, 0.5, 1.4)).clamp(0, 1) ** sometimes(0.25, 1, 0.7, 1.4)
    contrast = sometimes(0.2, 1, 0.65, 1)
    return (pixels * contrast + (1 - contrast) * sometimes(1, 0, 0, 1)).permute(0, 3, 1, 2)
