"""The pathways of future emissions."""

PATHWAYS = {
    "ssp119": "Very low emissions (SSP1-1.9)",
    "ssp126": "Low emissions (SSP1-2.6)",
    "ssp245": "Intermediate emissions (SSP2-4.5)",
    "ssp370": "High emissions (SSP3-7.0)",
    "ssp585": "Very high emissions (SSP5-8.5)",
}
