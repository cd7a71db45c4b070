"""The detector: a small feature pyramid that maps a screenshot to 28 planes at a quarter of its size."""

import torch
from torch import nn
from torch.nn.functional import interpolate

from common.layers import convolution

STRIDE = 4
LAYERS = ["text", "control", "icon"]
KINDS = ["button", "field", "select", "list", "checkbox", "radio", "tab", "slider"]
CONTROL_STATES = ["checked", "disabled"]
TEXT_STATES = ["link", "hint", "heading"]
FIRST_KIND = 5 * len(LAYERS)
FIRST_STATE = FIRST_KIND + len(KINDS)
FIRST_TEXT_STATE = FIRST_STATE + len(CONTROL_STATES)
PLANES = FIRST_TEXT_STATE + len(TEXT_STATES)
SCORES = slice(0, FIRST_KIND, 5)
DISTANCE_UNIT = 6
"""A distance of d pixels is stored as asinh(d / DISTANCE_UNIT): exact nearby, and still reaching far."""


LOGIT_CODE, DISTANCE_CODE = (10, 128), (36, 48)
"""A plane's value v is given as the byte gain * v + offset."""
GAINS, OFFSETS = torch.tensor([DISTANCE_CODE if plane < FIRST_KIND and plane % 5 else LOGIT_CODE for plane in range(PLANES)]).T


def doubled(features: torch.Tensor) -> torch.Tensor:
    return interpolate(features, scale_factor=2.0)


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(3, 24, 2)
        self.down4, self.at4 = convolution(24, 32, 2), convolution(32, 32)
        self.down8, self.at8, self.again8 = convolution(32, 80, 2), convolution(80, 80), convolution(80, 80)
        self.down16, self.at16 = convolution(80, 128, 2), convolution(128, 128)
        self.down32, self.at32 = convolution(128, 160, 2), convolution(160, 160, dilation=2)
        # The way up is thin, since a small change makes it run again over a wide area.
        self.from32, self.up16 = nn.Conv2d(160, 128, 1), convolution(128, 80)
        self.up8, self.from8 = convolution(80, 64), nn.Conv2d(64, 32, 1)
        self.up4 = convolution(32, 32)
        self.head8, self.head4 = nn.Conv2d(64, PLANES, 1), nn.Conv2d(32, PLANES, 1)

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        by4 = self.at4(self.down4(self.stem(image - 0.5)))
        by8 = self.down8(by4)
        by8 = by8 + self.at8(by8)
        by8 = by8 + self.again8(by8)
        by16 = self.down16(by8)
        by16 = by16 + self.at16(by16)
        by32 = self.down32(by16)
        by32 = by32 + self.at32(by32)
        by16 = self.up16(by16 + doubled(self.from32(by32)))
        by8 = self.up8(by8 + doubled(by16))
        by4 = self.up4(by4 + doubled(self.from8(by8)))
        planes: torch.Tensor = self.head4(by4) + doubled(self.head8(by8))
        return planes


class InBytes(Detector):
    """As it is exported: bytes go in and come out, with the channels last."""

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        kind = self.head4.weight.dtype
        planes = super().forward(image.permute(0, 3, 1, 2).to(kind) / 255).permute(0, 2, 3, 1)
        # A cast to bytes drops the fraction.
        return (planes * GAINS.to(kind) + (OFFSETS + 0.5).to(kind)).clamp(0, 255).to(torch.uint8)
