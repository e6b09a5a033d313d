"""The exceptions that Python has no name for."""


class Error(Exception):
    """The base of gbuffer's own errors. A renderer works again after any of them, unless it is closed or lost."""


class DeviceError(Error):
    """No device could be opened, or the driver failed."""


class ShaderError(Error):
    """GLSL did not compile or link. The message has the line number and text of your own source."""


class LoadError(Error):
    """A model file is damaged or unsupported. The message names the file and the cause."""
