"""Settings from the environment, then `.env`. The only module that reads secrets."""

import io
import locale
import os
import re
from collections.abc import Iterable, Mapping
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal, Self, get_args
from urllib.parse import quote, quote_plus, unquote, urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from research_assets.errors import BadInputError
from research_assets.models.evidence import PaperSource, SearchProvider
from research_assets.text_files import decode_file, read_bytes

_UNPREFIXED = (
    "TAVILY_API_KEY",
    "SERPAPI_API_KEY",
    "PERPLEXITY_API_KEY",
    "PERPLEXITY_BASE_URL",
    "OPENALEX_API_KEY",
    "SEMANTIC_SCHOLAR_API_KEY",
)
_REGION = re.compile(r"([a-z]{2})[-_]([a-z]{2})(?![a-z])", re.IGNORECASE)
_QUOTED_PATH = re.compile(r"""(RESEARCH_HOME\s*=\s*)"([^"'\n]*)"\s*?$""", re.IGNORECASE | re.MULTILINE)
# A shorter string would be masked inside ordinary words.
_MIN_SECRET_CHARS = 6
_PASSWORD = re.compile(r"://[^/:@]*:([^?\s]+)@|(?<=[?&])(?:ssl)?password=([^&]*)&?", re.IGNORECASE)


