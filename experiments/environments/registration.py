"""Tells Gymnasium of our environment, whichever of the two packages is imported first.

`import eleusis` runs this, so it must not import Gymnasium, which is optional and loads numpy.
Gymnasium 1 has no plugins, so if it is not loaded yet, we wait for its import.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

ID = "Eleusis/Solo-v0"
_MODULE = f"{__package__}.gym"  # Gymnasium imports it when an environment is made


def register() -> None:
    """A second call does nothing."""
    try:
        from gymnasium.envs import registration
        from gymnasium.envs.registration import WrapperSpec
    except ImportError:
        return  # a Gymnasium that is too old for us must still import
    if ID not in registration.registry:
        masks = WrapperSpec("WithActionMasks", f"{_MODULE}:WithActionMasks", kwargs={})
        registration.register(ID, f"{_MODULE}:SoloEnv", additional_wrappers=(masks,))


def register_with_gymnasium() -> None:
    """Now if Gymnasium is loaded, or else as soon as it is."""
    if sys.modules.get("gymnasium"):
        register()
    else:
        sys.meta_path.insert(0, _GymnasiumFinder())


class _GymnasiumFinder:
    """Lets the finders behind it find Gymnasium, and wraps the loader that they give."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if spec := finder.find_spec(name, path, target):
                if spec.loader:
                    spec.loader = _RegisteringLoader(spec.loader)  # pyright: ignore[reportAttributeAccessIssue]
                return spec
        return None


class _RegisteringLoader:
    """Stands for Gymnasium's own loader, and registers once that has run."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader  # it keeps no trace of us
        self._loader.exec_module(module)
        register()
