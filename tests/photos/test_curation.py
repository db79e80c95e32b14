import pytest
from PIL import Image

from tdi_core import InputError, bundle

PLACE = "Saltmere Harbour"


def filing(workspace):
    return workspace.export("photos").query("attraction == @PLACE").set_index("hash").category


@pytest.fixture
def names(sample):
    return filing(sample).value_counts().index.tolist()


def edit_everything(sample, names):
    before = filing(sample)
    with sample.curate(PLACE) as curator:
        curator.rename(names[0], "Our favourite")
        curator.merge(names[1], names[2])
        curator.split(names[2], "The smaller half")
        curator.hide(names[3])
        curator.create("Chosen", before.index[before == names[0]][:3])
        curator.move(before.index[before == names[0]][3:4], None)


def test_each_edit_shows_in_the_shares_and_can_be_undone(sample, names):
    before, sizes = sample.export("categories"), filing(sample).value_counts()
    edit_everything(sample, names)
    after = filing(sample).value_counts()
    assert (after["Our favourite"], after["Chosen"]) == (sizes[names[0]] - 4, 3)
    assert after[names[2]] + after["The smaller half"] == sizes[names[1]] + sizes[names[2]]
    shares = sample.export("categories").query("attraction == @PLACE")
    assert not {names[0], names[1], names[3]} & set(shares.category)
    assert shares.share.sum() == pytest.approx(1)
    with sample.curate(PLACE) as curator:
        for _ in range(6):
            curator.undo()
    assert sample.export("categories").equals(before)


def test_the_classifier_follows_without_a_build(sample, names, tmp_path):
    file = sample.export("photos").query("category == @names[0] and attraction == @PLACE").file.iloc[0]
    Image.open(bundle.SAMPLE / "photos" / file).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(
        tmp_path / "q.jpg"
    )
    with sample.curate(PLACE) as curator:
        curator.rename(names[0], "Our favourite")
    assert sample.finder().classify(tmp_path / "q.jpg").category == "Our favourite"


def test_edits_survive_imports_rediscovery_and_another_encoder(make, scenes):
    workspace = make({PLACE: scenes(PLACE)[4:]})
    names = filing(workspace).value_counts().index.tolist()
    untouched = filing(workspace).pipe(lambda filed: filed.index[~filed.isin(names[:4])])
    edit_everything(workspace, names)
    edited = filing(workspace).drop(untouched)

    make({PLACE: scenes(PLACE)[:4]})
    assert filing(workspace)[edited.index].equals(edited)
    workspace.build(rediscover=[PLACE])
    assert filing(workspace)[edited.index].equals(edited)
    workspace.configure(photo_encoder="timm/resnet18.a1_in1k@160")
    assert "photo categories" in workspace.build().done
    assert filing(workspace)[edited.index].equals(edited)
    assert workspace.finder().classify(scenes(PLACE)[9]).attraction == PLACE


def test_a_mistake_anywhere_in_a_block_saves_none_of_it(sample, names):
    before = filing(sample)
    with pytest.raises(InputError, match="already called"), sample.curate(PLACE) as curator:
        curator.hide(names[2])
        curator.rename(names[0], names[1].upper())
    assert filing(sample).equals(before)
