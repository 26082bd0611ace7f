"""`verify --format html`, in headless Chromium."""

import os
import re
import shutil
from pathlib import Path

import pytest

from cardaudit.reports import html
from reports.club import HOSTILE, SAMPLE, eights, log, misplayed, sample
from tools import need

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    sync_playwright = None

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    need(sync_playwright, "Playwright")
    path = need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, chromium_sandbox=os.geteuid() != 0
        )
        yield browser
        browser.close()


@pytest.fixture
def report(browser, run):
    """Opens the page for some logs. It may ask for nothing else, and raise no error."""
    trouble, contexts = [], []

    def report(*files, **device):
        run("verify", *files, "-o", "report.html")
        address = Path("report.html").resolve().as_uri()
        contexts.append(browser.new_context(offline=True, **device))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto(address)
        return page

    yield report
    for context in contexts:
        context.close()
    assert trouble == []


def cards(page, where):
    found = page.locator(where).locator("[data-card]")
    return " ".join(found.evaluate_all("cards => cards.map(card => card.dataset.card)"))


def fits_the_screen(page, *boxes):
    overflows = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length"
    return page.locator(", ".join(boxes)).evaluate_all(overflows) == 0


def test_the_page_opens_at_the_first_fault(report):
    page = report(SAMPLE)
    expect(page.locator("#conclusion")).to_contain_text("4 clean, 2 flagged")
    expect(page.locator("#summary")).to_contain_text("Carla pays 5 to Bob")
    expect(page.locator("#caption")).to_contain_text("Event 26: Ann passes")
    rows = [cards(page, f".rows > .cards >> nth={suit}") for suit in range(4)]
    assert rows == ["", "3D 4D 5D 6D 7D 8D 9D", "6H 7H 8H", "5S 6S 7S 8S 9S TS"]
    assert cards(page, ".seat.blamed") == "4C 7C QC AH 3H TH JH KH 2S"
    assert page.locator(".playable").get_attribute("data-card") == "7C"
    assert page.locator(".chip").inner_text() == "7"


def test_the_keyboard_steps_and_jumps(report):
    page = report(SAMPLE)
    expect(page.locator("#caption")).to_contain_text("Event 26:")
    for key, caption in [
        ("ArrowLeft", "Event 25: Dev plays"),
        ("Home", "Event 0:"),
        ("ArrowLeft", "Event 0:"),
        ("ArrowRight", "Event 1:"),
        ("End", "Bob wins."),
        ("f", "Event 26:"),
        ("F", "Event 31:"),
        ("j", "Event 31:"),
        ("j", "Event 17: Bob challenges Ann"),
    ]:
        page.keyboard.press(key)
        expect(page.locator("#caption")).to_contain_text(caption)
    assert cards(page, ".middle") == "TH 6S 9H 9S"
    assert cards(page, ".seat .pile") == "4H AS QS"
    page.keyboard.press("k")
    expect(page.locator("#details .account")).to_contain_text("claimed")
    page.keyboard.press("/")
    page.keyboard.type("jf")
    expect(page.locator("#search")).to_have_value("jf")


def test_the_filters(report):
    page = report(SAMPLE, log(eights(["ann", "Eve"], payouts=[8, -8])))

    def codes():
        return [tag.split(" · ")[1] for tag in page.locator("#list .tag").all_inner_texts()]

    for menu, choice, expected in [
        ("severity", "foul", ["wrongful-pass", "wrongful-challenge"]),
        ("severity", "unsettled foul", ["wrongful-pass"]),
        ("code", "wrong-payout", ["wrong-payout"]),
        ("player", "Ann", ["wrongful-pass", "holdup-penalty", "wrong-payout"]),
        ("player", "Carla", ["holdup-penalty"]),
    ]:
        page.select_option(f"#{menu}", choice)
        assert codes() == expected
        page.select_option(f"#{menu}", "")
    page.fill("#search", "BOB thu-5")
    assert codes() == ["wrongful-challenge"]
    expect(page.locator("#title")).to_have_text("game 4 (thu-5)")
    page.select_option("#severity", "error")
    expect(page.locator("#count")).to_have_text("0 of 4 findings")
    expect(page.locator("#viewer")).to_be_hidden()


