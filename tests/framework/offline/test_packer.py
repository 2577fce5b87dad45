import pickle

from moorage.framework.offline.packer import Packer
from moorage.framework.testing import binding_object


def test_each_value_comes_back_however_unlike_the_first():
    longer_than_the_window = {f"key-{n}": n for n in range(2000)}
    values = [
        longer_than_the_window,
        binding_object("web"),
        {},
        {"é": [None, 1.0, True, 2**70]},
        longer_than_the_window,
    ]

    for order in (values, values[1:]):
        packed = list(map(Packer().pack, order))

        assert [repr(each.unpack()) for each in packed] == list(map(repr, order))


def test_a_value_like_the_first_takes_a_fraction_of_its_size():
    packer, second = Packer(), binding_object("shop", replicas=7)
    packer.pack(binding_object("web", replicas=3))

    assert len(packer.pack(second).deflated) < len(pickle.dumps(second)) / 3
