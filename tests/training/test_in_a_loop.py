"""The methods behave like `loss.backward()` towards optimizers, scalers and checkpoints."""

import copy
import io
import json
from pathlib import Path

import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn
from torch._functorch import config as autograd_config
from torch.utils.checkpoint import checkpoint

from lib import training
from lib.ferero import Preference

RAY = Preference.ray([1, 2, 3])
MIXED = Preference(Bg=[1, 0, 0], bg=-0.1, Bh=[0, 1, -1], bh=-0.5)
SAVED = json.loads(Path(__file__).with_name("states_of_format_1.json").read_text())


@pytest.mark.parametrize(
    ("optimizer", "rate"),
    [(torch.optim.SGD, 0.1), (torch.optim.Adam, 0.05), (torch.optim.LBFGS, 0.1)],
)
def test_any_optimizer_reaches_the_ray_s_point_on_the_front(optimizer, rate):
    x = torch.tensor([0.2, 0.5], dtype=torch.float64, requires_grad=True)
    ends = torch.tensor([[0.0, 1.0], [3.0, 1.0]])
    method, stepper = training.Ferero([x], Preference.ray([1, 4])), optimizer([x], lr=rate)

    def closure():
        stepper.zero_grad()
        return method.backward((x - ends).square().sum(1)).losses.sum()

    for _ in range(150):
        stepper.step(closure)
    assert_allclose(x.detach(), [1, 1], atol=5e-3)


def test_gradients_accumulate(model, batches, kind, backward):
    backward(kind(model.parameters(), RAY), model, batches[0])
    once = model.gradient()
    backward(kind(model.parameters(), RAY), model, batches[0])
    assert_allclose(model.gradient(), 2 * once)


@pytest.mark.parametrize(
    ("name", "preference", "options"),
    [
        ("Ferero", RAY, {}),
        ("Ferero", MIXED, {}),
        ("Ferero", Preference(), {}),
        ("Ferero", MIXED, {"exact": True}),
        ("SingleLoop", MIXED, {}),
        ("XWCMGDA", RAY, {}),
    ],
)
@pytest.mark.parametrize("set_to_none", [True, False])
def test_n_losses_over_n_take_the_step_of_the_joined_batch(
    model, name, preference, options, set_to_none
):
    def train(parts):
        network = copy.deepcopy(model)
        method = getattr(training, name)(network.parameters(), preference, **options)
        optimizer = torch.optim.SGD(network.parameters(), lr=0.02)
        for batch in data:
            optimizer.zero_grad(set_to_none)
            for part in batch.chunk(parts):
                method.backward([loss / parts for loss in network(part)])
            optimizer.step()
        return nn.utils.parameters_to_vector(network.parameters()).detach()

    data = torch.randn(20, 8, 4, dtype=torch.float64)
    assert_allclose(train(4), train(1), atol=1e-9)


def test_double_sampling_holds_the_sum_of_its_calls_to_a_threshold():
    x = torch.tensor([2.0], requires_grad=True)
    method = training.DoubleSampling([x], Preference([0, 1], Bg=[1, 0], bg=-1), ch=2)
    optimizer = torch.optim.SGD([x], lr=0.1)
    for _ in range(120):
        optimizer.zero_grad()
        for _ in range(3):
            method.backward(lambda _: (x - torch.tensor([0, 3])) ** 2 / 3, None, None)
        optimizer.step()
    assert x.item() == pytest.approx(1, abs=0.02)


def test_another_backward_pass_does_not_join_two_steps(model, batches):
    method, optimizer = training.MGDA(model.parameters()), torch.optim.SGD(model.parameters(), 0.1)
    for batch in batches[:2]:
        optimizer.zero_grad()
        model.trunk.weight.square().sum().backward()
        weights = method.backward(model(batch)).weights
        assert_allclose(weights, training.MGDA(model.parameters()).backward(model(batch)).weights)
        optimizer.step()


