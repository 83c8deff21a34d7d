import json
import re
from datetime import date
from urllib.parse import urlencode, urlsplit

from research_assets.kinds.shopping.providers import sample_web as web
from research_assets.kinds.shopping.sample import SEARCH_URL
from research_assets.kinds.shopping.sample.pages import all_pages

TODAY = date(2031, 3, 10)


def search(query):
    reply = web.respond(f"{SEARCH_URL}/search?{urlencode({'q': query, 'format': 'json'})}", TODAY)
    return json.loads(reply.read())["results"]


def hosts(results):
    return {urlsplit(result["url"]).hostname for result in results}


def test_a_general_search_finds_the_articles_on_five_sites():
    assert len(hosts(search("best family hotel Mallorca"))) == 5


def test_a_search_for_a_hotel_finds_only_its_pages_however_it_is_spelt():
    results = search("Faro Ficticio Mallorca price per night")
    assert hosts(results) == {"faroficticio.example", "guestbook.example", "familystays.example"}
    assert all("Faro Ficticio" in result["title"] for result in results)


def test_a_search_for_something_else_finds_nothing():
    assert search("cordless drill") == []


def test_every_page_is_on_a_reserved_domain_and_its_json_ld_is_valid():
    kinds = set()
    for url in all_pages():
        assert urlsplit(url).hostname.endswith(".example")
        blocks = re.findall(r'ld\+json">(.*?)</script>', web.respond(url, TODAY).read().decode(), re.DOTALL)
        kinds |= {json.loads(block)["@type"] for block in blocks}
    assert kinds == {"ItemList", "Hotel"}


def test_pages_are_dated_from_the_day_given():
    assert b"2031-01-28" in web.respond("https://suitcase-and-spade.example/best-family-hotels-mallorca", TODAY).read()


def test_the_forum_refuses_its_page_but_its_snippet_has_a_rating():
    [result] = [result for result in search("Cala Inventada reviews") if "wanderforum" in result["url"]]
    assert web.respond(result["url"], TODAY).status_code == 403
    assert "4.5 out of 5" in result["content"]


def test_robots_txt_is_served_and_an_unknown_page_is_not():
    assert [web.respond(f"https://guestbook.example/{path}", TODAY).status_code for path in ("robots.txt", "x")] == [
        200,
        404,
    ]


def test_a_video_has_timed_captions(new_access):
    [video] = web.search_videos(new_access(), "Hotel Cala Inventada Mallorca review").value
    assert (video.about("cala").url, video.duration_s) == ("https://videos.example/watch?v=demoCalaInv", 742)
    chunks = web.fetch_transcript(new_access(), video.video_id, language="en").value.chunks
    assert [(chunk.start_s, chunk.duration_s) for chunk in chunks[:2]] == [(94, 6), (100, 6)]


def test_one_video_has_no_captions(new_access):
    [video] = web.search_videos(new_access(), "Faro Ficticio review").value
    assert web.fetch_transcript(new_access(), video.video_id, language="en").entry.status == "empty"
