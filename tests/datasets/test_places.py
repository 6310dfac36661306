import dataclasses
import os
import pickle
import shutil

import pytest

from lib import datasets
from lib.cli import main


def test_folders_are_searched_in_order(root, entries, write_idx, tmp_path, monkeypatch):
    system = write_idx(tmp_path / "system", shade=40)
    entries["mnist"] = dataclasses.replace(entries["mnist"], system=(str(system),))
    monkeypatch.setenv("PROOFBOOK_DATA", f"{root}{os.pathsep}{tmp_path}")
    copies = [write_idx(root / "mnist", 10), write_idx(tmp_path / "mnist", 20)]
    copies += [write_idx(tmp_path / "cache" / "mnist", 30), system]
    shades = []
    for folder in copies:
        shades.append(datasets.mnist().train.X[0, 0, 0])
        shutil.rmtree(folder)
    assert shades == [10, 20, 30, 40]
    assert datasets.mnist().source.stand_in


def test_half_a_set_is_an_error_unless_the_system_dropped_the_rest(root, entries, write_idx):
    folder = write_idx(root / "mnist")
    (folder / "t10k-labels-idx1-ubyte.gz").unlink()
    with pytest.raises(datasets.DamagedData, match="lacks t10k-labels-idx1-ubyte.gz") as caught:
        datasets.mnist()
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    system = folder.rename(root / "system")
    entries["mnist"] = dataclasses.replace(entries["mnist"], system=(str(system),))
    assert datasets.mnist().source.stand_in


def test_a_mistyped_folder_is_an_error(root, monkeypatch):
    monkeypatch.setenv("PROOFBOOK_DATA", str(root / "typo"))
    with pytest.raises(FileNotFoundError, match="PROOFBOOK_DATA names .*typo"):
        datasets.emotions()


def test_a_required_set_never_falls_back(root, monkeypatch):
    with pytest.raises(FileNotFoundError, match="proofbook data fetch emotions"):
        datasets.emotions(stand_in=False)
    monkeypatch.setenv("PROOFBOOK_REQUIRE_DATA", "mnist, emotions")
    with pytest.raises(FileNotFoundError, match="proofbook data fetch emotions"):
        datasets.emotions()
    assert datasets.emotions(stand_in=True).source.stand_in
    monkeypatch.setenv("PROOFBOOK_REQUIRE_DATA", "emotion")
    with pytest.raises(ValueError, match="PROOFBOOK_REQUIRE_DATA.* no data set 'emotion'"):
        datasets.emotions()


def test_stand_ins_can_be_forced(root, write_idx, monkeypatch):
    write_idx(root / "mnist")
    before = datasets.fingerprint()
    monkeypatch.setenv("PROOFBOOK_STAND_INS", "1")
    assert datasets.mnist().source.stand_in
    assert not datasets.mnist(stand_in=False).source.stand_in
    assert datasets.fingerprint() != before


def test_the_fingerprint_follows_contents_and_not_paths(root, write_idx, tmp_path):
    absent = datasets.fingerprint()
    write_idx(tmp_path / "cache" / "mnist")
    cached = datasets.fingerprint()
    shutil.rmtree(tmp_path / "cache")
    write_idx(root / "mnist")
    assert datasets.fingerprint() == cached
    shutil.rmtree(root / "mnist")
    write_idx(root / "mnist", shade=7)
    assert len({absent, cached, datasets.fingerprint()}) == 3


def test_a_source_credits_what_is_real_and_owns_up_to_the_rest(root, write_idx):
    write_idx(root / "fashion-mnist")
    source = datasets.overlaid("multi-fashion-mnist", 1, 1).source
    assert source.label == "Fashion-MNIST and a stand-in for MNIST"
    assert source.command == "proofbook data fetch mnist"
    for text in str(source), source._repr_html_():
        assert all(words in text for words in ["Zalando", "stand-in for MNIST", source.command])


def test_the_command_lists_where_each_set_was_found(root, write_idx, capsys):
    write_idx(root / "mnist")
    (write_idx(root / "fashion-mnist") / "t10k-images-idx3-ubyte.gz").unlink()
    assert main(["data"]) == 0
    rows = {line.split()[0]: line for line in capsys.readouterr().out.splitlines() if line}
    assert rows["mnist"].endswith(f"{root / 'mnist'} (PROOFBOOK_DATA)")
    assert rows["fashion-mnist"].endswith("lacks t10k-images-idx3-ubyte.gz")
    assert rows["aishell"].endswith(" no")