def test_the_graph_is_kept_on_request(kind):
    x = torch.ones(2, requires_grad=True)
    shared, method = x.exp(), kind([x], Preference.ray([1, 1]))
    twice = kind is training.DoubleSampling
    method.backward(*((lambda _: shared**2, 0, 0) if twice else (shared**2,)), retain_graph=True)
    assert_allclose(torch.autograd.grad(shared.sum(), x)[0], shared.detach())


def test_only_a_reentrant_checkpoint_is_refused(model, batches, kind, backward):
    def losses(reentrant):
        return lambda x: model(checkpoint(adapter, x.requires_grad_(), use_reentrant=reentrant))

    adapter = nn.Linear(4, 4).double()
    parameters = [*adapter.parameters(), *model.parameters()]
    with pytest.raises(ValueError, match="use_reentrant=False"):
        backward(kind(parameters, RAY), losses(True), batches[0])
    backward(kind(parameters, RAY), losses(False), batches[0])
    assert adapter.weight.grad.any()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # From within torch's compiler.
def test_a_compiled_model_takes_a_short_last_batch():
    torch.manual_seed(0)
    plain = nn.Sequential(nn.Linear(3, 6), nn.LayerNorm(6), nn.GELU(), nn.Linear(6, 4))
    compiled = torch.compile(copy.deepcopy(plain), backend="aot_eager")
    ours, theirs = (training.Ferero(model.parameters()) for model in (compiled, plain))
    for batch in torch.randn(37, 3).split(8):
        for model, method in (compiled, ours), (plain, theirs):
            model.zero_grad()
            method.backward(model(batch).square().mean(0))
        assert_allclose(next(compiled.parameters()).grad, plain[0].weight.grad, atol=1e-5)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_code_compiled_for_one_backward_pass_is_not_used_again():
    # With the default backend, which is slow to start, such code gives wrong gradients.
    autograd_config.donated_buffer = True  # As in a new process.
    layer, compilations = nn.Linear(3, 2), []

    def backend(graph, _):
        compilations.append((autograd_config.donated_buffer, torch.compiler.config.cache_key_tag))
        return graph

    compiled = torch.compile(layer, backend=backend)
    for _ in range(3):
        compiled(torch.ones(3))
        training.MGDA(layer.parameters())
    (_, old_key), (donates, new_key) = compilations
    assert not donates and new_key != old_key


def test_sparse_adam_takes_a_table_that_the_batch_does_not_use(kind, backward):
    used, idle = (nn.Embedding(7, 2, sparse=True) for _ in range(2))
    parameters, before = [used.weight, idle.weight], used.weight.detach().clone()
    method = kind(parameters, Preference.ray([1, 2]))
    backward(method, lambda rows: used(rows).square().mean(0), torch.tensor([1, 2]))
    torch.optim.SparseAdam(parameters).step()
    assert idle.weight.grad is None
    assert (used.weight != before).any(1).nonzero().ravel().tolist() == [1, 2]


def test_parameters_do_not_share_a_gradient(kind, backward):
    x, y = (torch.ones(3, requires_grad=True) for _ in range(2))
    backward(kind([x, y], Preference.ray([1])), lambda _: [(x + y).sum()])
    x.grad.zero_()
    assert y.grad.tolist() == [1, 1, 1]


def test_groups_names_and_ties_are_accepted(model, batches):
    training.Ferero(model.parameters(), RAY).backward(model(batches[0]))
    expected = model.gradient()
    groups = [{"params": model.parameters()}, {"params": model.trunk.weight, "lr": 1}]
    for parameters in groups, model.named_parameters():
        model.zero_grad()
        training.Ferero(parameters, RAY).backward(model(batches[0]))
        assert_allclose(model.gradient(), expected)


def test_a_layer_may_be_unfrozen_later(model, batches):
    method = training.Ferero(model.parameters())
    model.frozen.requires_grad_(True)
    method.backward(model(batches[0]))
    assert model.frozen.weight.grad.any()


