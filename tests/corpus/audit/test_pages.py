"""The real `aswat review`, and both pages in a real Chromium."""

import os
import shutil
import signal
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.corpus.audit.corpora import SCRIPT, WORDS, build, place
from tests.processes import Command
from tests.support import copy_digits, notices

SETTINGS = {"labels": WORDS | {"two": f"اثنان {SCRIPT}"}, "name": "pages", "quality": {"flag": {"min_snr_db": 100}}}
PHONE = {"width": 360, "height": 740}
HAS_PLAYED = "selector => document.querySelector(selector).played.length > 0"
SHADES = """canvas => new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).size"""
expect.set_options(timeout=60_000)


class Review(NamedTuple):
    folder: object
    rows: dict
    address: str
    origin: str
    key: dict

    def decided(self):
        path = self.folder / "out/private/decisions.jsonl"
        return path.read_text("utf-8") if path.exists() else ""


@pytest.fixture(scope="module")
def review(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    copy_digits(data, folder / "clips", speakers=(1, 2), labels=("one", "six"))
    (path,) = copy_digits(data, folder / "clips", speakers=[3], labels=["two"])
    path.rename(path.with_name("<img src=x onerror=hacked=1>_NO_1.flac"))
    rows = build(folder, **SETTINGS)
    command = Command(["aswat", "review", folder / "out"], os.environ, folder)
    try:
        address = command.until(lambda: command.stdout.strip())
        origin, _, key = address.partition("/#")
        yield Review(folder, rows, address, origin, {"X-Aswat-Key": key})
        command.process.send_signal(signal.SIGINT)
        assert "Traceback" not in command.ends().stderr
    finally:
        if command.process.poll() is None:
            command.process.kill()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


def fits_a_phone(page):
    page.set_viewport_size(PHONE)
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def until(page, condition, argument):
    """Playwright's own wait evaluates a string, which the pages' policy forbids."""
    for _ in range(600):
        if page.evaluate(condition, argument):
            return
        page.wait_for_timeout(100)
    pytest.fail(f"never: {condition}")


def go_to(page, search):
    page.fill("#search", search)
    page.press("#search", "Enter")
    expect(page.locator("#place")).to_contain_text(search)
    expect(page.locator("#items li")).to_have_count(1)


def test_the_report_works_offline_and_keeps_users_text_as_text(review, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    page.goto((review.folder / "out/private/reports/report.html").as_uri())
    page.locator(".player").first.click()
    until(page, HAS_PLAYED, "audio")
    until(page, f"() => [...document.querySelectorAll('canvas')].every(canvas => ({SHADES})(canvas) > 100)", None)
    assert set(requests) <= {"file", "data"}
    expect(page.locator(".sample .arabic", has_text="<img src=x onerror")).to_have_css("direction", "rtl")
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert fits_a_phone(page)


def test_the_review_keeps_users_text_as_text(review, page):
    page.goto(review.address)
    go_to(page, "<img src=x")
    expect(page.locator("#text")).to_have_value(f"اثنان {SCRIPT}")
    expect(page.locator("#items")).to_contain_text(SCRIPT)
    assert (page.locator("script").count(), page.locator("img").count(), page.evaluate("window.hacked")) == (1, 0, None)
    assert fits_a_phone(page)


def test_clips_are_played_and_corrected_by_keyboard_and_the_next_version_has_it(review, page):
    def save(key, status):
        with page.expect_response("**/decisions"):
            page.keyboard.press(key)
        expect(page.locator("#status")).to_have_text(status)

    page.goto(review.address)
    go_to(page, place("one", 1))
    until(page, HAS_PLAYED, "#published audio")
    until(page, "selector => document.querySelector(selector).duration > 0", "#recorded audio")
    page.keyboard.press("o")
    until(page, HAS_PLAYED, "#recorded audio")
    page.keyboard.press("t")
    page.keyboard.press("Control+a")
    page.keyboard.type("وَاحِدْ")
    save("Enter", "Saved: accepted")
    assert "وَاحِدْ" in review.decided()

    go_to(page, place("six", 1))
    save("x", "Saved: rejected")
    save("u", "Undone")
    page.keyboard.press("l")
    page.keyboard.press("o")
    expect(page.locator("#text")).to_have_value(WORDS["one"])
    page.keyboard.press("Escape")
    page.keyboard.press("s")
    page.keyboard.type("00000002")
    save("Enter", "Saved: accepted")

    go_to(page, place("six", 2))
    save("x", "Saved: rejected")

    after = build(review.folder, **SETTINGS)
    assert (after[place("one", 1)]["text"], after[place("one", 1)]["diacritics_source"]) == ("وَاحِدْ", "person")
    assert all(after[place("six", 1)][name] == after[place("one", 2)][name] for name in ("label", "text", "speaker_id"))
    assert notices(review.folder / "out") == {place("six", 2): "rejected_in_review"}
    page.reload()
    expect(page.locator("#version")).to_have_text("v2")
    expect(page.locator("#show")).to_contain_text("To review (2)")


def test_another_site_in_the_browser_can_neither_read_nor_write_even_with_the_key(review, page, tmp_path):
    before, clip = review.decided(), review.rows[place("one", 2)]["id"]
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        site.shutdown()
    outcomes = page.evaluate(
        """async ([origin, headers, clip]) => {
          const body = JSON.stringify({clip, verdict: "reject"});
          const outcomes = await Promise.allSettled([
            fetch(`${origin}/queue`), fetch(`${origin}/queue`, {headers}),
            fetch(`${origin}/decisions`, {method: "POST", body, headers}),
            fetch(`${origin}/decisions`, {method: "POST", body, mode: "no-cors"}),
            new Audio(`${origin}/published/${clip}`).play(),
          ]);
          const frame = Object.assign(document.createElement("iframe"), {src: `${origin}/#${headers["X-Aswat-Key"]}`});
          await new Promise((loaded) => (document.body.appendChild(frame).onload = loaded));
          return outcomes.map((outcome) => outcome.status);
        }""",
        [review.origin, review.key, clip],
    )
    assert outcomes == ["rejected"] * 5
    assert not page.frames[1].locator("#clip").count()
    assert review.decided() == before


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"X-Aswat-Key": ""}, 403),
        ({"X-Aswat-Key": "guess"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example"}, 400),
    ],
)
def test_the_server_refuses_other_keys_origins_and_hosts(review, headers, status):
    before, clip = review.decided(), review.rows[place("one", 2)]["id"]
    with httpx2.Client(base_url=review.origin, headers=review.key, timeout=60, trust_env=False) as client:
        for path in ("/queue", f"/published/{clip}", f"/recorded/{clip}"):
            assert (client.get(path).status_code, client.get(path, headers=headers).status_code) == (200, status)
        assert (
            client.post("/decisions", json={"clip": clip, "verdict": "reject"}, headers=headers).status_code == status
        )
    assert review.decided() == before


@pytest.mark.parametrize("answer", [{"clip": "../lock"}, {"label": "ten"}, {"speaker": " "}, {"verdict": "maybe"}])
def test_an_answer_that_makes_no_sense_is_not_saved(review, answer):
    before, sound = review.decided(), {"clip": review.rows[place("one", 2)]["id"], "verdict": "accept"}
    sent = httpx2.post(
        f"{review.origin}/decisions", json=sound | answer, headers=review.key, timeout=60, trust_env=False
    )
    assert (sent.status_code, review.decided()) == (400, before)
