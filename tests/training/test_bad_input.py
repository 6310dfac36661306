import pytest
import torch

from lib import training
from lib.ferero import Preference

RAY = Preference.ray([1, 2, 3])


@pytest.mark.parametrize("value", [torch.nan, torch.inf])
def test_a_bad_loss_is_named_and_nothing_is_touched(model, batches, kind, backward, value):
    method = kind(model.parameters(), RAY)
    backward(method, model, batches[0])
    gradient, state = model.gradient(), method.state_dict()

    def losses(batch):
        first, second, third = model(batch)
        # For double sampling only the first batch is bad, and that one is evaluated last.
        return [first, second + (value if batch is bad else 0), third]

    bad = batches[1]
    with pytest.raises(ValueError, match="loss of objective 1"):
        backward(method, losses, bad, batches[2])
    assert (model.gradient() == gradient).all()
    assert method.state_dict() == state


def test_a_bad_gradient_is_named_and_nothing_is_touched(kind, backward):
    x = torch.zeros(2, requires_grad=True)
    method = kind([x], Preference.ray([1, 1]))
    state = method.state_dict()
    one_pass = kind is training.LinearScalarization
    with pytest.raises(ValueError, match="weighted sum" if one_pass else "gradient of objective 1"):
        backward(method, lambda _: [x[0] + 1, x[1].sqrt() + 1])
    assert x.grad is None
    assert method.state_dict() == state


def test_a_direction_too_long_for_the_parameter_s_type_leaves_the_state():
    x = torch.zeros(2, dtype=torch.float16, requires_grad=True)
    method = training.SingleLoop([x], Preference.ray([1, 1]), initial_multipliers=[1, 1, 1e6])
    state = method.state_dict()
    with pytest.raises(ValueError, match="weighted sum"):
        method.backward(x + 1)
    assert x.grad is None
    assert method.state_dict() == state


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda losses: [], ValueError, "no losses"),
        (sum, ValueError, "one real number for each objective"),
        (lambda losses: losses[:2], ValueError, "for 3 objectives, but there are 2"),
        (lambda losses: [loss.item() for loss in losses], TypeError, "loss 0 must be a tensor"),
        (lambda losses: [loss.repeat(2) for loss in losses], ValueError, "loss 0 must be one"),
        (lambda losses: dict(enumerate(losses)), TypeError, "not dict"),
        (lambda losses: [loss.detach() for loss in losses], ValueError, "detached"),
    ],
)
def test_losses_of_the_wrong_kind(model, batches, kind, backward, make, error, message):
    with pytest.raises(error, match=message):
        backward(kind(model.parameters(), RAY), lambda batch: make(model(batch)), batches[0])


def test_arguments_of_the_wrong_kind(model, batches):
    for parameters, error, message in [
        (model, TypeError, r"model.parameters\(\)"),
        (model.parameters, TypeError, r"model.parameters\(\)"),
        (iter([]), ValueError, "no parameters"),
        ([1.0], TypeError, "not float"),
        ([2 * model.trunk.weight], ValueError, "leaf"),
    ]:
        with pytest.raises(error, match=message):
            training.Ferero(parameters)
    with pytest.raises(TypeError, match="Preference.ray"):
        training.Ferero(model.parameters(), [1, 2, 3])
    with pytest.raises(TypeError, match="no option gamma"):
        training.SingleLoop(model.parameters(), gamma=1)
    with pytest.raises(TypeError, match="GradScaler"):
        training.Ferero(model.parameters(), scaler=True)
    with pytest.raises(ValueError, match="frozen"):
        training.Ferero(model.frozen.parameters()).backward(model(batches[0]))
    with pytest.raises(ValueError, match="batch_size"):
        training.Ferero(model.parameters()).backward(model(batches[0]), batch_size=0)
    with pytest.raises(ValueError, match="2 entries, but there are 3"):
        training.LinearScalarization(model.parameters(), weights=[1, 1]).backward(model(batches[0]))


def test_a_negative_loss_names_the_assumption():
    x = torch.zeros(2, requires_grad=True)
    with pytest.raises(ValueError, match="Assumption 1"):
        training.Ferero([x]).backward(x - 1)


def test_a_foreign_state_is_refused(model):
    method = training.SingleLoop(model.parameters())
    for state, message in [
        (torch.optim.SGD(model.parameters()).state_dict(), "not a method's state"),
        (method.state_dict() | {"format": 2}, "format 2"),
        (training.MGDA(model.parameters()).state_dict(), "'mgda'"),
    ]:
        with pytest.raises(ValueError, match=message):
            method.load_state_dict(state)
