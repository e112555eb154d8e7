import pytest

import hwsw_explore as hx

SMALL = {"curve": "sect113r1", "scalar_bits": 12}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"objectives": "area,fmax_mhz"}, "a lower fmax_mhz is worse"),
        ({"firmware": True}, "firmware needs a host"),
        ({"synthesize": True, "liberty": __file__}, "liberty needs target=asic"),
    ],
)
def test_options_that_would_mislead_are_refused(options, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.sweep(**SMALL, **options)
