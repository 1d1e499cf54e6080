from tests.wires import pty

__all__ = ["pty"]
