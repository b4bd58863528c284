"""An invented town on the equator, with a geocoder and layers that answer from its shapes. Lengths are in metres."""

from urllib.parse import urlsplit

import shapely

from tests.places.kit import asked

EAST = 111_319.49
NORTH = 110_574.28
"""The metres in a degree."""

DRY, WET, EDGE, MILL = (
    f"{street}, Eastwick, MA" for street in ("12 Main St", "3 River Rd", "40 N Bank St", "7 Mill Ln")
)
UNMAPPED = "900 Ridge Rd, Eastwick, MA"
FLOOD = "MapServer/28"
DISTRICTS = "MapServer/1"
SUPERFUND = "MapServer/0"
BROWNFIELDS = "MapServer/5"


def in_degrees(shape):
    return shapely.transform(shape, lambda points: points / (EAST, NORTH))


def outline(address, *box):
    geometry = shapely.geometry.mapping(in_degrees(shapely.box(*box)))
    return {"address": address, "source": "The town's footprints", "geometry": geometry}


def zone(code, is_hazard, *box):
    return {"FLD_ZONE": code, "SFHA_TF": "T" if is_hazard else "F"}, shapely.box(*box)


def listing(name, *box, kind="district", status="Listed"):
    return {"RESNAME": name, "ResType": kind, "STATUS": status}, shapely.box(*box)


def site(name, x, y):
    return {"primary_name": name, "registry_id": name, "pgm_sys_id": "1"}, shapely.Point(x, y)


class Town:
    def __init__(self):
        self.addresses = {
            "12 MAIN ST": [("12 MAIN ST", 0, 0)],
            "3 RIVER RD": [("3 RIVER RD", 1500, 0)],
            "40 N BANK ST": [("40 N BANK ST", 970, 0)],
            "7 MILL LN": [("7 MILL LN", 0, 2000)],
            "900 RIDGE RD": [("900 RIDGE RD", 0, 9000)],
            "40 S BANK ST": [("40 N BANK ST", 970, 0)],
            "14 MAIN ST": [("12 MAIN ST", 0, 0)],
            "5 OAK ST": [("5 E OAK ST", 0, 0), ("5 W OAK ST", 1500, 0)],
        }
        self.layers = {
            FLOOD: [zone("X", False, -3000, -3000, 1000, 3000), zone("AE", True, 1000, -3000, 3000, 3000)],
            DISTRICTS: [
                listing("Old Mill Historic District", -500, 1500, 500, 2500),
                listing("Town Hall", -20, -20, 20, 20, kind="building"),
                listing("Main Street Historic District", -500, -500, 500, 500, status="Removed"),
            ],
            SUPERFUND: [],
            BROWNFIELDS: [site("Tannery", 100, 2000), site("Tannery", 101, 2000), site("Dye Works", 0, 2200)],
        }
        self.faults = {}
        """A reply to give instead, by layer, or by layer and type of geometry."""

    def __call__(self, request):
        path, params = asked(request.path)
        if "geocoder" in path:
            return 200, {"result": {"addressMatches": list(self._matches(params["address"]))}}
        layer = "/".join(urlsplit(path).path.split("/")[-3:-1])
        if fault := self.faults.get(layer) or self.faults.get((layer, params["geometryType"])):
            return 200, fault
        numbers = [
            float(coordinate) * (EAST, NORTH)[at % 2] for at, coordinate in enumerate(params["geometry"].split(","))
        ]
        place = shapely.Point(numbers) if len(numbers) == 2 else shapely.box(*numbers)
        reach = float(params.get("distance", 0)) * 1609.344
        found = [(attributes, shape) for attributes, shape in self.layers[layer] if shape.distance(place) <= reach]
        return 200, {"features": [{"attributes": attributes, "geometry": _esri(shape)} for attributes, shape in found]}

    def _matches(self, address):
        for street, x, y in self.addresses.get(address.split(",")[0], ()):
            yield {"matchedAddress": f"{street}, EASTWICK, MA, 01999", "coordinates": {"x": x / EAST, "y": y / NORTH}}


def _esri(shape):
    shape = in_degrees(shape)
    if isinstance(shape, shapely.Point):
        return {"x": shape.x, "y": shape.y}
    return {"rings": [list(ring.coords) for ring in (shape.exterior, *shape.interiors)]}
