"""Three federal questions. Each is the general connector with other defaults."""

from typing import Literal

from grading.places.maps.lookup import ArcgisSpec
from grading.places.maps.rule import Rule, Verdicts
from grading.places.maps.spec import EVERYWHERE, Areas, Layer, Layers
from grading.places.wording import Wording
from truthlock.core.schema import Name

_FEMA = "https://hazards.fema.gov/arcgis/rest/services/public/NFHL/MapServer"
_NPS = "https://mapservices.nps.gov/arcgis/rest/services/cultural_resources/nrhp_locations/MapServer"
_EPA = "https://geopub.epa.gov/ArcGIS/rest/services/EMEF/efpoints/MapServer"


class FloodSpec(ArcgisSpec):
    label = "FEMA flood hazard areas"

    type: Literal["fema_flood"]  # type: ignore[assignment]
    layers: Layers = (Layer(name="Flood hazard zones", url=f"{_FEMA}/28"),)
    covers: Areas = (EVERYWHERE,)
    out_fields: Name = "OBJECTID,DFIRM_ID,FLD_AR_ID,FLD_ZONE,ZONE_SUBTY,SFHA_TF,SOURCE_CIT,GFID,GlobalID"
    rule: Rule = Rule(
        name_field="FLD_ZONE",
        decided_by=Verdicts(
            field="SFHA_TF",
            when_yes=("T",),
            when_no=("F",),
            unstudied=("D", "AREA NOT INCLUDED", "OPEN WATER"),  # These carry an F too.
        ),
    )
    wording: Wording = Wording(
        terms=(
            "Special Flood Hazard Area",
            "Special Flood Hazard Area (SFHA)",
            "SFHA",
            "flood hazard area",
            "flood zone",
            "high-risk flood zone",
            "high-risk flood area",
            "100-year flood zone",
            "100-year floodplain",
            "100-year flood plain",
        ),
        wider_terms=("floodplain", "flood plain"),
        modifiers=("FEMA", "FEMA's", "designated", "mapped"),
        agencies=("FEMA", "FEMA flood", "National Flood Hazard Layer", "FEMA's National Flood Hazard Layer"),
        codes=("A", "AE", "AH", "AO", "AR", "A99", "D", "V", "VE", "X"),
        mentions=("FEMA zone", "zone AE", "zone AH", "zone AO", "zone VE", "zone X"),
    )


class HistoricDistrictSpec(ArcgisSpec):
    label = "National Register historic districts"
    caveat = "This location may or may not be in a local historic district."

    type: Literal["national_register"]  # type: ignore[assignment]
    layers: Layers = (Layer(name="National Register", url=f"{_NPS}/1"),)
    covers: Areas = (EVERYWHERE,)
    out_fields: Name = (
        "OBJECTID,NRIS_Refnum,RESNAME,ResType,Address,City,State,CertDate,CR_ID,PROPERTY_ID,STATUS,NARA_URL,"
        "EDIT_DATE,SOURCE,SRC_DATE"
    )
    rule: Rule = Rule(where={"ResType": "district", "STATUS": "listed"}, name_field="RESNAME", unique_by=("RESNAME",))
    wording: Wording = Wording(
        terms=(
            "National Register historic district",
            "National Register district",
            "National Register-listed historic district",
            "National Register of Historic Places district",
            "NRHP historic district",
            "NRHP district",
            "historic district listed on the National Register",
            "historic district listed on the National Register of Historic Places",
            "historic district listed in the National Register of Historic Places",
        ),
        wider_terms=("historic district",),  # Towns and states designate their own.
        modifiers=("listed",),
        agencies=("National Park Service", "NPS", "National Register", "National Register of Historic Places"),
        mentions=("architectural district",),
    )


class EpaSitesSpec(ArcgisSpec):
    label = "EPA Superfund and Brownfields sites"

    type: Literal["epa_sites"]  # type: ignore[assignment]
    layers: Layers = (Layer(name="Superfund", url=f"{_EPA}/0"), Layer(name="Brownfields", url=f"{_EPA}/5"))
    covers: Areas = (EVERYWHERE,)
    rule: Rule = Rule(within_miles=0.25, name_field="primary_name", unique_by=("registry_id", "pgm_sys_id", "site_id"))
    wording: Wording = Wording(
        terms=("EPA Superfund or Brownfields site", "EPA site"),
        wider_terms=("EPA cleanup site",),  # It has other cleanup programs.
        modifiers=("EPA", "listed"),
        agencies=("EPA", "Environmental Protection Agency"),
        mentions=("Superfund", "Brownfields"),
    )
