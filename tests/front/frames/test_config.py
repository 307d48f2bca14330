import pytest
from ascon_hls.config import NIST_VARIANTS, PRESETS, Config, ConfigError, parse


@pytest.mark.parametrize("text", ["nist,unroll=2", " NIST , Unroll = 2 ,", "fast,algorithms=nist"])
def test_a_preset_takes_overrides(text):
    assert parse(text) == Config(algorithms=NIST_VARIANTS, unroll=2)


def test_masking_implies_order_one():
    assert parse("compact,masking=dom") == PRESETS["masked1"]
    assert parse("masked2,masking=none") == PRESETS["compact"]


def test_names_read_back_and_differ():
    texts = [*PRESETS, "leveled1,gadget", "masked1,guards", "compact,algorithms=128a+hasha", "compact,algorithms=aead"]
    configs = [parse(text) for text in texts]
    assert [parse(str(config)) for config in configs] == configs
    assert [str(config) for config in configs[: len(PRESETS)]] == list(PRESETS)
    assert len({config.slug for config in configs}) == len(configs)
    assert all(config.slug.isidentifier() for config in configs)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("compcat", "did you mean compact"),
        ("", "unknown preset"),
        ("unroll=2", "starts with a preset"),
        ("compact,unrol=2", "did you mean unroll"),
        ("compact,unroll=two", "whole number"),
        ("compact,unroll=2,unroll=4", "given twice"),
        ("compact,unroll=3", r"one of 1, 2, 4, not 3.*\(8, 12\)"),
        ("all,unroll=4", "one of 1, 2, not 4"),
        ("compact,partition=3", "partition must be one of"),
        ("compact,interleave=16", "interleave must be one of"),
        ("compact,algorithms=Ascon-Hash265", "did you mean Ascon-Hash256"),
        ("fast,partition=2", "cannot be combined"),
        ("ti,partition=2", "cannot be combined"),
        ("ti,interleave=2", "cannot be combined"),
        ("masked1,interleave=2,partition=2", "cannot be combined"),
        ("masked1,interleave=4", "only interleave=2"),
        ("masked1,interleave=2,leveled", "with leveled or guards"),
        ("masked1,interleave=2,guards", "with leveled or guards"),
        ("masked1,interleave=2,algorithms=aead", "but not Ascon-128,"),
        ("all,interleave=2", "but not Ascon-128,"),
        ("nist,masking=dom", "but not Ascon-Hash256"),
        ("compact,order=2", "order needs masking"),
        ("masked1,order=6", "order must be one of"),
        ("masked1,leveled=maybe", "true or false"),
        ("ti,unroll=2", "glitches join the shares"),
        ("ti,order=2", "order 1 only"),
        ("ti,leveled", "needs masking=dom"),
        ("masked2,guards,order=3", "orders 1 and 2 only"),
        ("masked1,leveled,guards", "uniformly shared"),
        ("masked1,gadget", "needs leveled"),
        ("leveled1,gadget,partition=4", "cover all 64 columns"),
    ],
)
def test_an_illegal_configuration_is_refused_with_the_reason(text, reason):
    with pytest.raises(ConfigError, match=reason):
        parse(text)