class Settings(BaseModel):
    """Each field is set by the variable `RESEARCH_<FIELD>`; the providers' keys have no prefix.

    Only `load_settings` reads the environment. `Settings(...)` holds its arguments and the defaults.
    Any other name may be a kind's switch, and is kept as true, false, or None if it is neither.
    """

    model_config = ConfigDict(frozen=True, defer_build=True, hide_input_in_errors=True, extra="allow")

    home: Path = Field(default_factory=Path.cwd)
    search_providers: tuple[SearchProvider, ...] = ()
    searxng_url: str | None = None
    searxng_at_once: Annotated[int, Field(ge=1, le=16)] = 2
    tavily_api_key: SecretStr | None = None
    serpapi_api_key: SecretStr | None = None
    perplexity_api_key: SecretStr | None = None
    perplexity_base_url: str = "https://api.perplexity.ai"
    perplexity_model: str = "perplexity/sonar"
    paper_sources: tuple[PaperSource, ...] = get_args(PaperSource)
    openalex_url: str | None = None
    crossref_url: str | None = None
    europepmc_url: str | None = None
    openalex_api_key: SecretStr | None = None
    semantic_scholar_api_key: SecretStr | None = None
    contact_email: str | None = None
    llm_url: str | None = None
    llm_model: str | None = None
    llm_api_key: SecretStr | None = None
    llm_max_tokens: Annotated[int, Field(ge=1)] | None = None
    llm_context_tokens: Annotated[int, Field(ge=1024)] = 4096
    llm_timeout_s: Annotated[float, Field(gt=0, le=600)] = 300
    region: str | None = None
    notify: SecretStr | None = None
    allow_private_hosts: bool = False
    allowed_networks: tuple[str, ...] = ()
    browser: bool = True
    browser_sandbox: bool = True
    request_timeout_s: Annotated[float, Field(gt=0, le=600)] = 15
    source_urls: SecretStr | None = None
    broker_url: SecretStr | None = None
    database_url: SecretStr | None = None

    @model_validator(mode="before")
    @classmethod
    def _switches(cls, given: dict[str, object]) -> dict[str, object]:
        return given | {name: _as_boolean(given[name]) for name in given.keys() - cls.model_fields.keys()}

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @field_validator("search_providers", "allowed_networks", "paper_sources", mode="before")
    @classmethod
    def _comma_separated(cls, names: object) -> object:
        return tuple(dict.fromkeys(names.lower().replace(",", " ").split())) if isinstance(names, str) else names

    @field_validator("searxng_url", "llm_url", "perplexity_base_url", "openalex_url", "crossref_url", "europepmc_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url and not (urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname):
            raise ValueError("it must start with http:// or https://")
        return url and url.rstrip("/")

    @field_validator("allowed_networks")
    @classmethod
    def _networks(cls, networks: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(str(ip_network(network)) for network in networks)

    @field_validator("region")
    @classmethod
    def _language_and_country(cls, text: str | None) -> str | None:
        if text and not as_region(text):
            raise ValueError("it must be a language and a country, such as de-DE")
        return text and as_region(text)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.llm_url and not self.llm_model:
            raise ValueError("RESEARCH_LLM_URL needs RESEARCH_LLM_MODEL, the name of a model on that server")
        if self.broker_url and not self.database_url:
            raise ValueError("RESEARCH_BROKER_URL needs RESEARCH_DATABASE_URL, the workers' PostgreSQL database")
        return self

    @property
    def runs_dir(self) -> Path:
        return self.home / "runs"

    @property
    def dagster_home(self) -> Path:
        return self.home / ".dagster"

    @property
    def graphs_dir(self) -> Path:
        return self.home / "graphs"

    @property
    def cache_dir(self) -> Path:
        return self.home / ".cache"

    @property
    def search_chain(self) -> tuple[SearchProvider, ...]:
        """The fallback order: as set, else the configured providers and then the keyless ones."""
        configured: dict[SearchProvider, object] = {
            "tavily": self.tavily_api_key,
            "google": self.serpapi_api_key,
            "searxng": self.searxng_url,
            "duckduckgo": True,
        }
        usual: list[SearchProvider] = [name for name, present in configured.items() if present]
        usual += [] if self.tavily_api_key else ["tavily"]
        return self.search_providers or tuple(usual)

    @property
    def synthesis_provider(self) -> Literal["llm", "perplexity"] | None:
        return "llm" if self.llm_url else "perplexity" if self.perplexity_api_key else None

    @property
    def synthesis_model(self) -> str:
        return {"llm": self.llm_model or "", "perplexity": self.perplexity_model, None: ""}[self.synthesis_provider]

    @property
    def notify_urls(self) -> list[str]:
        return [url for url in re.split(r"[\s,;]*\s[\s,;]*|[,;](?=\w+://)|,$", reveal(self.notify)) if url.strip(",")]

    def is_on(self, switch: str) -> bool:
        """Whether a kind's own provider may be asked: yes, unless `RESEARCH_<SWITCH>` is false."""
        if (value := dict(self).get(switch, True)) is None:
            raise BadInputError(
                f"{_variable_of(switch)}: it must be true or false. Correct it in the environment or .env."
            )
        return bool(value)

    def secrets(self) -> list[str]:
        """Every string that must not be stored or shown, plain and URL-encoded, longest first."""
        keys = [key for name, key in self if name.endswith("_api_key") and isinstance(key, SecretStr)]
        urls = (self.searxng_url, self.llm_url, reveal(self.broker_url), reveal(self.database_url), *self.notify_urls)
        passwords = [password_in(url or "") for url in (*urls, *reveal(self.source_urls).split())]
        plain = [text for text in (*map(reveal, keys), *self.notify_urls, *passwords) if len(text) >= _MIN_SECRET_CHARS]
        spellings = {spelling for text in plain for spelling in (text, quote(text, safe=""), quote_plus(text))}
        return sorted(spellings, key=len, reverse=True)

    def knowing(self, sources: Iterable[str]) -> Self:
        """With the passwords of those database URLs, which a task must not hold."""
        urls = [*(url for url in sources if password_in(url)), *reveal(self.source_urls).split()]
        return self.model_copy(update={"source_urls": SecretStr(" ".join(urls))})

    def with_password(self, url: str) -> str:
        return next((known for known in reveal(self.source_urls).split() if without_password(known) == url), url)

    def redact(self, text: str) -> str:
        for secret in self.secrets():
            text = text.replace(secret, "***")
        return text


def reveal(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""


def password_in(url: str) -> str:
    found = _PASSWORD.search(url)
    return unquote(found[1] or found[2]) if found else ""


def without_password(url: str) -> str:
    return _PASSWORD.sub(lambda found: found[0].replace(f":{found[1]}@", "@") if found[1] else "", url).rstrip("?&")


def read_variable(name: str, home: Path) -> str:
    """One that a graph file names, from where the settings come."""
    files = map(_env_file_in, (Path.cwd(), home))
    return os.environ.get(name) or next((found[name.lower()] for found in files if name.lower() in found), "")


def as_region(text: str) -> str | None:
    """`de_de.UTF-8` gives `de-DE`."""
    found = _REGION.match(text)
    return f"{found[1].lower()}-{found[2].upper()}" if found else None


def locale_region() -> str | None:
    names = (*(os.environ.get(name) for name in ("LC_ALL", "LC_MONETARY", "LANG")), locale.setlocale(locale.LC_CTYPE))
    return next(filter(None, (as_region(name) for name in names if name)), None)


def setting_variables() -> dict[str, str]:
    """Our variables, from the environment, then `.env` here, then `.env` in the home directory."""
    nearer = _our_variables(_env_file_in(Path.cwd())) | _our_variables(os.environ)
    home = Path(nearer.get("RESEARCH_HOME") or ".").expanduser()
    return _our_variables(_env_file_in(home)) | nearer


def load_settings() -> Settings:
    fields = {name.removeprefix("RESEARCH_").lower(): value for name, value in setting_variables().items() if value}
    try:
        return Settings.model_validate(fields)
    except ValidationError as error:
        problems = [
            (f"{_variable_of(str(problem['loc'][0]))}: " if problem["loc"] else "")
            + problem["msg"].removeprefix("Value error, ")
            for problem in error.errors()
        ]
        raise BadInputError("Correct these settings, in the environment or .env:\n  " + "\n  ".join(problems)) from None


def _as_boolean(value: object) -> bool | None:
    try:
        return TypeAdapter(bool).validate_python(value)
    except ValidationError:
        return None


def _our_variables(variables: Mapping[str, str]) -> dict[str, str]:
    named = {name.upper(): value.strip() for name, value in variables.items()}
    return {name: value for name, value in named.items() if name.startswith("RESEARCH_") or name in _UNPREFIXED}


def _variable_of(field: str) -> str:
    return field.upper() if field.upper() in _UNPREFIXED else f"RESEARCH_{field.upper()}"


def _env_file_in(folder: Path) -> dict[str, str]:
    """The variables of its `.env`. `dotenv_values` needs UTF-8, skips a broken line and expands `${...}`."""
    if not ((path := folder / ".env").is_file() or path.is_fifo()):
        return {}
    from dotenv.parser import parse_stream

    # In double quotes, the backslashes of a Windows path would be escapes.
    text = _QUOTED_PATH.sub(r"\1'\2'", decode_file(read_bytes(path), str(path)))
    lines = list(parse_stream(io.StringIO(text)))
    if broken := [str(line.original.line) for line in lines if line.error]:
        raise BadInputError(f"{path}: line {', '.join(broken)} is not of the form NAME=value.")
    return {line.key.lower(): line.value or "" for line in lines if line.key}
