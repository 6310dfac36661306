import subprocess
import sys

import pytest
import sympy as sp

from lib import implicit_bias as ib

z = sp.Symbol("z")
SMOOTH_HINGE = z + sp.sqrt(1 + z**2)


def polynomial(m):
    return sp.Piecewise(((1 - z) ** -m, z <= 0), ((1 + z) ** -m + 2 * m * z, True))


def finding(loss, claim):
    (found,) = (x for x in ib.examine_loss(loss).findings if x.claim == claim)
    return found


@pytest.mark.parametrize(
    ("loss", "exponent"),
    [
        (sp.exp(z), 1),
        (2**z, 1),
        (sp.Rational(1, 3) ** (-z / 2), 1),
        (sp.log(1 + sp.exp(z)), 1),
        (polynomial(3), sp.Rational(3, 4)),
        (polynomial(sp.Rational(1, 2)), sp.Rational(1, 3)),
        (5 * polynomial(1).subs(z, 2 * z - 3), sp.Rational(1, 2)),
        (SMOOTH_HINGE, sp.Rational(1, 2)),
    ],
)
def test_admissible_losses_are_established_with_their_exponent(loss, exponent):
    report = ib.examine_loss(loss)
    assert (report.status(), report.exponent) == ("established", exponent)
    assert {x.method for x in report.findings} == {"symbolic"}


@pytest.mark.parametrize(
    ("loss", "claim"),
    [
        (sp.Max(0, 1 + z), "ℓ'' exists"),
        (sp.Max(0, 1 + z) ** 2, "ℓ > 0"),
        (sp.Piecewise((sp.exp(z), z <= 0), (1 + z + z**2, True)), "ℓ'' exists"),
        (sp.Piecewise((5, sp.Eq(z, 1)), (sp.exp(z), True)), "ℓ'' exists"),
        (1 / (1 - z), "ℓ'' exists"),
        (sp.sqrt(z), "ℓ'' exists"),
        (sp.exp(-z), "ℓ' > 0"),
        (1 / (1 + sp.exp(-z)), "ℓ'' > 0"),
        (1 + sp.exp(z), "ℓ → 0 at −∞"),
        (2**-z, "ℓ → 0 at −∞"),
    ],
)
def test_part_1_is_refuted_and_no_exponent_is_given(loss, claim):
    report = ib.examine_loss(loss)
    assert finding(loss, claim).status == "refuted"
    assert (report.status(), report.status(3), report.exponent) == ("refuted", "not settled", None)


def test_a_logarithmic_tail_has_no_exponent():
    beyond = 1 + z / sp.E + 3 * z**2 / (2 * sp.E**2)
    report = ib.examine_loss(sp.Piecewise((1 / sp.log(sp.E - z), z <= 0), (beyond, True)))
    assert [report.status(k) for k in (1, 2, 3)] == ["established", "refuted", "refuted"]
    assert report.exponent is None


def test_a_refuted_sum_really_is_not_convex():
    found = finding(sp.exp(z) + sp.exp(2 * z), "ψ is convex")
    assert (found.status, found.method) == ("refuted", "numerical")

    def psi(*p):
        total = sum(sp.exp(x) + sp.exp(2 * x) for x in p)
        return sp.log((sp.sqrt(1 + 4 * total) - 1) / 2)

    assert 2 * psi(-2, -2) > psi(-3, -3) + psi(-1, -1)


def test_sample_points_never_establish_a_claim():
    # Negative only within 1/1000 of z = 3, which no sample point hits.
    loss = sp.exp(z) * ((z - 3) ** 2 - sp.Rational(1, 10**6))
    found = finding(loss, "ℓ > 0")
    assert (found.status, found.method) == ("not settled", "numerical")


def test_a_pole_between_the_sample_points_is_not_called_smooth():
    assert finding((3 - z) ** -2, "ℓ'' exists").status == "not settled"


def test_an_oscillating_tail_gets_no_exponent():
    report = ib.examine_loss(sp.exp(z) * (3 + sp.sin(z)))
    assert (report.status(3), report.exponent) == ("not settled", None)


def test_cancellation_does_not_refute_the_probit_loss():
    assert ib.examine_loss(-sp.log((1 - sp.erf(z)) / 2)).status() != "refuted"


def test_assumptions_on_the_symbol_are_ignored():
    positive = sp.Symbol("x", positive=True)
    assert finding(positive**3, "ℓ > 0").status == "refuted"


@pytest.mark.parametrize(
    ("loss", "error", "cause"),
    [
        ("exp(z)", TypeError, "sympy expression"),
        (sp.exp(0.5 * z), ValueError, "float"),
        (sp.exp(sp.Symbol("m") * z), ValueError, "m, z"),
        (sp.Integer(1), ValueError, "none"),
        (sp.Function("f")(z), ValueError, "unknown function"),
        (sp.floor(z), ValueError, "cannot differentiate"),
        (sp.exp(z) + sp.ceiling(z), ValueError, "cannot differentiate"),
        (sp.Mod(z, 2), ValueError, "cannot differentiate"),
        (sp.Abs(z**2 - 1), ValueError, "cut at numbers"),
        (sum(sp.exp(k * z) for k in range(1, 40)), ValueError, "at most 60"),
    ],
)
def test_bad_input_names_its_cause(loss, error, cause):
    with pytest.raises(error, match=cause):
        ib.examine_loss(loss)


def test_the_report_prints_as_text_and_as_escaped_html():
    report = ib.examine_loss(sp.exp(z))
    assert str(report).splitlines()[0] == "Assumption 1 is established. r = 1."
    assert "for z &lt; 0" in report._repr_html_()
    with pytest.raises(ValueError, match="parts 1 to 4"):
        report.status(5)


def test_importing_the_package_does_not_import_sympy():
    code = "import sys, lib.implicit_bias; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
