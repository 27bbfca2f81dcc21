"""The servers that files come from. An environment variable points each at a mirror."""

import os
from dataclasses import dataclass

import httpx

from data_pipelines.errors import UserError


@dataclass(frozen=True)
class Service:
    """A server, and the environment variable that overrides its base URL."""

    setting: str
    default: str
    requests_at_once: int = 4

    def url(self, path: str) -> str:
        """The address of a path on this server."""
        base = os.environ.get(self.setting, "").strip() or self.default
        try:
            parsed = httpx.URL(base)
        except httpx.InvalidURL:
            parsed = httpx.URL()
        if parsed.scheme not in ("http", "https") or not parsed.host or parsed.userinfo:
            # A password would be copied into the record of downloads.
            raise UserError(
                f"{self.setting} must be an address like {self.default}, without a password."
            )
        return f"{base.rstrip('/')}/{path}"


GSOD = Service("HDIV_URL_GSOD", "https://noaa-gsod-pds.s3.amazonaws.com")
ISD = Service("HDIV_URL_ISD", "https://noaa-isd-pds.s3.amazonaws.com")
GHCN = Service("HDIV_URL_GHCN", "https://noaa-ghcn-pds.s3.amazonaws.com")
NCEI = Service("HDIV_URL_NCEI", "https://www.ncei.noaa.gov")
FAOSTAT = Service("HDIV_URL_FAOSTAT", "https://bulks-faostat.fao.org/production")
POWER = Service("HDIV_URL_POWER", "https://power.larc.nasa.gov", requests_at_once=2)
SERVICES = (GSOD, ISD, GHCN, NCEI, FAOSTAT, POWER)