def test_sparse_gradients_stay_sparse(kind, backward):
    def gradient(sparse):
        table = nn.Embedding.from_pretrained(torch.eye(4) + 1, freeze=False, sparse=sparse)
        method = kind(table.parameters(), Preference.ray([1, 2]))
        for _ in range(2):
            rows = torch.tensor([[0, 1, 1], [1, 2, 2]])
            backward(method, lambda batch: [table(row).square().mean() for row in batch], rows)
        return table.weight.grad

    assert gradient(True).is_sparse
    assert_allclose(gradient(True).to_dense(), gradient(False), atol=1e-6)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_autocast_and_a_scaler_take_nearly_the_same_step(model, batches, kind, backward, dtype):
    moves = []
    for mixed in False, True:
        network = copy.deepcopy(model).float()
        scaler = torch.amp.GradScaler("cpu", init_scale=256, enabled=mixed)
        method = kind(network.parameters(), RAY, scaler=scaler)
        optimizer = torch.optim.SGD(network.parameters(), lr=0.1)
        for batch in batches[:2].float():
            optimizer.zero_grad()
            with torch.autocast("cpu", dtype=dtype, enabled=mixed):
                backward(method, network, batch)
            scaler.step(optimizer)
            scaler.update()
        moves.append((network.trunk.weight - model.trunk.weight).detach())
    assert (moves[1] - moves[0]).norm() < 0.05 * moves[0].norm()


def test_an_overflow_makes_the_scaler_skip_and_scale_down(model, batches, kind, backward):
    model.float()
    scaler = torch.amp.GradScaler("cpu", init_scale=2.0**40)
    method = kind(model.parameters(), RAY, scaler=scaler)
    weight, state = model.trunk.weight.clone(), method.state_dict()
    with torch.autocast("cpu", dtype=torch.float16):
        step = backward(method, model, batches[0].float())
    scaler.step(torch.optim.SGD(model.parameters(), lr=1))
    scaler.update()
    assert step.overflow
    assert scaler.get_scale() == 2.0**39
    assert torch.equal(model.trunk.weight, weight)
    assert method.state_dict() == state


@pytest.mark.parametrize("kind", [training.SingleLoop, training.DoubleSampling])
def test_a_saved_state_continues_the_run(model, batches, kind, backward):
    first, resumed, fresh = (kind(model.parameters(), RAY) for _ in range(3))
    backward(first, model, batches[0])
    file = io.BytesIO()
    torch.save(first.state_dict(), file)
    resumed.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    steps = [backward(method, model, batches[1]) for method in (first, resumed, fresh)]
    assert steps[0].weights.tolist() == steps[1].weights.tolist() != steps[2].weights.tolist()
    assert first.state_dict() == resumed.state_dict()


@pytest.mark.parametrize("name", SAVED)
def test_a_state_of_format_1_takes_the_step_that_it_would_have(name, backward):
    x = torch.tensor([1, 2, 3], dtype=torch.float64, requires_grad=True)
    method = getattr(training, name)([x], RAY)
    method.load_state_dict(SAVED[name]["state"])
    step = backward(method, lambda _: (x - torch.eye(3)).square().sum(1))
    assert_allclose(step.weights, SAVED[name]["next_weights"], atol=1e-9)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_a_gpu_takes_the_step_of_the_cpu(model, batches, kind, backward):
    moved = copy.deepcopy(model).cuda()
    backward(kind(moved.parameters(), RAY), moved, batches[0].cuda())
    backward(kind(model.parameters(), RAY), model, batches[0])
    assert_allclose(moved.cpu().gradient(), model.gradient(), atol=1e-9)


def test_a_parameter_list_is_taken_as_by_an_optimizer():
    parameters = nn.ParameterList([torch.ones(2)])
    training.LinearScalarization(parameters, weights=[1, 3]).backward(parameters[0] ** 2)
    assert parameters[0].grad.tolist() == [2, 6]
