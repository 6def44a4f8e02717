"""Solo for Gymnasium: its registration and its masks."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from eleusis import make_solo_env

ID = "Eleusis/Solo-v0"
RULE, CANDIDATES = "card is ace", ["card is red", "card is ace"]
MAKERS = {
    "make_solo_env": make_solo_env,
    "make": lambda **settings: gymnasium.make(ID, **settings),
    "with a time limit": lambda **settings: gymnasium.make(ID, max_episode_steps=9, **settings),
    "from a spec": lambda **settings: gymnasium.make(make_solo_env(**settings).spec),
}


def run_afresh(code, folder):
    """Any warning fails it, such as "Overriding environment"."""
    command = [sys.executable, "-W", "error", "-c", code]
    ran = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout.strip()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("imports", "name"),
    [
        ("import gymnasium", f"eleusis:{ID}"),
        ("import gymnasium, eleusis", ID),
        ("import eleusis, gymnasium", ID),
        ("import eleusis, gymnasium.spaces", f"eleusis:{ID}"),
        ("import eleusis, importlib.util as u; u.find_spec('gymnasium'); import gymnasium", ID),
        ("import eleusis, importlib; importlib.reload(eleusis); import gymnasium", ID),
        ("import eleusis; eleusis.make_solo_env(); import gymnasium", ID),
    ],
)
def test_it_is_registered_once_in_any_order(imports, name, folder):
    code = f"{imports}; env = gymnasium.make({name!r}, rules={RULE!r}); env.reset(seed=0)"
    assert run_afresh(f"{code}; print(env.spec.id, len(env.action_masks()))", folder) == f"{ID} 52"


def test_importing_eleusis_stays_light(folder):
    loaded = run_afresh("import sys, eleusis; print(*sys.modules)", folder).split()
    assert "eleusis" in loaded and not {"gymnasium", "numpy"} & set(loaded)


@pytest.mark.slow
def test_gymnasium_keeps_its_own_loader(folder):
    code = "import gymnasium as g; print(type(g.__loader__), type(g.__spec__.loader))"
    assert run_afresh(f"import eleusis; {code}", folder) == run_afresh(code, folder)


@pytest.mark.parametrize("imports", ["eleusis, gymnasium", "gymnasium, eleusis"])
def test_a_gymnasium_that_we_cannot_use_still_imports(imports, folder):
    (folder / "gymnasium.py").write_text("mine = 'mine'")
    assert run_afresh(f"import {imports}; print(gymnasium.mine)", folder) == "mine"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("candidates", [(), ("card is red", "classic/suit_cycle")])
def test_the_environment_passes_gymnasiums_checker(candidates):
    check_env(make_solo_env(candidates=candidates).unwrapped)


def test_the_action_mask_is_the_hand():
    env = make_solo_env(rules=RULE, candidates=CANDIDATES)
    observation, info = env.reset(seed=0)
    assert (info["action_mask"] == (observation["hand"] > 0)).all()
    assert info["action_mask"].sum() > 4 and len(env.unwrapped.action_masks()) == 55
    observation, reward, over, _, info = env.step([info["action_mask"].argmin(), 1])
    assert (reward, over, info["in_hand"], observation["wrong_guesses"]) == (0, False, False, 1)
    assert env.step([info["action_mask"].argmax(), 2])[1:3] == (27, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("candidates", [[], CANDIDATES])
@pytest.mark.parametrize("maker", MAKERS)
def test_the_masks_follow_the_hand(maker, candidates):
    env = MAKERS[maker](rules=RULE, candidates=candidates, turns=5)
    guesses = [True] * (len(candidates) + 1) if candidates else []
    (observation, _), over, seen = env.reset(seed=0), False, set()
    while True:
        masks = env.action_masks()
        assert masks.dtype == bool and masks.tolist() == [*(observation["hand"] > 0), *guesses]
        assert (env.get_wrapper_attr("action_masks")() == masks).all()
        seen.add(masks.tobytes())
        if over:
            break
        card = masks.argmax()
        observation, _, over, _, info = env.step([card, 0] if candidates else {"card": card})
        assert info["in_hand"]
    assert len(seen) > 3


def test_the_masks_split_as_the_action_space_does():
    env = make_solo_env(rules=RULE, candidates=CANDIDATES)
    env.reset(seed=0)
    sizes = env.action_space.nvec
    parts = np.split(env.action_masks().astype(np.int8), sizes.cumsum()[:-1])
    assert [len(part) for part in parts] == sizes.tolist()
    assert env.step(env.action_space.sample(mask=tuple(parts)))[-1]["in_hand"]


@pytest.mark.parametrize("mode", ["sync", pytest.param("async", marks=pytest.mark.slow)])
def test_the_masks_of_a_vector(mode):
    processes = {"context": "spawn"} if mode == "async" else {}
    envs = gymnasium.make_vec(ID, 2, mode, processes, rules=RULE, candidates=CANDIDATES)
    observations, _ = envs.reset(seed=0)
    for _ in range(3):
        masks = np.stack(envs.call("action_masks"))
        assert masks.shape == (2, 55) and (masks[:, :52] == (observations["hand"] > 0)).all()
        observations, *_ = envs.step(np.array([[mask.argmax(), 0] for mask in masks]))
    envs.close()


@pytest.mark.parametrize("maker", MAKERS)
def test_it_asks_for_a_reset_first(maker):
    env = MAKERS[maker](rules=RULE)
    with pytest.raises(ResetNeeded, match=r"step\(\) before calling env.reset"):
        env.step({"card": 0, "guess": ""})
    with pytest.raises(ResetNeeded, match=r"action_masks\(\) before calling env.reset"):
        env.action_masks()


def test_the_spec_names_the_environment_and_its_settings():
    env = make_solo_env(rules=RULE, turns=7)
    assert (env.spec.id, env.spec.kwargs) == (ID, {"rules": RULE, "turns": 7})
    assert env.unwrapped.spec.id == ID
