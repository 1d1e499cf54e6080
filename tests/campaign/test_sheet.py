import pypdfium2

from calibration.sheets import Paper
from table.campaign.sheet import sheet_pdf
from tests.campaign.club import RED, Club, grimoire

NAMES = ("<img src=x onerror=alert(1)>", "Некромант", "弓兵")


def pages(club, paper=Paper.A4):
    document = pypdfium2.PdfDocument(sheet_pdf(club.saved, club.band(), paper))
    return [page.get_textpage().get_text_range() for page in document]


def test_a_sheet_has_the_warband_as_it_stands_and_its_names_as_typed():
    club = Club(names=[NAMES[0]])
    for name in NAMES[1:]:
        club.do("hire", band=RED, profile="archer", name=name)
    club.grant(experience=120, spells={"ember-burst": 2}, vault=(grimoire("wither"),) * 2)
    [page] = pages(club)
    wanted = (*NAMES, "400 gold", "1 more to spend", "Ember burst 10", "Grimoire of wither × 2")
    assert [words for words in wanted if words not in page] == []


def test_a_long_story_runs_on_to_another_page():
    club = Club()
    club.grant(fallen=tuple(f"Thug {number}" for number in range(60)))
    assert "Thug 59" in pages(club, Paper.LETTER)[1]
