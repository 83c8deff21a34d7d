"""The invented web's videos and their captions."""

from typing import Any

from research_assets.kinds.shopping.sample.content import data_file, names_hotel

LINE_S = 6.0
LISTED_FIELDS = ("video_id", "title", "channel", "description", "duration_s", "view_count")


def search(query: str) -> list[dict[str, Any]]:
    """The videos about any hotel that the query names."""
    named = [hotel["name"] for hotel in data_file("hotels").values() if names_hotel(query, hotel["name"])]
    return [
        {field: video[field] for field in LISTED_FIELDS}
        | {"url": f"https://videos.example/watch?v={video['video_id']}"}
        for video in data_file("videos")["videos"]
        if any(names_hotel(video["title"], name) for name in named)
    ]


def captions(video_id: str) -> list[tuple[float, float, str]] | None:
    """Each line's start, duration and text. None for a video without captions."""
    for video in data_file("videos")["videos"]:
        if video["video_id"] == video_id and "captions" in video:
            return [(video["first_line_s"] + i * LINE_S, LINE_S, line) for i, line in enumerate(video["captions"])]
    return None
