"""What `research doctor` examines for shopping."""

from research_assets.engine.doctor import PROBE_QUERY, diagnosis_of, installed_on, package_age
from research_assets.kinds.shopping.providers.exchange_rates import rates_date
from research_assets.kinds.shopping.providers.youtube import fetch_transcript, search_videos
from research_assets.models.diagnosis import Diagnosis
from research_assets.providers.access import Access


def youtube(access: Access) -> Diagnosis:
    if not access.settings.is_on("youtube"):
        return Diagnosis("youtube", "off", "RESEARCH_YOUTUBE is false.")
    videos = search_videos(access, PROBE_QUERY)
    if not videos.value:
        return diagnosis_of("youtube", videos.entry, "Search answers, but found no video to try captions on.")
    captions = fetch_transcript(access, videos.value[0].video_id, language="en")
    return diagnosis_of("youtube", captions.entry, "Search and captions answer.")


def yt_dlp(_access: Access) -> Diagnosis:
    return package_age("yt-dlp", "yt-dlp", installed_on("yt-dlp"))


def exchange_rates(_access: Access) -> Diagnosis:
    return package_age("exchange rates", "CurrencyConverter", rates_date())
