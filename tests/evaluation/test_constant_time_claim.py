import hwsw_explore as hx

SMALL = {"curve": "sect113r1", "scalar_bits": 12}


def test_a_profile_never_claims_constant_time_for_a_hosts_loop():
    claims = [
        hx.evaluate(**SMALL, host="avr", partition=cut).constant_time for cut in ("full", "field")
    ]
    assert claims == [True, None]
