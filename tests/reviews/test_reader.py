import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tdi_core.encoders import hub
from tdi_core.errors import InputError
from tdi_core.reviews.reader import Mention, ReviewReader, decide
from tdi_core.reviews.shipped import ASPECTS, ENCODER

PRAISE = [
    "Unmissable\nWe had a wonderful day here and would happily come back.",
    "Un endroit merveilleux, à ne pas manquer.",
    "Wirklich großartig, wir kommen gerne wieder.",
    "本当に素晴らしい場所でした。また来たいです。",
    "정말 멋진 곳이에요. 꼭 다시 오고 싶어요.",
    "非常棒的地方，强烈推荐。",
]
BLAME = [
    "Avoid\nA filthy rip-off with horrible staff. We will never return.",
    "Une arnaque, personnel odieux, à éviter absolument.",
    "Furchtbar, reine Abzocke. Wir kommen nie wieder.",
    "ひどい場所でした。お金の無駄です。二度と行きません。",
    "정말 최악이었어요. 돈 낭비예요. 절대 가지 마세요.",
    "太糟糕了，浪费钱，再也不会来了。",
]


def opinions(reader: ReviewReader, text: str) -> set[tuple[str, str]]:
    return {(mention.aspect, mention.polarity) for mention in reader.read([text])[0].mentions}


def test_sentiment_in_six_languages(reader: ReviewReader) -> None:
    readings = reader.read(
        [*PRAISE, *BLAME, "It was OK. Nothing special, but fine if you have a spare hour."]
    )
    probabilities = np.array([reading.probabilities for reading in readings])
    assert np.allclose(probabilities.sum(1), 1)
    assert decide(probabilities) == ["positive"] * 6 + ["negative"] * 6 + ["neutral"]


def test_mentions_point_at_their_clauses(reader: ReviewReader) -> None:
    (reading,) = reader.read(["Our day\nStunning view but overpriced"])
    assert reading.mentions == (Mention(8, 21, "Scenery", "positive"), Mention(22, 36, "Price", "negative"))
    assert reading.feelings == (("stunning", "positive"), ("overpriced", "negative"))


@pytest.mark.parametrize(
    "text",
    [
        "La vue est superbe mais le billet est bien trop cher.",
        "Der Blick ist herrlich, aber der Eintritt ist viel zu teuer.",
        "Las vistas son preciosas, pero la entrada es carísima.",
        "景色は素晴らしいですが、チケットが高すぎます。",
        "경치는 좋지만 입장료가 너무 비싸요.",
        "风景很美，但是门票太贵了。",
        "Great view, ridiculous prices.",
    ],
)
def test_one_sentence_praises_one_aspect_and_faults_another(reader: ReviewReader, text: str) -> None:
    assert opinions(reader, text) == {("Scenery", "positive"), ("Price", "negative")}


def test_every_built_in_aspect_is_found(reader: ReviewReader) -> None:
    texts = [
        "The panorama over the bay is gorgeous.",
        "We learned so much about the history of the kingdom.",
        "We stood in a queue for ninety minutes.",
        "It is far too expensive.",
        "The staff could not have been kinder.",
        "It is easy to get there by metro.",
        "There was litter all over the place.",
        "There are not enough toilets.",
        "The lunch was delicious.",
        "The souvenir shops are charming.",
        "It feels dangerous after dark.",
        "The roller coasters were great fun.",
    ]
    polarities = [{"+": "positive", "-": "negative"}[sign] for sign in "++--++--++-+"]
    assert [opinions(reader, text) for text in texts] == [
        {pair} for pair in zip(ASPECTS, polarities, strict=True)
    ]


@pytest.mark.parametrize("text", ["We came on a Thursday with my aunt.", "I loved it!", "", "...", "👍"])
def test_a_sentence_about_no_aspect_gets_none(reader: ReviewReader, text: str) -> None:
    assert opinions(reader, text) == set()


def test_reads_past_the_encoders_128_tokens(reader: ReviewReader) -> None:
    text = "We came on a Thursday with my aunt. " * 24 + "It is far too expensive."
    assert opinions(reader, text) == {("Price", "negative")}


def test_a_reading_does_not_depend_on_its_chunk(reader: ReviewReader) -> None:
    texts = [*PRAISE, "", *BLAME]
    assert reader.read(texts) == [reader.read([text])[0] for text in texts]
    assert reader.read([]) == []


def test_users_add_and_extend_aspects() -> None:
    examples = {"Pets": ["dogs allowed", "pet friendly"], "food": ["zorblax"]}
    reader = ReviewReader(ENCODER, extra_aspects=examples)
    assert opinions(reader, "Our dog loved it.") == {("Pets", "positive")}
    assert opinions(reader, "Hunde sind leider verboten.") == {("Pets", "negative")}
    assert opinions(reader, "I hated the Zorblax.") == {("Food", "negative")}
    assert opinions(reader, "We came on a Thursday with my aunt.") == set()
    with pytest.raises(InputError, match="Pets has no example"):
        ReviewReader(ENCODER, extra_aspects={"Pets": [" "]}).read(["Fine"])


def test_identity_follows_encoder_head_and_aspects_without_loading_a_model() -> None:
    readers = [
        ReviewReader("no/model"),
        ReviewReader("no/other"),
        ReviewReader("no/model", head={"bias": np.zeros(3)}),
        ReviewReader("no/model", head={"bias": np.ones(3)}),
        ReviewReader("no/model", extra_aspects={"Pets": ["cats", "dogs"]}),
    ]
    sourced = ReviewReader("no/model", head={"bias": np.ones(3), "source": np.array("stored since")})
    assert sourced.identity == readers[3].identity
    assert len({reader.identity for reader in readers}) == len(readers)
    assert ReviewReader("no/model", extra_aspects={"Pets": ["dogs", "cats"]}).identity == readers[-1].identity


def test_an_encoder_that_the_heads_were_not_made_for_is_refused() -> None:
    with pytest.raises(InputError, match="set the review encoder to"):
        ReviewReader(hub.pin("google-bert/bert-base-uncased")).read(["Lovely"])


def test_reading_imports_no_torch(reader: ReviewReader) -> None:
    reader.read(["The model is converted by now."])
    code = (
        "import sys; from tdi_core.reviews.reader import ReviewReader;"
        f"ReviewReader({ENCODER!r}).read(['Lovely']); from tdi_core.encoders.runtime import has_gpu;"
        "assert has_gpu() or 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_a_complaint_at_the_end_of_a_long_review_is_found(reader) -> None:
    reading = reader.read(["We came on a Tuesday with two friends. " * 60 + "The tickets are overpriced."])[0]
    assert (reading.mentions[-1].aspect, reading.mentions[-1].polarity) == ("Price", "negative")
