"""The options of screen-space effects."""

from ._part import Part


class SSR(Part):
    _kind = "ssr"


class SSAO(Part):
    _kind = "ssao"


class Bloom(Part):
    _kind = "bloom"
