"""`Ferero` with no options, on noisy losses whose solutions have closed forms."""

import io

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from lib import ferero, training
from lib.ferero import Preference

# The mean of f_m is |x - c_m|² + 2σ², so with c = (0, 0), (3, 0) and σ = 1/2 the front is known.
CENTRES = torch.tensor([[0.0, 0], [3, 0]])


def settle(preference, optimizer=torch.optim.SGD, rate=0.01, unit=1.0, **options):
    """Return the true losses, as means over the second half of a run."""
    torch.manual_seed(0)
    x = torch.tensor([2.0, 1], requires_grad=True)
    method, stepper, seen = training.Ferero([x], preference, **options), optimizer([x], rate), []
    for noise in torch.randn(800, 4, 2, 2) / 2:
        stepper.zero_grad()
        method.backward(unit * (x - CENTRES - noise).square().sum(2).mean(0))
        stepper.step()
        seen.append((x.detach() - CENTRES).square().sum(1) + 0.5)
    return np.mean(seen[400:], axis=0)


@pytest.mark.parametrize(
    ("preference", "options"),
    [
        (Preference.ray([1, 3]), {}),
        (Preference.ray([1, 3]), {"optimizer": torch.optim.Adam, "rate": 0.02, "unit": 1e4}),
        (Preference(Bh=[1, -1], bh=3), {"domain": "simplex"}),
        (Preference([0, 1], Bg=[1, 0], bg=-1.5), {}),
    ],
)
def test_the_preference_is_met_on_the_front(preference, options):
    # Three standard errors of a mean of 400 batches.
    assert_allclose(settle(preference, **options), [1.5, 4.5], rtol=0.06)


def test_a_threshold_that_holds_costs_nothing():
    assert_allclose(settle(Preference(Bg=[1, 0], bg=-9)), [2.75, 2.75], rtol=0.06)


def test_a_threshold_out_of_reach_is_approached_without_divergence():
    # The least f_0 is 0.5, and with no threshold it is 2.75.
    assert settle(Preference(Bg=[1, 0], bg=-0.1))[0] < 0.75


def test_without_noise_it_stays_algorithm_1_and_exact_always_is():
    x, ray = torch.tensor([2.0, 1], dtype=torch.float64, requires_grad=True), Preference.ray([1, 4])
    for exact, noise in (False, 0), (True, 0.5):
        method = training.Ferero([x], ray, exact=exact)
        for _ in range(30):
            offsets, x.grad = x - CENTRES - noise * torch.randn(2, 2), None
            F, J = offsets.square().sum(1), 2 * offsets.detach().numpy()
            method.backward(F)
            assert_allclose(-x.grad, ferero.direction(F.detach().numpy(), J, ray).d, atol=1e-6)
            x.data -= 0.01 * x.grad


@pytest.mark.parametrize(("preference", "passes"), [(Preference.ray([1] * 20), 59), (None, 78)])
def test_most_steps_take_one_backward_pass(preference, passes):
    x, calls = torch.ones(20, requires_grad=True), []
    x.register_hook(calls.append)
    method = training.Ferero([x], preference)
    for _ in range(40):
        x.grad = None
        method.backward((x - torch.rand(20)) ** 2)
    assert len(calls) == passes


def test_with_no_constraints_it_finds_the_weights_of_the_subprogram():
    x = torch.zeros(4, requires_grad=True)
    method, slopes = training.Ferero([x], domain="simplex"), torch.tensor([1.0, 1, 2, 2])
    for _ in range(10):
        x.grad = None
        step = method.backward(slopes * x + torch.rand(4))
        assert_allclose(step.weights, [0.4, 0.4, 0.1, 0.1], atol=1e-9)


@pytest.mark.parametrize("stop", [0, 2, 25])
def test_a_saved_state_continues_the_run(model, stop):
    def weights(method, batch):
        model.zero_grad()
        return method.backward(model(batch)).weights.tolist()

    first, resumed = (training.Ferero(model.parameters(), Preference.ray([1, 2, 3])) for _ in "ab")
    data = torch.randn(30, 8, 4, dtype=torch.float64)
    for batch in data[:stop]:
        weights(first, batch)
    torch.save(first.state_dict(), file := io.BytesIO())
    resumed.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    assert all(weights(first, batch) == weights(resumed, batch) for batch in data[stop:])
    with pytest.raises(ValueError, match="does not fit"):
        training.Ferero(model.parameters()).load_state_dict(first.state_dict())


def steps_of_the_multiplier(offset):
    """Feed in a violation of `offset` ± 0.1, and return how far a late pair of steps moves λ."""
    x = torch.zeros(2, requires_grad=True)
    method, weights = training.Ferero([x], Preference(Bh=[1, -1])), []
    for noise in [0.1, -0.1] * 100:
        x.grad = None
        weights.append(method.backward(x + 100 + torch.tensor([offset + noise, 0])).weights[0])
    return (weights[-1] - weights[-3]) / offset


def test_a_violation_that_stands_out_from_the_noise_is_followed_five_times_as_fast():
    # Two steps of 0.02, over losses that total 200. The standard error is about 0.014.
    assert steps_of_the_multiplier(0.005) == pytest.approx(2 * 0.02 / 200, rel=0.02)
    assert steps_of_the_multiplier(0.2) == pytest.approx(5 * 2 * 0.02 / 200, rel=0.02)


def test_an_inequality_warms_up_for_200_steps_and_an_equality_does_not():
    def multipliers(preference):
        x = torch.zeros(4, requires_grad=True)
        method, weights = training.Ferero([x], preference), []
        for _ in range(300):
            x.grad = None
            weights.append(method.backward(x + 1).weights[0])
        return np.array(weights[1:]) - 1

    # A steady violation of 1e-6 is urgent: λ is 5 (0.5 G + 0.02 ΣG), with each G at its share.
    row, offset = [1, 0, 0, 0], 1e-6 - 1
    for preference, share in [
        (Preference(Bg=row, bg=offset), np.minimum(np.arange(1, 300) / 200, 1)),
        (Preference(Bh=row, bh=offset), np.ones(299)),
    ]:
        expected = 5e-6 * (0.5 * share + 0.02 * (share.cumsum() - share))
        assert_allclose(multipliers(preference), expected, rtol=1e-3)


def test_a_state_without_the_noise_keeps_its_multiplier():
    state = {"steps": 40, "exact": False, "weights": [3.5, 0.2], "integral": [0.4], "turns": 0.5}
    state |= {"gram": [[11, 0], [0, 14]], "change": [0.5, 0.5], "last": [2.8, 3.7]}
    state |= {"recent": [2, 2], "slow": [2, 2], "size": [2, 2]}
    x = torch.zeros(2, requires_grad=True)
    method = training.Ferero([x], Preference(Bh=[1, -1]))
    method.load_state_dict({"format": 1, "rule": "exact", "state": state})
    assert_allclose(method.backward(x + 2).weights, [1.4, 0.6])
