"""What a batch of races may vary."""

from pydantic import BaseModel, Field

WIKIPEDIA = "https://{language}.wikipedia.org/w/api.php"


class Options(BaseModel):
    max_hops: int = Field(default=20, ge=1, description="A race ends unfinished after this many links.")
    contact: str | None = Field(
        default=None,
        pattern=r"^[^\x00-\x1f]*(@|://)[^\x00-\x1f]+$",
        description="Your email address or URL. With one, Wikimedia allows 200 requests a minute instead of 10.",
    )
    wiki_api: str = Field(
        default=WIKIPEDIA,
        pattern=r"^https?://[^/@\s]+/[^?\s]*$",
        description="The MediaWiki API for races that name no graph.",
    )
    wiki_rate: float | None = Field(
        default=None, ge=1, description="The most requests a minute from this machine. Wikipedia's limit still holds."
    )

    @property
    def per_minute(self) -> float:
        allowed = 200 if self.contact else 10
        rate = self.wiki_rate or allowed
        return min(rate, allowed) if ".wikipedia.org/" in self.wiki_api else rate
