"""Frames on disk, without loss."""

from gbuffer.storage.frames import load_frame, save_frame

__all__ = ["load_frame", "save_frame"]
