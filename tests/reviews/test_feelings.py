import pytest

from tdi_core.reviews.feelings import feeling_words


@pytest.mark.parametrize(
    ("text", "positive", "negative"),
    [
        ("AMAZING, amazing views, but rude staff", ["amazing"], ["rude"]),
        ("It wasn’t very pleasant", [], ["not pleasant"]),
        ("We were never disappointed", ["not disappointed"], []),
        ("Not only beautiful. No queue and friendly staff", ["beautiful", "friendly"], []),
        ("Des vues magnifiques, pas déçus", ["magnifique", "pas déçu"], []),
        ("Ein wunderschöner Park, aber nicht sehr freundlich", ["wunderschön"], ["nicht freundlich"]),
        ("Unas playas preciosas", ["precioso"], []),
        ("Очень красивая набережная", ["красивый"], []),
        ("Tempatnya kurang nyaman", [], ["tidak nyaman"]),
        ("很漂亮，但是不太值得", ["漂亮"], ["不值得"]),
        ("美しかったが、楽しくなかった", ["美しい"], ["楽しい（否定）"]),
        ("아름다운 궁전, 직원은 불친절하고 좋지 않아요", ["아름답다"], ["불친절하다", "안 좋다"]),
        ("The toll road to the sale", [], []),
        ("", [], []),
    ],
)
def test_finds_feelings_and_their_negation(text: str, positive: list[str], negative: list[str]) -> None:
    expected = [(word, "positive") for word in positive] + [(word, "negative") for word in negative]
    assert feeling_words([text]) == [expected]
