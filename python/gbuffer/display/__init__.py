"""Buffers as pictures for the eye: one at a time, as a labelled sheet, or as HTML."""

from gbuffer.display.contact_sheet import sheet
from gbuffer.display.gallery import html
from gbuffer.display.pictures import Picture, colorize

__all__ = ["Picture", "colorize", "html", "sheet"]
