"""The connectors of places: the Census geocoder, and any ArcGIS layer."""