def test_on_a_phone(report):
    page = report(SAMPLE, **PHONE)
    assert fits_the_screen(page, "html", ".panel")
    expect(page.locator("#viewer")).to_be_hidden()
    page.locator("#list button").first.tap()
    expect(page.locator("#felt")).to_be_in_viewport()
    assert fits_the_screen(page, "#viewer", "#felt", "#controls")
    assert page.locator("#forward").bounding_box()["height"] >= 44
    page.tap("#forward")
    expect(page.locator("#caption")).to_contain_text("Event 27:")
    page.tap("#fault")
    expect(page.locator("#caption")).to_contain_text("Event 26:")
    page.tap("#close")
    expect(page.locator("#viewer")).to_be_hidden()


def test_ten_thousand_findings_are_drawn_a_few_at_a_time(report):
    page = report(log(*[misplayed(id=f"deal-{n}") for n in range(9_999)], eights(winners=[1])))
    expect(page.locator("#count")).to_have_text("10,000 findings")
    assert page.locator("*").count() < 2000
    page.click("#more")
    expect(page.locator("#list li")).to_have_count(200)
    page.fill("#search", "deal-9876")
    expect(page.locator("#title")).to_have_text("game 9876 (deal-9876)")
    assert cards(page, ".seat.blamed") == "KD 7H"


def test_text_from_a_log_stays_text(report):
    note = "".join(HOSTILE)
    deal = misplayed(players=HOSTILE, id=note, match=note, payouts=[1, -1], **{note: 1})
    deal["events"][0]["call"] = note
    page = report(log(deal, {"rules": note}, name="<img src=x>.jsonl"), **PHONE)
    page.locator("#list button").nth(1).tap()
    for place in ("#summary", "#list", "#player", "#title", "#felt", "#moves", "#details"):
        expect(page.locator(place)).to_contain_text(HOSTILE[0])
    expect(page.locator("#problems")).to_contain_text("<img src=x>.jsonl:2")
    assert page.title() == "Card audit: <img src=x>.jsonl"
    assert page.locator("img").count() == 0
    assert not re.search("[\x1b\x07\u202e]", page.locator("#findings").text_content())
    assert fits_the_screen(page, "html", "#viewer")


def test_hidden_cards_lie_face_down(report):
    page = report(log(eights(left="??")))
    expect(page.locator(".seat .card.down")).to_have_count(1)
    assert page.locator(".who .label").all_inner_texts() == ["?", "?"]


def test_a_clean_log_has_only_its_summary(report):
    page = report(log(sample(0)))
    expect(page.locator("#conclusion")).to_contain_text("clean")
    expect(page.locator("#findings")).to_be_hidden()


def test_a_mail_preview_with_no_scripts_has_the_findings(report):
    page = report(SAMPLE, java_script_enabled=False)
    assert "Ann passed while holding 7C" in page.locator("body").inner_text()


def test_a_page_says_what_it_has_no_room_for(report, monkeypatch):
    monkeypatch.setitem(html.MOST_FINDINGS, True, 3)
    monkeypatch.setitem(html.MOST_EVENTS, True, 5)
    page = report(log(*[misplayed()] * 5))
    expect(page.locator("#conclusion")).to_contain_text("does not list 2 more findings")
    expect(page.locator("#conclusion")).to_contain_text("no room to replay 1 deal")
    page.locator("#list button").last.click()
    expect(page.locator("#replay")).to_be_hidden()
    expect(page.locator("#details")).to_contain_text("game 2")


def test_names_in_a_right_to_left_script_keep_their_places(report):
    names = ["\u05d3\u05d5\u05d3", "\u05e9\u05e8\u05d4"]
    page = report(log(eights(names, payouts=[45, -45])))
    in_order = """(element, name) => {
        const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (!walker.nextNode().data.includes(name));
        const node = walker.currentNode, at = node.data.indexOf(name);
        const left = (offset) => {
            const range = new Range();
            range.setStart(node, offset);
            range.setEnd(node, offset + 1);
            return range.getBoundingClientRect().left;
        };
        return left(at) < left(at + node.data.slice(at).search(/\\d/));
    }"""
    assert page.locator("#details p").evaluate(in_order, names[0])


def test_stepping_to_a_finding_brings_it_into_sight(report):
    page = report(log(*[misplayed(players=[f"a{n}", f"b{n}"]) for n in range(30)]))
    for _ in range(6):
        page.keyboard.press("j")
    expect(page.locator("#list [aria-current]")).to_be_in_viewport(ratio=1)


def test_a_long_name_leaves_room_for_the_sums_on_a_phone(report):
    page = report(log(eights(["A" * 40, "Bob"], payouts=[45, -45])), **PHONE)
    assert fits_the_screen(page, ".panel")
